//go:build opgen_python

package pybridge

// #include <stdlib.h>
// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
)

// Options say how to start Python.
type Options struct {
	// Python is the executable whose modules to use, such as that of a virtual
	// environment. It must be of the version that the program was linked with.
	// The default is that of $VIRTUAL_ENV, or else python3.
	Python string
	// Path is folders to search for modules first. It should have the folder
	// "python" of each op library that Python code imports.
	Path []string
}

var (
	embedded atomic.Bool
	stop     = func() error { return nil }
	starting sync.Mutex
)

// Start runs Python inside this program. That can be done once in a process.
//
// The generated package of each op library in the program can then be imported,
// and shares the program's kernels, tensors and graphs. It needs no "opgen build".
func Start(options Options) error {
	starting.Lock()
	defer starting.Unlock()
	if embedded.Load() {
		return errors.New("the Python interpreter can be started only once")
	}
	executable, err := findPython(options.Python)
	if err != nil {
		return err
	}

	// Python must end on the thread that started it.
	stopping, outcome := make(chan struct{}), make(chan error)
	go func() {
		runtime.LockOSThread()
		path := C.CString(executable)
		defer C.free(unsafe.Pointer(path))
		if message := C.opgen_start_python(path); message != nil {
			outcome <- fmt.Errorf("starting %s: %s", executable, C.GoString(message))
			return
		}
		outcome <- nil
		<-stopping
		if C.PyGILState_Ensure(); C.Py_FinalizeEx() != 0 {
			outcome <- errors.New("stopping Python: its output could not be flushed")
		}
		close(outcome)
	}()
	if err := <-outcome; err != nil {
		return err
	}
	embedded.Store(true)
	stop = sync.OnceValue(func() error {
		close(stopping)
		return <-outcome
	})
	return prepareImports(options.Path)
}

// Stop runs Python's exit handlers and flushes its output. Call it once no
// goroutine is in Python any more; later calls into Python fail.
func Stop() error {
	starting.Lock()
	defer starting.Unlock()
	return stop()
}

// Import returns a module.
func Import(name string) (module *Object, err error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	err = cpython.Do(func() (err error) {
		module, err = steal(C.PyImport_ImportModule(text))
		return err
	})
	return module, err
}

// findPython resolves launchers and shims, and checks the version.
func findPython(executable string) (string, error) {
	if environment := os.Getenv("VIRTUAL_ENV"); environment != "" {
		executable = cmp.Or(executable, filepath.Join(environment, "bin", "python"))
	}
	executable = cmp.Or(executable, "python3")
	output, err := exec.Command(executable, "-I", "-c", "import sys; print('%d.%d' % sys.version_info[:2], sys.executable)").Output()
	if err != nil {
		return "", fmt.Errorf("running %s: %w", executable, err)
	}
	version, path, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	if linked := fmt.Sprintf("%d.%d", C.PY_MAJOR_VERSION, C.PY_MINOR_VERSION); version != linked {
		return "", fmt.Errorf("%s is Python %s, but the program is linked with %s", executable, version, linked)
	}
	return path, nil
}

// prepareImports makes this program's bridge the module _native of each library.
// Loading a built one would bring a second Go runtime, with tensors of its own.
func prepareImports(path []string) error {
	if err := cpython.Do(func() error {
		for _, lib := range rt.Libraries() {
			name := C.CString(lib.Name() + "._native")
			ok := C.opgen_alias_builtin(name)
			if C.free(unsafe.Pointer(name)); ok == 0 {
				return catch()
			}
		}
		return nil
	}); err != nil {
		return err
	}

	insert, err := Import("sys")
	for _, name := range []string{"path", "insert"} {
		if err == nil {
			insert, err = insert.Attr(name)
		}
	}
	for _, dir := range slices.Backward(path) {
		if err == nil {
			dir, err = filepath.Abs(dir)
		}
		if err == nil {
			_, err = insert.Call(context.Background(), rt.ValueOf(0), rt.ValueOf(dir))
		}
	}
	return err
}
