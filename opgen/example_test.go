package opgen_test

import (
	"fmt"

	"github.com/goopgen/go-opgen/opgen"
)

func ExampleReport() {
	file := &opgen.File{Path: "pool.yaml", Text: []byte("rw_write: inptu")}
	var report opgen.Report
	report.Errorf(opgen.Pos{File: file, Line: 1, Col: 11, Width: 5}, "no such arg").Suggest("inptu", []string{"input", "weight"})
	fmt.Print(&report)
	// Output:
	// pool.yaml:1:11: error: no such arg
	//     1 | rw_write: inptu
	//       |           ^^^^^ did you mean "input"?
}
