package runtime

import (
	"errors"
	"fmt"
	"reflect"
	goruntime "runtime"
	"strings"
)

// Recover is to be deferred. It makes a panic the function's error, as a call does for its kernel.
func Recover(err *error) {
	if recovered := recover(); recovered != nil {
		*err = panicError(recovered)
	}
}

// panicError turns what a deferred function recovered into an error. Our own
// errors stand as they are; any other panic is a bug, and gets its place.
func panicError(recovered any) error {
	err, isError := recovered.(error)
	_, hasKind := errors.AsType[ErrorKind](err)
	if _, fromOp := errors.AsType[*opError](err); hasKind || fromOp {
		return err
	}
	if !isError {
		err = fmt.Errorf("%v", recovered)
	}
	return ErrKernel.Errorf("panicked%s: %w", panicSite(), err)
}

var ownPrefix = reflect.TypeFor[Tensor]().PkgPath() + "."

// panicSite returns " at file:line" for the innermost code that is not a runtime's.
func panicSite() string {
	var callers [32]uintptr
	frames := goruntime.CallersFrames(callers[:goruntime.Callers(0, callers[:])])
	for panicking := false; ; {
		frame, more := frames.Next()
		if panicking && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, ownPrefix) {
			return fmt.Sprintf(" at %s:%d", frame.File, frame.Line)
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
		if !more {
			return ""
		}
	}
}
