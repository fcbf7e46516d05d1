package native

// #include "native.h"
import "C"

import (
	"runtime"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// DLPack's device types.
const (
	dlCPU        = 1
	dlCUDA       = 2
	dlPinnedHost = 3
	dlExtension  = 12 // what torch_npu and MindSpore use for Ascend
)

var dlDevices = [...]C.int32_t{rt.CPU: dlCPU, rt.GPU: dlCUDA, rt.Ascend: dlExtension}

// dlTypeCodes are DLPack's. With the size in bits, they name an element type.
var dlTypeCodes = [...]C.uint8_t{
	rt.Int8: 0, rt.Int16: 0, rt.Int32: 0, rt.Int64: 0,
	rt.Uint8: 1, rt.Uint16: 1, rt.Uint32: 1, rt.Uint64: 1,
	rt.Float16: 2, rt.Float32: 2, rt.Float64: 2,
	rt.BFloat16: 4, rt.Complex64: 5, rt.Complex128: 5, rt.Bool: 6,
}

// DLDevice returns DLPack's type for a device.
func DLDevice(d rt.Device) int { return int(dlDevices[d]) }

// describe fills in a DLPack tensor for t, whose memory stays pinned until pinner lets go.
func describe(out *C.OpgenTensor, t *rt.Tensor, arena *Arena, pinner *runtime.Pinner) {
	rank := t.Rank()
	dims := append(append(Alloc[int](arena, 2*rank+1)[:0], t.Shape()...), t.Strides()...)[:2*rank+1]
	pinner.Pin(t.Pointer())
	out.data = t.Pointer()
	out.device_type = dlDevices[t.Device()]
	out.ndim = C.int32_t(rank)
	out.type_code, out.type_bits, out.type_lanes = dlTypeCodes[t.DType()], C.uint8_t(8*t.DType().Size()), 1
	out.shape, out.strides = (*C.int64_t)(unsafe.Pointer(&dims[0])), (*C.int64_t)(unsafe.Pointer(&dims[rank]))
}

// memoryOf checks a DLPack tensor from another library.
func memoryOf(t *C.OpgenTensor) (rt.Memory, error) {
	var m rt.Memory
	for dtype := rt.Bool; dtype.Valid(); dtype++ {
		if dlTypeCodes[dtype] == t.type_code && 8*dtype.Size() == int(t.type_bits) && t.type_lanes == 1 {
			m.DType = dtype
		}
	}
	switch {
	case m.DType == 0:
		return m, rt.ErrType.Errorf("DLPack type %d, of %d bits and %d lanes, is not an element type", t.type_code, t.type_bits, t.type_lanes)
	case t.device_type != dlCPU && t.device_type != dlPinnedHost:
		return m, rt.ErrValue.Errorf("the tensor is on DLPack device type %d, but only the cpu is supported", t.device_type)
	case t.ndim < 0 || t.ndim > rt.MaxRank || t.ndim > 0 && t.shape == nil:
		return m, rt.ErrValue.Errorf("a tensor cannot have rank %d", t.ndim)
	}
	m.Shape = ints(t.shape, t.ndim)
	if t.strides != nil {
		m.Strides = ints(t.strides, t.ndim)
	}
	if t.data != nil {
		m.Data = unsafe.Add(t.data, t.byte_offset)
	}
	return m, nil
}

func ints(first *C.int64_t, n C.int32_t) []int {
	return unsafe.Slice((*int)(unsafe.Pointer(first)), n)
}
