// Package nn has the ops that a small neural network needs. It is an example of
// a module that uses opgen: the specs are in specs, the kernels written in Go
// are here, and those written in C++ are in kernels.
package nn

//go:generate go tool opgen generate
