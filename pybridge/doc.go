// Package pybridge makes the op libraries in a program callable from Python.
//
// It is the module _native of every package that opgen builds, and has two
// doors. Op calls take a hand-written vectorcall path that crosses into Go once.
// Primitives go through glue that gopy generates from package adapter.
//
// A Go program can also start Python itself, with Start, and use functions from
// there as kernels, hooks and gradients.
//
// The package needs Python's headers, so it is empty without the build tag
// opgen_python. "opgen build" and "opgen env" set the tag and the paths.
package pybridge

//go:generate go run ./internal/genglue
