package native

import (
	"errors"
	"slices"
	"testing"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// versioned mirrors DLManagedTensorVersioned, so that a test can play a producer.
type versioned struct {
	major, minor     uint32
	manager, deleter uintptr
	flags            uint64
	data             uintptr
	device, id, rank int32
	code, bits       uint8
	lanes            uint16
	shape, strides   uintptr
	byteOffset       uint64
}

func TestImport(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*versioned)
		want   []int32
	}{
		"as exported":     {func(*versioned) {}, []int32{1, 3}},
		"byte offset":     {func(v *versioned) { v.byteOffset = 4 }, []int32{2, 4}},
		"no strides":      {func(v *versioned) { v.strides = 0 }, []int32{1, 2}},
		"a later major":   {func(v *versioned) { v.major = 2 }, nil},
		"vector elements": {func(v *versioned) { v.lanes = 4 }, nil},
		"another device":  {func(v *versioned) { v.device = 7 }, nil},
		"no memory":       {func(v *versioned) { v.data = 0 }, nil},
	} {
		freed, elements := false, []int32{1, 2, 3, 4}
		source := rt.Must(rt.Borrow(rt.Memory{
			Data: unsafe.Pointer(&elements[0]), DType: rt.Int32, Shape: []int{2}, Strides: []int{2}, Free: func() { freed = true },
		}))
		exported := rt.Must(Export(source, true, false, NoStream))
		source.Release()
		c.change((*versioned)(exported.Managed))

		imported, err := exported.Import(NoStream)
		if c.want == nil && !errors.Is(err, rt.ErrValue) && !errors.Is(err, rt.ErrType) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		} else if c.want != nil && (err != nil || freed || !slices.Equal(rt.Must(rt.ToSlice[int32](imported)), c.want)) {
			t.Errorf("%s: got %v, %v; freed early: %t", name, imported, err, freed)
		}
		if imported.Release(); !freed {
			t.Errorf("%s: the producer was not told", name)
		}
	}
}
