// Package cuda is the driver of [rt.GPU]. Importing it registers it:
//
//	import _ "github.com/goopgen/go-opgen/runtime/cuda"
//
// A package with kernels in C++ or CUDA, and every Python package, has done so. It needs
// cgo, but nothing of NVIDIA's to build: it loads libcuda.so.1 when a GPU is first asked for.
package cuda

//go:generate ./make-ptx kernels/builtins.ptx
