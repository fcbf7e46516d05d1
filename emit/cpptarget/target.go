// Package cpptarget emits the C++ side of a library: for each op, a struct with
// its name, its definition and the signature that its kernels must have, and a
// function that calls it.
//
// Ops are sharded by the first letter of their class, not by a hash, so that a
// kernel's author knows which header to include: Matmul is in NAME/ops/m.h.
package cpptarget

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
)

// Dir is the root of the C++ output, and the folder to put on the include path.
const Dir = "cpp"

// abiVersion is the version of the runtime's headers that this target writes for.
const abiVersion = 1

// Target is the C++ target.
type Target struct{}

// Jobs implements [emit.Target].
func (Target) Jobs(lib *opgen.Library) []emit.Job {
	job := func(name string, file func() *cpp.File) emit.Job {
		return emit.Job{Path: path.Join(Dir, name), Render: func() ([]byte, error) { return file().Bytes(), nil }}
	}
	jobs := []emit.Job{
		job(lib.Name+"/library.cc", func() *cpp.File { return librarySource(lib) }),
		job(lib.Name+"/op_index.h", func() *cpp.File { return indexHeader(lib) }),
	}
	shards := emit.ShardBy(lib.Declared(), initial)
	jobs = append(jobs, job(lib.Name+"/functions.h", func() *cpp.File { return programHeader(lib, shards) }))
	for _, shard := range shards {
		stem := path.Join(lib.Name, "ops", shard.Name)
		jobs = append(jobs,
			job(stem+".h", func() *cpp.File { return shardHeader(lib, shard) }),
			job(functionsHeader(lib, shard), func() *cpp.File { return shardFunctions(lib, shard, stem+".h") }))
		if built := slices.DeleteFunc(slices.Clone(shard.Ops), func(op *opgen.Op) bool { return op.LeftOut }); len(built) > 0 {
			jobs = append(jobs, job(stem+".cc", func() *cpp.File { return shardSource(lib, built, stem+".h") }))
		}
	}
	return jobs
}

func initial(op *opgen.Op) string { return strings.ToLower(op.Class.Name[:1]) }

// CheckName implements [emit.Checker].
func (Target) CheckName(library string) error {
	if cpp.IsReserved(library) || globalNames[library] {
		return errors.New("no C++ namespace can have that name")
	}
	return nil
}

func shardHeader(lib *opgen.Library, shard emit.Shard) *cpp.File {
	namespace := &cpp.Namespace{Name: lib.Name}
	for _, op := range shard.Ops {
		namespace.Decls = append(namespace.Decls, opStruct(op))
	}
	versionCheck := &cpp.StaticAssert{
		Condition: &cpp.Binary{Left: cpp.Name{Name: "OPGEN_ABI_VERSION", Include: opHeader}, Op: cpp.Equal, Right: cpp.Int(abiVersion)},
		Message:   "generated for another opgen: run go generate",
	}
	return &cpp.File{Comment: emit.Header, Header: true, Decls: []cpp.Decl{versionCheck, namespace}}
}

func shardSource(lib *opgen.Library, ops []*opgen.Op, header string) *cpp.File {
	namespace := &cpp.Namespace{Name: lib.Name}
	for _, op := range ops {
		namespace.Decls = append(namespace.Decls, opDefinition(lib, op, `"`+header+`"`))
		namespace.Decls = append(namespace.Decls, gradSlotDefinition(op)...)
	}
	return &cpp.File{Comment: emit.Header, Decls: []cpp.Decl{namespace}}
}

// librarySource defines the one symbol through which a host finds the kernels.
func librarySource(lib *opgen.Library) *cpp.File {
	const registryHeader = `"opgen/registry.h"`
	entry := &cpp.Func{
		Doc:      "Returns the list of kernels in this binary, among them those of " + lib.Name + ".",
		ExternC:  true,
		Exported: true,
		Name:     emit.KernelsSymbol(lib),
		Type:     cpp.FuncType{Result: cpp.Pointer{To: cpp.Const{Of: cpp.Name{Name: "OpgenKernel", Include: registryHeader}}}},
		Body:     []cpp.Stmt{&cpp.Return{Value: &cpp.Call{Func: cpp.Name{Name: "opgen::RegisteredKernels", Include: registryHeader}}}},
	}
	return &cpp.File{Comment: emit.Header, Decls: []cpp.Decl{entry}}
}
