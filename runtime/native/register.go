package native

// #include "native.h"
import "C"

import (
	"fmt"
	"path/filepath"
	"slices"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/internal/dl"
)

// Register gives lib's ops their kernels from a list of OpgenKernels. Generated
// code calls it. Kernels of other libraries, or of ops that are gone, are passed over.
func Register(lib *rt.Library, list unsafe.Pointer) {
	seen := map[unsafe.Pointer]*C.OpgenKernel{}
	for kernel := (*C.OpgenKernel)(list); kernel != nil; kernel = kernel.next {
		if kernel.abi_version != C.OPGEN_ABI_VERSION { // then no other field can be trusted
			for _, op := range lib.Ops() {
				op.Refuse(stale("for another version of opgen"))
			}
			return
		}
		if twin := seen[unsafe.Pointer(kernel.function)]; twin != nil && C.GoString(twin.source) != C.GoString(kernel.source) {
			refuseTwins(lib, twin, kernel)
		}
		seen[unsafe.Pointer(kernel.function)] = kernel

		op, err := lib.Op(C.GoString(kernel.op))
		switch {
		case err != nil || C.GoString(kernel.library) != lib.Name():
		case !matches(kernel, op):
			op.Refuse(stale("from another spec"))
		case kernel.slot != nil:
			registerGradient(op, kernel)
		default:
			var options []rt.KernelOption
			if kernel.dtype != 0 {
				options = append(options, rt.DType(kernel.dtype))
			}
			if kernel.strided != 0 {
				options = append(options, rt.Strided)
			}
			op.Register(rt.Device(kernel.device), func(call *rt.Call) error { return runKernel(kernel, call) }, options...)
		}
	}
}

// refuseTwins catches two files that each define a template of one name, as when
// one began as a copy of the other. The linker keeps one body, and says nothing.
func refuseTwins(lib *rt.Library, a, b *C.OpgenKernel) {
	for _, kernel := range []*C.OpgenKernel{a, b} {
		if op, err := lib.Op(C.GoString(kernel.op)); err == nil {
			op.Refuse(fmt.Errorf("%s and %s have kernels of one name, which C++ merges: put each in namespace { }",
				C.GoString(a.source), C.GoString(b.source)))
		}
	}
}

func stale(how string) error {
	return fmt.Errorf("its C++ kernel was compiled %s: run go generate", how)
}

func matches(kernel *C.OpgenKernel, op *rt.Op) bool {
	same := func(p C.OpgenParam, name string, t rt.Type) bool {
		return C.GoString(p.name) == name && p._type == C.int32_t(t)
	}
	return slices.EqualFunc(unsafe.Slice(kernel.args, kernel.arg_count), op.Args,
		func(p C.OpgenParam, arg rt.Arg) bool { return same(p, arg.Name, arg.Type) }) &&
		slices.EqualFunc(unsafe.Slice(kernel.results, kernel.result_count), op.Returns,
			func(p C.OpgenParam, r rt.Return) bool { return same(p, r.Name, r.Type) })
}

// Load is [Register] for a shared library of kernels, which has been compiled with lib's generated C++.
func Load(lib *rt.Library, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	library, err := dl.Open(path, false)
	if err != nil {
		return err
	}
	list, err := library.Find("opgen_kernels_" + lib.Name())
	if err != nil {
		return err
	}
	first := list.Call()
	Register(lib, *(*unsafe.Pointer)(unsafe.Pointer(&first)))
	return lib.Err()
}
