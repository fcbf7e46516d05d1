// Command pyfakes is a target of your own. For tests of code that calls the ops, it writes
// a Python module in which each op is a function that only raises.
package main

import (
	"log"
	"os"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

type fakes struct{}

func (fakes) Jobs(lib *opgen.Library) []emit.Job {
	module := &py.Module{Comment: emit.Header} // the header lets the writer replace the file
	for _, op := range lib.Callable() {
		failure := &py.Call{Func: py.Builtin("AssertionError"), Args: []py.Expr{py.Str(op.Name + " was called")}}
		function := &py.Func{Name: op.Name, Doc: op.Summary(), Body: []py.Stmt{&py.Raise{Value: failure}}}
		for _, arg := range op.Args {
			function.Params = append(function.Params, py.Param{Name: arg.Name, Default: py.None{}})
		}
		module.Body = append(module.Body, function)
	}
	return []emit.Job{{Path: "fake_" + lib.Name + ".py", Render: func() ([]byte, error) { return module.Bytes(), nil }}}
}

func main() {
	_, lib, err := project.Open("opgen.yaml")
	if err != nil {
		log.Fatal(err)
	}
	files, err := emit.Generate(lib, fakes{})
	if err == nil {
		_, err = emit.Write(append(os.Args[1:], "build/fakes")[0], files)
	}
	if err != nil {
		log.Fatal(err)
	}
}
