// Package smooth has an op whose kernel is in Python. With cmd/embed, it is an
// example of a Go program that embeds Python.
package smooth

//go:generate go tool opgen generate
