// Package pybridge makes the op libraries in a program callable from Python.
//
// It is the module _native of every package that opgen builds, and has two
// doors. Op calls take a hand-written vectorcall path that crosses into Go once.
// Primitives go through glue that gopy generates from package adapter.
//
// The package needs Python's headers, so it is empty without the build tag
// opgen_python. "opgen build" sets the tag and the include path.
package pybridge

//go:generate go run ./internal/genglue
