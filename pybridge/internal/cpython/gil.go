//go:build opgen_python

// Package cpython is what the bridge needs of CPython's API: the GIL, references
// and exceptions.
package cpython

// #include "cpython.h"
import "C"

import (
	"errors"
	"runtime"
)

var errNotRunning = errors.New("the Python interpreter is not running")

// Do runs f with the GIL, from any goroutine, whether or not it has it already.
func Do(f func() error) error {
	runtime.LockOSThread() // the GIL belongs to a thread
	defer runtime.UnlockOSThread()
	switch C.opgen_lock() {
	case C.OPGEN_NOT_RUNNING:
		return errNotRunning
	case C.OPGEN_TAKEN:
		defer C.opgen_unlock()
		defer Flush()
	}
	return f()
}

// Pause lets other threads have the GIL. It is for a goroutine that Python has
// called, and so cannot leave its thread. It returns nil if there is nothing to resume.
func Pause() (resume func()) {
	state := C.opgen_pause()
	if state == nil {
		return nil
	}
	return func() { C.opgen_resume(state) }
}

// HandleSignals runs Python's handlers, and returns what one raises, as for Ctrl-C.
func HandleSignals() error {
	return Do(func() error {
		if C.PyErr_CheckSignals() != 0 {
			return Catch()
		}
		return nil
	})
}
