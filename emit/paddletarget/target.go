// Package paddletarget writes the files of PaddlePaddle's own build: operators,
// argument mappings, extra attributes, and the parsed specs that its other generators read.
package paddletarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// Operators returns a job for each of the paths. An operator's file depends only on the
// name of the forward one that leads to it, so a change to one op changes one file.
func Operators(operators []*paddle.Operator, sparse bool, paths []string) []emit.Job {
	parts := make([][]*paddle.Operator, len(paths))
	for _, forward := range operators {
		if forward.Op.Forward != nil {
			continue
		}
		part := &parts[emit.ShardOf(forward.Name, len(paths))]
		for o := forward; o != nil; o = o.Grad {
			*part = append(*part, o)
		}
	}
	jobs := make([]emit.Job, len(paths))
	for i, path := range paths {
		jobs[i] = job(path, func() *cpp.File { return operatorFile(parts[i], sparse) })
	}
	return jobs
}

// Mappings returns the job for the file that maps operators to kernels.
func Mappings(operators []*paddle.Operator, sparse bool, path string) emit.Job {
	return job(path, func() *cpp.File { return mappingFile(operators, sparse) })
}

// Extras returns the job for the table of extra attributes.
func Extras(compats *paddle.Compats, path string) emit.Job {
	return job(path, func() *cpp.File { return extrasFile(compats) })
}

func job(path string, file func() *cpp.File) emit.Job {
	return emit.Job{Path: path, Render: func() ([]byte, error) { return file().Bytes(), nil }}
}

// A spec does not say which header declares its infer function, so a file has all of them.
var (
	inferHeaders       = []string{"backward", "binary", "multiary", "ternary", "unary"}
	denseInferHeaders  = []string{"fusion", "nullary"}
	sparseInferHeaders = []string{"sparse/backward", "sparse/binary", "sparse/multiary", "sparse/unary"}
)

func operatorFile(operators []*paddle.Operator, sparse bool) *cpp.File {
	file := &cpp.File{Comment: emit.Header}
	own := denseInferHeaders
	if sparse {
		own = sparseInferHeaders
	}
	for _, name := range slices.Concat(inferHeaders, own) {
		file.Includes = append(file.Includes, `"paddle/phi/infermeta/`+name+`.h"`)
	}

	namespace := &cpp.Namespace{Name: "paddle::operators"}
	file.Decls = []cpp.Decl{namespace, &cpp.Alias{Name: shortNamespace, Namespace: namespace.Name}}
	for _, o := range operators {
		if o.Op.HasKernel() {
			parts := operatorParts(o, !sparse)
			namespace.Decls = append(namespace.Decls, parts.decls...)
			file.Decls = append(append(file.Decls, parts.registration(o)), versionRegistration(o)...)
		}
	}
	return file
}
