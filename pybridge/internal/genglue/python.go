package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var addsFunction = regexp.MustCompile(`^(?:mod\.add_function\(|add_checked\w*\(mod, )'(\w+)'`)

// runPybindgen runs gopy's build.py on our exports, in their order, and returns its C.
func runPybindgen(python, dir string, g *glue) ([]byte, error) {
	script, err := os.ReadFile(filepath.Join(dir, "build.py"))
	if err != nil {
		return nil, err
	}
	var setUp []string
	adds := make([]string, len(g.exports))
	for line := range strings.Lines(string(script)) {
		if match := addsFunction.FindStringSubmatch(line); match != nil {
			if i := slices.Index(g.exports, match[1]); i >= 0 {
				adds[i] = line
			}
		} else if !strings.HasPrefix(line, "mod.generate(") {
			setUp = append(setUp, line)
		}
	}

	cmd := exec.Command(python, "-")
	cmd.Stdin = strings.NewReader(strings.Join(slices.Concat(setUp, adds), "") + "mod.generate(sys.stdout)\n")
	cmd.Stderr = os.Stderr
	source, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running pybindgen: %w", err)
	}
	_, source, _ = bytes.Cut(source, []byte("\n")) // the first line has pybindgen's version
	source = bytes.Replace(source, []byte(`#include "glue_go.h"`), []byte(cPrologue), 1)
	return append([]byte("// "+header+"\n\n"+buildTag+"\n\n"), source...), nil
}

// pybindgen casts every function in its method table, as CPython asks.
const cPrologue = `#include <stdbool.h>
#include "_cgo_export.h"
#pragma GCC diagnostic ignored "-Wcast-function-type"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"`

var pythonTypes = map[string]string{
	"CGoHandle": "int", "C.longlong": "int", "int": "int", "C.double": "float", "C.char": "bool", "*C.char": "str",
}

// stub declares the glue module for type checkers.
func (g *glue) stub() []byte {
	pythonType := func(field *ast.Field) string { return pythonTypes[types.ExprString(field.Type)] }
	stub := bytes.NewBufferString("# " + header + "\n\n")
	for _, name := range g.exports {
		var params []string
		signature, result := g.funcs[name].Type, "None"
		for _, field := range signature.Params.List {
			for _, param := range field.Names {
				params = append(params, param.Name+": "+pythonType(field))
			}
		}
		if signature.Results != nil {
			result = pythonType(signature.Results.List[0])
		}
		fmt.Fprintf(stub, "def %s(%s) -> %s: ...\n", name, strings.Join(params, ", "), result)
	}
	return stub.Bytes()
}
