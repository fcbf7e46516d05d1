// Package llm has the ops of a language model. Their kernels are all in C++ and their
// gradients are formulas, so they also build as custom ops of PyTorch, Paddle and MindSpore.
package llm

//go:generate go tool opgen generate
