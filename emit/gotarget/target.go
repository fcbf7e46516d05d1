// Package gotarget emits the Go package of a library: for each op, its row in
// the runtime's table, a typed function, and a type that registers kernels.
package gotarget

import (
	"bytes"
	"cmp"
	"errors"
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

const (
	runtimePath = "github.com/goopgen/go-opgen/runtime"
	shapePath   = runtimePath + "/shape"
	formulaPath = runtimePath + "/formula"
	aclnnPath   = runtimePath + "/aclnn"
	nativePath  = runtimePath + "/native"
)

// Target is the Go target. Its files go straight into the output folder, where
// kernels written in Go can join them.
type Target struct {
	Package string   // empty means the library's name
	Shards  int      // zero means [emit.DefaultShards]
	Imports []string // the Go packages of the libraries that formulas call
	Bundle  []string // and of those that share its Python extension
	Native  bool     // the package links kernels written in C++, and so needs cgo
}

// Jobs implements [emit.Target].
func (t Target) Jobs(lib *opgen.Library) []emit.Job {
	job := func(name string, fill func(*jen.File)) emit.Job {
		// go generate lists a package's files first, and fails if one is gone when its
		// turn comes. This prefix sorts before the file that runs us, and so is safe to remove.
		return emit.Job{Path: "api" + name + ".gen.go", Render: func() ([]byte, error) {
			f := newFile(cmp.Or(t.Package, lib.Name))
			f.HeaderComment(emit.Header)
			fill(f)
			return render(f)
		}}
	}
	jobs := []emit.Job{job("_library", func(f *jen.File) {
		f.Anon(t.Imports...)
		declareLibrary(f, lib)
	})}
	if len(t.Bundle) > 0 {
		jobs = append(jobs, job("_bundle", func(f *jen.File) {
			f.HeaderComment("No build has this file. It keeps the bundled libraries in go.mod.")
			f.HeaderComment("//go:build opgen_bundle")
			f.Anon(t.Bundle...)
		}))
	}
	if t.Native {
		jobs = append(jobs, job("_native", func(f *jen.File) { linkKernels(f, lib) }))
	}
	if len(lib.APIs) > 0 {
		jobs = append(jobs, job("_overloads", func(f *jen.File) { declareAPIs(f, lib) }))
	}
	for _, shard := range emit.HashShards(lib.Declared(), t.Shards) {
		jobs = append(jobs, job(shard.Name, func(f *jen.File) {
			tables := lists.Map(shard.Ops, func(op *opgen.Op) jen.Code { return jen.Id(tableName(op)) })
			f.Var().Id("_").Op("=").Id(libraryVar).Dot("Define").Add(parens(tables...))
			for _, op := range shard.Ops {
				declareFunction(f, op)
				declareOptions(f, op)
				declareEnums(f, op)
				declareKernel(f, op)
				declareInfer(f, op)
				declareGrad(f, op)
				declareTable(f, op)
			}
		}))
	}
	return jobs
}

func newFile(name string) *jen.File {
	f := jen.NewFile(name)
	f.ImportAlias(runtimePath, "rt")
	f.ImportNames(map[string]string{shapePath: "shape", formulaPath: "formula", nativePath: "native", aclnnPath: "aclnn"})
	return f
}

func render(f *jen.File) ([]byte, error) {
	var source bytes.Buffer
	err := f.Render(&source)
	return source.Bytes(), err
}

// CheckName implements [emit.Checker].
func (t Target) CheckName(library string) error {
	if !IsPackageName(cmp.Or(t.Package, library)) {
		return errors.New("no Go package can be imported under that name")
	}
	return nil
}

// IsPackageName reports whether a Go package of that name can be imported.
func IsPackageName(name string) bool {
	return token.IsIdentifier(name) && name != "main" && name != "init" && name != "_"
}

func declareLibrary(f *jen.File, lib *opgen.Library) {
	document(f.Group, libraryVar+" is the table of this package's ops.")
	f.Var().Id(libraryVar).Op("=").Add(rt("NewLibrary")).Call(jen.Lit(lib.Name))
	document(f.Group, "If this does not compile, the runtime is of another version: run go generate.")
	f.Const().Id("_").Op("=").Add(rt("SupportsVersion1"))
}

// linkKernels registers the kernels in the object file that opgen puts beside the package.
func linkKernels(f *jen.File, lib *opgen.Library) {
	symbol := emit.KernelsSymbol(lib)
	f.CgoPreamble("#cgo LDFLAGS: -lstdc++ -lm -ldl -lrt")
	f.CgoPreamble("extern const void *" + symbol + "(void);")
	document(f.Group, "If "+symbol+" is undefined, run go generate to compile the C++ kernels.")
	f.Func().Id("init").Params().Block(
		jen.Qual(nativePath, "Register").Call(jen.Id(libraryVar), jen.Qual("C", symbol).Call()),
	)
}
