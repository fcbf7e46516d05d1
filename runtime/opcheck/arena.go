package opcheck

import (
	"bytes"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A layout is how an input lies in memory.
type layout string

const (
	dense      layout = ""
	transposed layout = "with its axes reversed in memory"
	stepped    layout = "with gaps between its elements"
	flipped    layout = "with a negative stride"
	repeated   layout = "with a stride of 0"
)

// strides also returns the length of the memory that they span, and the place of the first element in it.
func (l layout) strides(dims []int) (strides []int, span, origin int) {
	strides, span = make([]int, len(dims)), 1
	if l == stepped {
		span = 2
	}
	for i := range dims {
		axis := len(dims) - 1 - i
		if l == transposed {
			axis = i
		}
		strides[axis], span = span, span*max(dims[axis], 1)
	}
	switch {
	case slices.Contains(dims, 0):
		span = 0
	case l == flipped:
		origin, strides[0] = strides[0]*(dims[0]-1), -strides[0]
	case l == repeated:
		strides[0] = 0
	}
	return strides, span, origin
}

// A poison is the byte that fills memory which a kernel must not read. A result
// that differs under the two has read some.
type poison byte

const (
	nans   poison = 0xff // -1 as an int
	giants poison = 0x7a // finite, and vast in every type
)

func (p poison) bytes(dtype rt.DType, elements int) []byte {
	if dtype == rt.Bool { // any other byte is undefined
		p &= 1
	}
	return bytes.Repeat([]byte{byte(p)}, elements*dtype.Size())
}

// guardBytes lie on each side of a tensor. They keep every device's alignment.
const guardBytes = 4096

// An arena is a tensor amid poison.
type arena struct {
	name     string
	tensor   *rt.Tensor
	memory   *rt.Tensor
	before   []byte // the memory, as the kernel found it
	elements []int  // the position of each in the memory
	span     int
}

// newArena leaves the poison in the elements too if contents has none.
func newArena(name string, contents *array, l layout, p poison, device rt.Device) *arena {
	size := contents.dtype.Size()
	strides, span, origin := l.strides(contents.dims)
	length, origin := span+2*guardBytes/size, origin+guardBytes/size
	a := &arena{name: name, before: p.bytes(contents.dtype, length), span: span}

	staged := rt.Must(rt.Empty(contents.dtype, length))
	view := rt.Must(staged.AsStrided(contents.dims, strides, origin))
	for i, offset := range view.Offsets() {
		if a.elements = append(a.elements, origin+offset); contents.raw != nil {
			copy(a.before[(origin+offset)*size:], contents.bytesAt(i))
		}
	}
	copy(bytesOf(staged), a.before)

	a.memory = rt.Must(staged.To(device))
	placed := rt.Must(a.memory.AsStrided(contents.dims, strides, origin))
	a.tensor = rt.Must(placed.Detach()) // the runtime treats a write to a view differently
	rt.ValueOf([]*rt.Tensor{staged, view, placed}).Release()
	return a
}

// changes returns the first element that has changed, or -1, and where else the memory has, or "".
func (a *arena) changes() (element int, outside string) {
	here := rt.Must(a.memory.To(rt.CPU))
	defer here.Release()
	now, size := slices.Clone(bytesOf(here)), here.DType().Size()
	element = -1
	for i, position := range a.elements {
		if before := a.before[position*size:][:size]; !bytes.HasPrefix(now[position*size:], before) {
			if copy(now[position*size:], before); element < 0 {
				element = i
			}
		}
	}
	switch end := guardBytes + a.span*size; {
	case !bytes.Equal(now[end:], a.before[end:]):
		outside = "past the end of"
	case !bytes.Equal(now[:guardBytes], a.before[:guardBytes]):
		outside = "before the start of"
	case !bytes.Equal(now, a.before):
		outside = "between the elements of"
	}
	return element, outside
}
