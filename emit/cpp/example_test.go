package cpp_test

import (
	"fmt"

	"github.com/goopgen/go-opgen/emit/cpp"
)

// The printer adds includes, brackets and escapes.
func Example() {
	mask := &cpp.Binary{Left: cpp.Int(1), Op: cpp.BitOr, Right: cpp.Int(2)}
	file := cpp.File{Comment: "An example.", Decls: []cpp.Decl{
		&cpp.Using{Doc: `Ends in \`, Name: "Sizes", Type: cpp.Const{Of: cpp.Pointer{To: cpp.Int64}}},
		&cpp.StaticAssert{Condition: &cpp.Binary{Left: mask, Op: cpp.Equal, Right: cpp.Int(3)}, Message: "\"é\"??/\n"},
	}}
	fmt.Printf("%s", file.Bytes())
	// Output:
	// // An example.
	//
	// #include <cstdint>
	//
	// /// Ends in \ .
	// using Sizes = std::int64_t* const;
	//
	// static_assert((1 | 2) == 3, "\"\303\251\"\?\?/\012");
}
