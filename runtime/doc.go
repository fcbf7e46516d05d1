// Package runtime holds tensors and dispatches op calls to kernels.
//
// Generated packages describe their ops to it as tables ([Op]) and wrap them in
// typed functions. Every call, from any language, takes the same steps in
// [Op.Call]: bind the arguments, promote element types, check shapes, pick the
// kernel for the device and element type, allocate the outputs, and run.
//
// A call whose inputs require grad is recorded in a graph, which
// [Tensor.Backward] and [Gradients] walk. A [Primitive] is an op as an object,
// with attributes, a hook and functions of its own.
//
// Import it as rt, to keep it apart from the standard library's runtime:
//
//	import rt "github.com/goopgen/go-opgen/runtime"
//
// The package is free of cgo. Kernels in C++ enter through runtime/native, and
// devices through a [Driver], such as those in runtime/cuda and runtime/ascend.
package runtime

// SupportsVersion1 is named by generated code, so that a package generated for
// another version of the tables fails to compile. Run go generate to fix that.
const SupportsVersion1 = true
