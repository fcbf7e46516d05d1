package native

// #include "native.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// DLPack's version.
const dlMajor, dlMinor = 1, 1

// A DLPack is a tensor on its way between libraries: a pointer to DLPack's
// DLManagedTensorVersioned, or to the older DLManagedTensor.
type DLPack struct {
	Managed   unsafe.Pointer
	Versioned bool
}

func (d DLPack) versioned() C.int {
	if d.Versioned {
		return 1
	}
	return 0
}

// Delete tells the producer that the tensor is no longer needed.
func (d DLPack) Delete() { C.opgen_delete_dlpack(d.Managed, d.versioned()) }

// Import returns the tensor, without a copy. It takes d over, even if it fails.
// On a device, the elements must be ready on the producer's stream.
func (d DLPack) Import(producer Stream) (t *rt.Tensor, err error) {
	defer func() {
		if t == nil {
			d.Delete()
		}
	}()
	raw, readOnly := &(*C.OpgenManagedTensor)(d.Managed).tensor, false
	if d.Versioned {
		managed := (*C.OpgenVersionedTensor)(d.Managed)
		if managed.major != dlMajor {
			return nil, rt.ErrValue.Errorf("DLPack %d.%d is not supported, only %d.x", managed.major, managed.minor, dlMajor)
		}
		raw, readOnly = &managed.tensor, managed.flags&C.OPGEN_DL_READ_ONLY != 0
	}
	memory := rt.Memory{ReadOnly: readOnly, Free: d.Delete}
	if err := readMemory(&memory, raw); err != nil {
		return nil, err
	}
	if memory.Device != rt.CPU {
		if err := takeFrom(producer, &memory); err != nil {
			return nil, err
		}
	}
	return rt.Borrow(memory)
}

// An export owns a tensor's memory on behalf of a consumer.
type export struct {
	tensor *rt.Tensor
	arena  Arena
	pinner runtime.Pinner
}

// Export hands t's memory, or a copy of it, to a consumer, who must delete it once.
// On a device, the elements are ready on the consumer's stream.
func Export(t *rt.Tensor, versioned, makeCopy bool, consumer Stream) (DLPack, error) {
	own, flags := t.Detach, C.uint64_t(0)
	switch {
	case t.RequiresGrad():
		return DLPack{}, rt.ErrValue.Errorf("the tensor requires grad, which an export would lose: detach it first")
	case t.Err() == nil && !isExportable(t):
		return DLPack{}, rt.ErrValue.Errorf("the tensor is on %v: move it to the cpu first", t.Device())
	case makeCopy:
		own, flags = t.Clone, C.OPGEN_DL_COPIED
	case t.IsReadOnly() && !versioned:
		return DLPack{}, rt.ErrValue.Errorf("the tensor is read-only, which DLPack before 1.0 cannot say")
	case t.IsReadOnly():
		flags = C.OPGEN_DL_READ_ONLY
	}
	owned, err := own()
	if err != nil {
		return DLPack{}, err
	}
	if err := handTo(consumer, owned); err != nil {
		owned.Release()
		return DLPack{}, err
	}

	owned.Expose()
	e := &export{tensor: owned}
	d, manager := DLPack{Versioned: versioned}, C.uintptr_t(cgo.NewHandle(e))
	if versioned {
		managed := &Alloc[C.OpgenVersionedTensor](&e.arena, 1)[0]
		managed.major, managed.minor, managed.flags, managed.manager = dlMajor, dlMinor, flags, manager
		describe(&managed.tensor, owned, &e.arena, &e.pinner)
		d.Managed = unsafe.Pointer(managed)
	} else {
		managed := &Alloc[C.OpgenManagedTensor](&e.arena, 1)[0]
		managed.manager = manager
		describe(&managed.tensor, owned, &e.arena, &e.pinner)
		d.Managed = unsafe.Pointer(managed)
	}
	C.opgen_set_deleter(d.Managed, d.versioned())
	return d, nil
}

//export opgenEndExport
func opgenEndExport(manager C.uintptr_t) {
	handle := cgo.Handle(manager)
	e := handle.Value().(*export)
	handle.Delete()
	e.arena.Free()
	e.pinner.Unpin()
	e.tensor.Release()
}
