package py_test

import (
	"fmt"
	"math"
	"strings"

	"github.com/goopgen/go-opgen/emit/py"
)

// A symbol brings its import, and keeps its meaning though the module takes its name.
func Example() {
	module := py.Module{Body: []py.Stmt{&py.Func{
		Name:   "float",
		Params: []py.Param{{Name: "x", Type: py.Builtin("float"), Default: py.Float(math.Inf(-1))}},
		Doc:    `Says "hi"`,
		Body:   []py.Stmt{&py.Return{Value: py.Tuple{py.Attribute{Of: py.Int(1), Name: "real"}}}},
	}}}
	fmt.Print(strings.ReplaceAll(string(module.Bytes()), "\n\n\n", "\n\n")) // an Output comment has no double blank lines
	// Output:
	// from builtins import float as _float
	// from math import inf
	//
	// def float(x: _float = -inf):
	//     """Says \"hi\""""
	//     return ((1).real,)
}
