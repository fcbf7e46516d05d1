package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/printer"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
)

// A glue is the functions of gopy's output that we keep, by name.
type glue struct {
	funcs   map[string]*ast.FuncDecl
	exports []string // sorted, because gopy's order varies
}

// isExport picks the facade's functions and gopy's handle counting. It leaves out
// gopy's wrappers of every slice type, and constructors of zero values.
func isExport(name string) bool {
	return strings.HasPrefix(name, "adapter_") && !strings.HasSuffix(name, "_CTor") ||
		name == "IncRef" || name == "DecRef" || name == "NumHandles"
}

func readGlue(path string) (*glue, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	all := map[string]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			all[f.Name.Name] = f
		}
	}

	g := &glue{funcs: map[string]*ast.FuncDecl{}}
	var keepCallees func(ast.Node) bool
	keepCallees = func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && all[id.Name] != nil && g.funcs[id.Name] == nil {
			g.funcs[id.Name] = all[id.Name]
			ast.Inspect(all[id.Name], keepCallees)
		}
		return true
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if isExport(name) {
			g.exports = append(g.exports, name)
			harden(all[name])
			ast.Inspect(all[name], keepCallees)
		}
	}
	return g, nil
}

// harden changes three things in an export. It keeps the GIL, which is the lock
// of the facade's state. It raises every error, with the exception type of its
// kind. And it recovers from a panic.
func harden(f *ast.FuncDecl) {
	body := []ast.Stmt{&ast.DeferStmt{Call: callCPython("Recover")}}
	for _, stmt := range f.Body.List {
		if mentions(stmt, "_saved_thread") {
			continue
		}
		if check, ok := stmt.(*ast.IfStmt); ok && types.ExprString(check.Cond) == "__err != nil" {
			leave := check.Body.List[len(check.Body.List)-1]
			check.Body.List = []ast.Stmt{&ast.ExprStmt{X: callCPython("Raise", ast.NewIdent("__err"))}, leave}
		}
		body = append(body, stmt)
	}
	f.Body.List = body
}

func callCPython(name string, args ...ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: &ast.SelectorExpr{X: ast.NewIdent("cpython"), Sel: ast.NewIdent(name)}, Args: args}
}

func mentions(node ast.Node, name string) bool {
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// checkComplete catches what gopy drops in silence.
func (g *glue) checkComplete(facade *doc.Package) error {
	var expected []string
	for _, f := range facade.Funcs {
		expected = append(expected, f.Name)
	}
	for _, t := range facade.Types {
		for _, f := range t.Funcs {
			expected = append(expected, f.Name)
		}
		for _, method := range t.Methods {
			expected = append(expected, t.Name+"_"+method.Name)
		}
	}
	missing := slices.DeleteFunc(expected, func(name string) bool { return g.funcs["adapter_"+name] != nil })
	if len(missing) > 0 {
		return fmt.Errorf("gopy made no glue for %s: keep to scalars, strings and handles", strings.Join(missing, ", "))
	}
	return nil
}

const prologue = `

package glue

// #include <stdlib.h>
import "C"

import (
	"reflect"

	"github.com/go-python/gopy/gopyh"

	"github.com/goopgen/go-opgen/pybridge/adapter"
	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
)

type CGoHandle C.longlong
`

// goSource prints the glue as a package that is not main, so that it can serve
// both the extension and a program that embeds Python.
func (g *glue) goSource() ([]byte, error) {
	source := bytes.NewBufferString("// " + header + "\n\n" + buildTag + prologue)
	for _, name := range slices.Sorted(maps.Keys(g.funcs)) {
		if source.WriteString("\n"); isExport(name) {
			source.WriteString("//export " + name + "\n")
		}
		if err := printer.Fprint(source, token.NewFileSet(), g.funcs[name]); err != nil {
			return nil, err
		}
		source.WriteString("\n")
	}
	return imports.Process("glue.go", source.Bytes(), nil)
}
