package runtime

import (
	"errors"
	"fmt"
	"reflect"
	goruntime "runtime"
	"strings"
)

// panicError turns what a deferred function recovered into an error. Our own
// errors stand as they are; any other panic is a bug, and gets its place.
func panicError(recovered any) error {
	err, isError := recovered.(error)
	if _, ours := errors.AsType[ErrorKind](err); ours {
		return err
	}
	if !isError {
		err = fmt.Errorf("%v", recovered)
	}
	return ErrKernel.Errorf("kernel panicked%s: %w", panicSite(), err)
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
