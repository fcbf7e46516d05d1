package runtime

import (
	"errors"
	"fmt"
)

// An ErrorKind classifies an error. Test for one with [errors.Is]. Python
// raises the exception named beside each.
type ErrorKind uint8

// The kinds of error. Their numbers are part of the C ABI.
const (
	ErrKernel      ErrorKind = iota + 1 // RuntimeError: a kernel failed or panicked
	ErrType                             // TypeError
	ErrValue                            // ValueError
	ErrIndex                            // IndexError
	ErrOverflow                         // OverflowError
	ErrNoKernel                         // NotImplementedError
	ErrOutOfMemory                      // MemoryError
	ErrReleased                         // RuntimeError: a tensor was used after Release
	ErrDevice                           // RuntimeError: a device is absent, or its vendor's library failed
)

var errorKindNames = map[ErrorKind]string{
	ErrKernel:      "kernel failed",
	ErrType:        "wrong type",
	ErrValue:       "wrong value",
	ErrIndex:       "index out of range",
	ErrOverflow:    "value out of range",
	ErrNoKernel:    "no kernel",
	ErrOutOfMemory: "out of memory",
	ErrReleased:    "tensor used after Release",
	ErrDevice:      "device failed",
}

func (k ErrorKind) Error() string { return errorKindNames[k] }

// Errorf formats an error of kind k, as [fmt.Errorf] does.
func (k ErrorKind) Errorf(format string, args ...any) error {
	return &kindError{k, fmt.Errorf(format, args...)}
}

// KindOf returns the kind of err, or [ErrKernel] if it has none.
func KindOf(err error) ErrorKind {
	if kind, ok := errors.AsType[ErrorKind](err); ok {
		return kind
	}
	return ErrKernel
}

type kindError struct {
	kind ErrorKind
	err  error
}

func (e *kindError) Error() string   { return e.err.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.err} }

// An opError says where an error arose. Unlike fmt.Errorf, it does not ask for the
// cause's text until someone wants it, which for a Python exception is costly.
type opError struct {
	place string
	err   error
}

func (e *opError) Error() string { return e.place + ": " + e.err.Error() }
func (e *opError) Unwrap() error { return e.err }

// These causes match with [errors.Is], beside an error's kind.
var (
	// ErrBadResult means that a kernel returned what its spec does not declare.
	ErrBadResult = errors.New("the kernel's result is not as declared")
	// ErrNoGradient means that an op has no formula or function for a gradient that was asked for.
	ErrNoGradient = errors.New("the op has no such gradient")
)

// A causedError has the text and the kind of one error, and also matches a cause.
type causedError struct {
	error
	cause error
}

func (e causedError) Unwrap() []error { return []error{e.error, e.cause} }

func badResult(err error) error { return causedError{err, ErrBadResult} }

func lackingGradient(format string, args ...any) error {
	return causedError{ErrNoKernel.Errorf(format, args...), ErrNoGradient}
}
