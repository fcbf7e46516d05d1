// Package frameworktarget emits a library as custom ops of PyTorch, Paddle or MindSpore.
//
// It writes only tables and typed functions, the same for all three. The sources in
// package frameworks read those tables, and hold what is particular to each.
package frameworktarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/opgen"
)

// A Framework is named as its Python package is.
type Framework string

// The frameworks.
const (
	Torch     Framework = "torch"
	Paddle    Framework = "paddle"
	MindSpore Framework = "mindspore"
)

// Frameworks lists them all.
var Frameworks = []Framework{Torch, Paddle, MindSpore}

// Target writes a Python package, for a library that has passed [Target.Check].
type Target struct{ Framework Framework }

// Jobs implements [emit.Target].
func (t Target) Jobs(lib *opgen.Library) []emit.Job {
	job := func(path string, render func() []byte) emit.Job {
		return emit.Job{Path: path, Render: func() ([]byte, error) { return render(), nil }}
	}
	return []emit.Job{
		job("csrc/ops.h", func() []byte { return tableHeader(lib).Bytes() }),
		job("__init__.py", func() []byte { return packageModule(lib, t.Framework).Bytes() }),
		job("_native.py", func() []byte { return nativeModule(t.Framework).Bytes() }),
		job("py.typed", func() []byte { return []byte("# " + emit.Header + "\n") }),
	}
}

// isPublic reports whether the framework gets the op. Any other only serves formulas and kernels.
func isPublic(op *opgen.Op) bool { return op.Function.Name != "" }

// An output is a result, or an arg that is written and not returned: an op's copying form gives both.
type output struct {
	*opgen.Return
	hidden bool
}

func outputs(op *opgen.Op) (all []output) {
	for _, r := range op.Returns {
		all = append(all, output{Return: r})
	}
	for _, arg := range op.Args {
		if arg.Written && !isReturned(op, arg) {
			all = append(all, output{&opgen.Return{Name: arg.Name + " written", Type: arg.Type, InPlace: arg, Constant: true}, true})
		}
	}
	return all
}

func isReturned(op *opgen.Op, arg *opgen.Arg) bool {
	return slices.ContainsFunc(op.Returns, func(r *opgen.Return) bool { return r.InPlace == arg })
}
