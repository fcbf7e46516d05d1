package runtime

import (
	"math"
	"sync"
	"unsafe"
)

// A Scalar is what a spec calls a number: a bool, an int or a float, which
// remembers which. The zero Scalar means "not set".
type Scalar struct {
	typ  Type
	bits uint64
}

// Number returns x as a Scalar.
func Number[T bool | int | float64](x T) Scalar { return ValueOf(x).scalar() }

// Type returns [BoolType], [IntType] or [FloatType], or zero if s is not set.
func (s Scalar) Type() Type { return s.typ }

// Float returns s as a float64.
func (s Scalar) Float() float64 {
	if s.typ == FloatType {
		return math.Float64frombits(s.bits)
	}
	return float64(int(s.bits))
}

// Int returns s as an int. A float loses its fraction.
func (s Scalar) Int() int {
	if s.typ == FloatType {
		return int(s.Float())
	}
	return int(s.bits)
}

// Bool reports whether s is not zero.
func (s Scalar) Bool() bool { return s.Float() != 0 }

func (s Scalar) String() string { return s.value().String() }

func (s Scalar) value() Value { return Value{typ: s.typ, bits: s.bits} }

// dtype returns the element type that s has as a tensor, left to itself.
func (s Scalar) dtype() DType {
	switch s.typ {
	case BoolType:
		return Bool
	case IntType:
		return Int64
	}
	return Float32
}

// tensor returns a tensor that is filled with s, or an error if dtype cannot hold it. The stream is as for [Device.empty].
func (s Scalar) tensor(device Device, stream *Stream, dtype DType, dims ...int) (*Tensor, error) {
	t, err := device.empty(stream, dtype, dims)
	if err != nil {
		return nil, err
	}
	exact := Int64
	if s.typ == FloatType {
		exact = Float64
	}
	staged := staging.Get().(*[4]uint64)
	defer staging.Put(staged)
	staged[0] = s.bits
	given, back := run{start: unsafe.Pointer(&staged[0])}, run{start: unsafe.Pointer(&staged[1])}
	elements, n := run{t.data, dtype.Size()}, t.length
	if t.storage.remote() || n == 0 {
		elements.start, n = unsafe.Pointer(&staged[2]), 1
	}
	converter(dtype, exact)(elements, given, n)
	if dtype.category() >= floatCategory {
		exact = Float64
	}
	converter(exact, dtype)(back, elements, 1)

	held := math.Float64frombits(staged[1])
	fits := staged[1] == s.bits || s.typ == FloatType && held == s.Float()
	if dtype.category() >= floatCategory {
		fits = math.IsInf(s.Float(), 0) || !math.IsInf(held, 0)
	}
	if !fits || s.Float() < 0 && dtype.unsigned() {
		err = ErrOverflow.Errorf("is %v, which does not fit %v", s, dtype)
	} else if on := t.stream(); on != nil && t.length > 0 {
		element := unsafe.Slice((*byte)(elements.start), dtype.Size())
		err = on.accelerator.within(func() error { return on.accelerator.Fill(on, t, element) })
	}
	if err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// staging has room for numbers on their way through a converter, which would move them to the heap.
var staging = sync.Pool{New: func() any { return new([4]uint64) }}

// first returns the element at index zero of a CPU tensor, converted to T.
func first[T Element](t *Tensor) T { return elementAt[T](t.data, t.dtype) }

func elementAt[T Element](address unsafe.Pointer, dtype DType) (x T) {
	converter(DTypeOf[T](), dtype)(run{start: unsafe.Pointer(&x)}, run{start: address}, 1)
	return x
}

// Item returns the one element of a tensor that is not complex. It waits for a device to compute it.
func (t *Tensor) Item() (_ Scalar, err error) {
	if err := t.Err(); err != nil {
		return Scalar{}, err
	}
	if t.length != 1 || t.dtype.category() == complexCategory {
		return Scalar{}, ErrType.Errorf("a %v is not one real number", t.Describe())
	}
	if t.storage.remote() {
		if t, err = t.fetch(); err != nil {
			return Scalar{}, err
		}
	}
	if t.dtype.category() == floatCategory {
		return Number(first[float64](t)), nil
	}
	n := int(first[int64](t))
	switch {
	case t.dtype == Bool:
		return Number(n != 0), nil
	case t.dtype == Uint64 && n < 0:
		return Scalar{}, ErrOverflow.Errorf("%d does not fit int64", uint64(n))
	}
	return Number(n), nil
}
