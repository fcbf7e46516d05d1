// Package dl calls functions of libraries that are loaded at run time, with no prototypes.
//
// On x86-64 and AArch64 Linux, integers and pointers take one sequence of registers and
// 8-byte stack slots, and floats another. So one C signature can stand for all.
package dl

/*
#cgo LDFLAGS: -ldl
#cgo noescape call_short
#cgo nocallback call_short
#cgo noescape call_long
#cgo nocallback call_long
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TYPES(t) t, t, t, t, t, t, t, t
#define FROM(a, i) a[i], a[i + 1], a[i + 2], a[i + 3], a[i + 4], a[i + 5], a[i + 6], a[i + 7]

static uintptr_t call_short(void* f, const uintptr_t* words) {
  return ((uintptr_t(*)(TYPES(uintptr_t), TYPES(uintptr_t)))f)(FROM(words, 0), FROM(words, 8));
}

static uintptr_t call_long(void* f, const uintptr_t* words, const double* floats) {
  typedef uintptr_t Long(TYPES(double), TYPES(uintptr_t), TYPES(uintptr_t), TYPES(uintptr_t), TYPES(uintptr_t),
                         TYPES(uintptr_t), TYPES(uintptr_t));
  return ((Long*)f)(FROM(floats, 0), FROM(words, 0), FROM(words, 8), FROM(words, 16), FROM(words, 24),
                    FROM(words, 32), FROM(words, 40));
}

// The text of dlerror belongs to the thread, so it is copied within the same call.
static void* open_library(const char* name, int global, char** why) {
  void* library = dlopen(name, RTLD_LAZY | (global ? RTLD_GLOBAL : RTLD_LOCAL));
  if (library == NULL) *why = strdup(dlerror());
  return library;
}

static const char* text_at(uintptr_t address) { return (const char*)address; }
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// The most args of each kind that [Func.CallMixed] passes.
const (
	MaxWords  = 48
	MaxFloats = 8
)

// A Library stays loaded for good.
type Library struct {
	name   string
	handle unsafe.Pointer
}

// Open loads a library. With global, libraries that are loaded later see its symbols.
func Open(name string, global bool) (*Library, error) {
	path := C.CString(name)
	defer C.free(unsafe.Pointer(path))
	var why *C.char
	var flag C.int
	if global {
		flag = 1
	}
	if handle := C.open_library(path, flag, &why); handle != nil { //nolint:gocritic // it sees cgo's pointer check
		return &Library{name, handle}, nil
	}
	defer C.free(unsafe.Pointer(why))
	return nil, errors.New(C.GoString(why))
}

// A Func is a C function that does not call back into Go.
type Func struct {
	Name    string
	address unsafe.Pointer
}

// Find returns the function of that name.
func (l *Library) Find(name string) (Func, error) {
	symbol := C.CString(name)
	defer C.free(unsafe.Pointer(symbol))
	if address := C.dlsym(l.handle, symbol); address != nil {
		return Func{name, address}, nil
	}
	return Func{}, fmt.Errorf("%s has no %s", l.name, name)
}

// Bind finds a function for each name.
func (l *Library) Bind(funcs map[string]*Func) (err error) {
	for name, f := range funcs {
		if *f, err = l.Find(name); err != nil {
			return err
		}
	}
	return nil
}

// Call passes up to 16 integers or pointers. A Go pointer must be converted within
// the call's own list of args. Only as many bits of the result count as its C type has.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	var words [16]C.uintptr_t
	for i, arg := range args {
		words[i] = C.uintptr_t(arg)
	}
	return uintptr(C.call_short(f.address, &words[0]))
}

// CallMixed passes words, and the bits of doubles or floats. The caller keeps what words point to on the heap, and alive.
func (f Func) CallMixed(words *[MaxWords]uintptr, floats *[MaxFloats]uint64) uintptr {
	return uintptr(C.call_long(f.address, (*C.uintptr_t)(unsafe.Pointer(words)), (*C.double)(unsafe.Pointer(floats))))
}

// Text copies the C string at an address, or returns "" for 0.
func Text(address uintptr) string { return C.GoString(C.text_at(C.uintptr_t(address))) }
