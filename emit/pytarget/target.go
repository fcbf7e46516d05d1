// Package pytarget emits the Python package of a library: a function and a
// primitive class for each op, and overloaded functions and Tensor methods for each
// API, with real signatures, types and docstrings.
//
// The package also needs the runtime's Python sources and its extension module,
// which are the same for every library and are no business of this target.
package pytarget

import (
	"errors"
	"path"
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

// Target is the Python target.
type Target struct {
	Shards int // zero means [emit.DefaultShards]
}

// Dir returns the package's folder, within the output folder.
func Dir(library string) string { return path.Join("python", library) }

// KernelsDir returns the folder whose modules the package imports, so that they can register kernels.
func KernelsDir(library string) string { return path.Join(Dir(library), kernelsModule) }

// Jobs implements [emit.Target].
func (t Target) Jobs(lib *opgen.Library) []emit.Job {
	job := func(name string, module func() *py.Module) emit.Job {
		return emit.Job{Path: path.Join(Dir(lib.Name), name), Render: func() ([]byte, error) { return module().Bytes(), nil }}
	}
	visible := slices.DeleteFunc(lib.Callable(), func(op *opgen.Op) bool { return len(publicNames(op)) == 0 })
	shards := emit.HashShards(visible, t.Shards)
	jobs := []emit.Job{
		job("py.typed", func() *py.Module { return &py.Module{Comment: emit.Header} }),
		job("_methods.py", func() *py.Module { return methodsModule(lib) }),
	}
	modules := []string{devicesModule}
	optional := func(name string, wanted bool, module func() *py.Module) {
		if wanted {
			jobs, modules = append(jobs, job(name+".py", module)), append(modules, name)
		}
	}
	optional(functionalModule, slices.ContainsFunc(lib.APIs, isFunction), func() *py.Module { return functionsModule(lib) })
	optional(extModule, slices.ContainsFunc(visible, hasShorthand), func() *py.Module { return shorthandsModule(shards) })
	optional(innerModule, slices.ContainsFunc(lib.Callable(), hasInnerClass), func() *py.Module { return innerClassesModule(lib) })
	jobs = append(jobs, job("__init__.py", func() *py.Module { return packageModule(lib, shards, modules) }))
	for _, shard := range shards {
		jobs = append(jobs, job("_ops"+shard.Name+".py", func() *py.Module { return shardModule(lib, shard) }))
	}
	return jobs
}

// CheckName implements [emit.Checker].
func (Target) CheckName(library string) error {
	if py.IsKeyword(library) || standardModules[library] {
		return errors.New("it is a keyword or a standard module in Python")
	}
	return nil
}

func shardModule(lib *opgen.Library, shard emit.Shard) *py.Module {
	module := &py.Module{Comment: emit.Header}
	for _, op := range shard.Ops {
		module.Body = append(module.Body, handle(lib, op))
	}
	for _, op := range shard.Ops {
		if op.Function.Name != "" {
			module.Body = append(module.Body, function(op))
		}
		if !op.NoClass {
			module.Body = append(module.Body, class(op, false))
		}
	}
	return module
}

func hasInnerClass(op *opgen.Op) bool {
	return slices.ContainsFunc(op.Args, func(arg *opgen.Arg) bool { return arg.PrimInit })
}

func innerClassesModule(lib *opgen.Library) *py.Module {
	module := &py.Module{Comment: emit.Header, Doc: "Primitives whose call takes all args, prim_init ones too."}
	var classes []py.Stmt
	for _, op := range lib.Callable() {
		if hasInnerClass(op) {
			module.Body, classes = append(module.Body, handle(lib, op)), append(classes, class(op, true))
		}
	}
	module.Body = append(module.Body, classes...)
	return module
}

func hasShorthand(op *opgen.Op) bool { return extName(op) != "" }

func shorthandsModule(shards []emit.Shard) *py.Module {
	var names []string
	functions := map[string]py.Symbol{}
	for _, shard := range shards {
		for _, op := range shard.Ops {
			if name := extName(op); name != "" {
				names, functions[name] = append(names, name), py.Symbol{Module: "._ops" + shard.Name, Name: functionName(op)}
			}
		}
	}
	module := &py.Module{Comment: emit.Header, Doc: "The functions of the _ext ops, without that suffix."}
	for _, name := range slices.Sorted(slices.Values(names)) {
		module.Body = append(module.Body, &py.Assign{Target: py.Name(name), Value: functions[name]})
	}
	return module
}

// packageModule gathers the public names. Those that Python has as builtins stay
// out of __all__, so that "import *" does not displace them.
func packageModule(lib *opgen.Library, shards []emit.Shard, modules []string) *py.Module {
	exports := append(runtimeExports(), &py.Export{From: ".", Names: append(modules, "_kernels", "_methods")})
	for _, shard := range shards {
		export := &py.Export{From: "._ops" + shard.Name}
		for _, op := range shard.Ops {
			export.Names = append(export.Names, publicNames(op)...)
		}
		exports = append(exports, export)
	}

	slices.SortFunc(exports, func(a, b *py.Export) int { return py.CompareNatural(a.From, b.From) })

	module := &py.Module{Comment: emit.Header, Doc: "The ops of " + lib.Name + "."}
	importKernels := py.Attribute{Of: py.Name("_kernels"), Name: "import_kernels"}
	var listed []string
	for _, export := range exports {
		export.Unlisted = map[string]bool{}
		for _, name := range export.Names {
			if export.Unlisted[name] = py.IsBuiltin(name) || name[0] == '_' && export.From == "."; !export.Unlisted[name] {
				listed = append(listed, name)
			}
		}
		module.Body = append(module.Body, export)
	}
	module.Body = append(module.Body, py.All(listed), &py.Do{Value: &py.Call{Func: importKernels}})
	return module
}
