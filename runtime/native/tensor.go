package native

// #include "native.h"
import "C"

import (
	"runtime"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// dlTypeCodes are DLPack's. With the size in bits, they name an element type.
var dlTypeCodes = [...]C.uint8_t{
	rt.Int8: C.OPGEN_DL_INT, rt.Int16: C.OPGEN_DL_INT, rt.Int32: C.OPGEN_DL_INT, rt.Int64: C.OPGEN_DL_INT,
	rt.Uint8: C.OPGEN_DL_UINT, rt.Uint16: C.OPGEN_DL_UINT, rt.Uint32: C.OPGEN_DL_UINT, rt.Uint64: C.OPGEN_DL_UINT,
	rt.Float16: C.OPGEN_DL_FLOAT, rt.Float32: C.OPGEN_DL_FLOAT, rt.Float64: C.OPGEN_DL_FLOAT, rt.BFloat16: C.OPGEN_DL_BFLOAT,
	rt.Complex64: C.OPGEN_DL_COMPLEX, rt.Complex128: C.OPGEN_DL_COMPLEX, rt.Bool: C.OPGEN_DL_BOOL,
}

// describe fills in a DLPack tensor for t, whose memory stays pinned until pinner lets go.
func describe(out *C.OpgenTensor, t *rt.Tensor, arena *Arena, pinner *runtime.Pinner) {
	rank := t.Rank()
	dims := append(append(Alloc[int](arena, 2*rank+1)[:0], t.Shape()...), t.Strides()...)[:2*rank+1]
	pinner.Pin(t.Pointer())
	out.data = t.Pointer()
	out.device_type, out.device_id = C.int32_t(DLDevice(t.Device())), C.int32_t(t.Device().Index())
	out.ndim = C.int32_t(rank)
	out.type_code, out.type_bits, out.type_lanes = dlTypeCodes[t.DType()], C.uint8_t(8*t.DType().Size()), 1
	out.shape, out.strides = (*C.int64_t)(unsafe.Pointer(&dims[0])), (*C.int64_t)(unsafe.Pointer(&dims[rank]))
}

// show returns t as a value of the ABI, which is valid as long as describe says.
func show(t *rt.Tensor, arena *Arena, pinner *runtime.Pinner) Value {
	raw := Alloc[C.OpgenTensor](arena, 1)
	describe(&raw[0], t, arena, pinner)
	return pointing(rt.TensorType, raw)
}

// Visit is [rt.Visit] for a DLPack DLTensor. On a device, the op runs on the producer's stream.
func Visit(dlTensor unsafe.Pointer, readOnly bool, producer Stream) (_ *rt.Tensor, err error) {
	memory := rt.Memory{ReadOnly: readOnly}
	if err := readMemory(&memory, (*C.OpgenTensor)(dlTensor)); err != nil {
		return nil, err
	}
	if memory.Device != rt.CPU {
		if memory.Stream, err = producer.on(memory.Device); err != nil {
			return nil, err
		}
	}
	return rt.Visit(&memory)
}

// dtypes is by DLPack's type code, and then by size in bytes.
var dtypes = func() (table [C.OPGEN_DL_BOOL + 1][32]rt.DType) {
	for dtype := rt.Bool; dtype.Valid(); dtype++ {
		table[dlTypeCodes[dtype]][dtype.Size()] = dtype
	}
	return table
}()

// readMemory checks a DLPack tensor from another library.
func readMemory(m *rt.Memory, t *C.OpgenTensor) (err error) {
	if int(t.type_code) < len(dtypes) && t.type_bits%8 == 0 && t.type_lanes == 1 {
		m.DType = dtypes[t.type_code][t.type_bits/8]
	}
	switch {
	case m.DType == 0:
		return rt.ErrType.Errorf("DLPack type %d, of %d bits and %d lanes, is not an element type", t.type_code, t.type_bits, t.type_lanes)
	case t.ndim < 0 || t.ndim > rt.MaxRank || t.ndim > 0 && t.shape == nil:
		return rt.ErrValue.Errorf("a tensor cannot have rank %d", t.ndim)
	}
	m.Shape = ints(t.shape, t.ndim)
	if t.strides != nil {
		m.Strides = ints(t.strides, t.ndim)
	}
	if t.data != nil {
		m.Data = unsafe.Add(t.data, t.byte_offset)
	}
	if t.device_type != C.OPGEN_DL_CPU {
		m.Device, err = deviceOf(t)
	}
	return err
}

func ints(first *C.int64_t, n C.int32_t) []int {
	return unsafe.Slice((*int)(unsafe.Pointer(first)), n)
}
