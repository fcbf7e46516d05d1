package native

/*
#cgo CFLAGS: -I${SRCDIR}/../include
#include <stdlib.h>
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

const arenaBlock = 2 << 10

// An Arena hands out C memory, which C code may hold pointers into. The zero
// Arena is ready to use; it must be freed.
type Arena struct {
	blocks  []unsafe.Pointer
	rest    []byte // of the last block
	objects []cgo.Handle
}

// Alloc returns zeroed memory for n values of a type that holds no Go pointers.
func Alloc[T any](a *Arena, n int) []T {
	size := (n*int(unsafe.Sizeof(*new(T))) + 7) &^ 7
	if size >= len(a.rest) {
		a.grow(size)
	}
	memory := a.rest[:size+1] // one more byte, so that an empty slice has an address too
	a.rest = a.rest[size:]
	clear(memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}

func (a *Arena) grow(size int) {
	size += arenaBlock << min(len(a.blocks), 8)
	block := C.malloc(C.size_t(size))
	a.blocks, a.rest = append(a.blocks, block), unsafe.Slice((*byte)(block), size)
}

// Reset takes back all that was handed out, and keeps one block for reuse.
func (a *Arena) Reset() {
	if len(a.blocks) == 1 && a.objects == nil {
		a.rest = unsafe.Slice((*byte)(a.blocks[0]), arenaBlock)
		return
	}
	a.Free()
}

// Free returns all of the arena's memory.
func (a *Arena) Free() {
	for _, block := range a.blocks {
		C.free(block)
	}
	for _, object := range a.objects {
		object.Delete()
	}
	a.blocks, a.rest, a.objects = a.blocks[:0], nil, nil
}
