package runtime_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A toy is a fourth kind of device, whose work is done at once. It leaves out what the test does not reach.
type toy struct {
	rt.Processor
	memory [][]byte
}

func (*toy) Count() (int, error)              { return 1, nil }
func (d *toy) Open(int) (rt.Processor, error) { return d, nil }
func (*toy) Enter() (uintptr, error)          { return 0, nil }
func (*toy) Leave(uintptr)                    {}
func (*toy) NewStream(bool) (uintptr, error)  { return 0, nil }

func (d *toy) Allocate(size int) (unsafe.Pointer, error) {
	d.memory = append(d.memory, make([]byte, size))
	return unsafe.Pointer(&d.memory[len(d.memory)-1][0]), nil
}

func (*toy) Upload(_ *rt.Stream, dst unsafe.Pointer, src []byte) error {
	copy(unsafe.Slice((*byte)(dst), len(src)), src)
	return nil
}

func (*toy) Download(_ *rt.Stream, dst []byte, src unsafe.Pointer) error {
	copy(dst, unsafe.Slice((*byte)(src), len(dst)))
	return nil
}

func (d *toy) Fill(s *rt.Stream, dst *rt.Tensor, element []byte) error {
	return d.Upload(s, dst.Pointer(), bytes.Repeat(element, dst.Len()))
}

func TestAFourthDevice(t *testing.T) {
	driver := new(toy)
	device := rt.RegisterDriver("toy", driver)
	if parsed, err := rt.ParseDevice("toy:0"); parsed != device || err != nil {
		t.Fatal(parsed, err)
	}
	op := &rt.Op{Name: "scale", Args: []rt.Arg{{Name: "x", Type: rt.TensorType, Written: true}}}
	rt.NewLibrary("toys").Define(op)
	op.Register(device, func(c *rt.Call) error {
		return c.Stream().Processor().Fill(c.Stream(), c.Tensor(0), []byte{7})
	})

	for range 3 {
		x := rt.Must(rt.Must(rt.FromSlice([]uint8{1, 2})).To(device))
		if got := rt.Must(rt.ToSlice[uint8](x)); !slices.Equal(got, []uint8{1, 2}) {
			t.Errorf("got back %v", got)
		}
		if err := op.Call(t.Context(), nil, x.Value()); err != nil || x.String() != "tensor([7, 7], dtype=uint8, device='toy')" {
			t.Errorf("got %v, %v", x, err)
		}
		x.Release()
	}
	if len(driver.memory) != 1 {
		t.Errorf("the driver allocated %d times", len(driver.memory))
	}
	if _, err := device.At(1).Empty(rt.Bool); !errors.Is(err, rt.ErrDevice) {
		t.Errorf("a second one gave %v", err)
	}
}

func TestNamesOfDevices(t *testing.T) {
	for _, device := range []rt.Device{rt.CPU, rt.GPU, rt.GPU.At(3), rt.Ascend.At(127)} {
		if parsed, err := rt.ParseDevice(device.String()); parsed != device || err != nil {
			t.Errorf("%v came back as %v, %v", device, parsed, err)
		}
	}
	for _, name := range []string{"", "cuda", "gpu:", "gpu:-1", "gpu:+1", "gpu:128", "gpu:1:2", "cpu:1"} {
		if _, err := rt.ParseDevice(name); !errors.Is(err, rt.ErrValue) {
			t.Errorf("%q gave %v", name, err)
		}
	}
}
