// Package opgen is the root of a generator and runtime for tensor ops. It has no
// code; this is the map.
//
// Data flows one way, from YAML to a model to syntax trees to files:
//
//	opgen              the model, its checks and diagnostics
//	opgen/yamlfile     YAML with positions, for dialects and the config
//	opgen/mindspore    the spec format
//	opgen/paddle       PaddlePaddle's format, as ops of the model or as its own operators
//	emit               targets, shards, the writer and its manifest
//	emit/cpp, emit/py  syntax trees and printers
//	emit/gotarget, emit/cpptarget, emit/pytarget
//	emit/paddletarget  the files of Paddle's own build
//	emit/frameworktarget  the tables of custom ops
//	emit/doctarget     the reference in Markdown
//	emit/golden        golden-file tests
//	project            a config, and the files that it generates
//	schemas            JSON Schemas of specs and the config
//	internal           finds input files, runs programs, maps lists
//	cmd/opgen          the command
//
// At run time a call goes from a caller to the dispatcher to a kernel:
//
//	runtime            tensors, argument binding, dispatch, gradients, primitives, streams
//	runtime/formula    gradient formulas, as data
//	runtime/shape      shape rules
//	runtime/opcheck    tests kernels against their specs
//	runtime/cuda, runtime/ascend  the drivers of those devices
//	runtime/aclnn      calls of Ascend's operators, free of cgo
//	runtime/foreign    what Python and C++ can call besides ops
//	runtime/include    the C ABI of kernels, and C++ headers on top
//	runtime/native     runs C++ kernels and serves C++ callers; DLPack
//	pybridge           the Python extension, and embedding
//	pybridge/adapter   what gopy exposes to Python
//	pybridge/python    the Python sources that every package shares
//
// In another framework there is no Go, and package frameworks stands in for the runtime.
//
// The two halves meet only in generated code, and where the command reads the
// reports of runtime/opcheck. The model knows no output language, emit knows no YAML, and the runtime knows neither of them, nor Python.
//
// testdata has one folder for each golden case, and e2e has the tests that run
// the command and compile what it writes. examples has modules that use it all.
package opgen
