package opcheck

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/shape"
)

// An array is a copy of a tensor's elements, in row-major order.
type array struct {
	dtype  rt.DType
	dims   []int
	raw    []byte
	values []complex128 // every type fits, but for the last digits of a large int
}

// arrayOf rounds the values to an element type.
func arrayOf(dtype rt.DType, dims []int, values []complex128) *array {
	wide := rt.Must(rt.Empty(rt.Complex128, dims...))
	defer wide.Release()
	copy(rt.Data[complex128](wide), values)
	rounded := rt.Must(wide.Cast(dtype))
	defer rounded.Release()
	return read(rounded)
}

func read(t *rt.Tensor) *array {
	detached := rt.Must(t.Detach())
	here := rt.Must(detached.To(rt.CPU))
	packed := rt.Must(here.Clone())
	wide := rt.Must(packed.Cast(rt.Complex128))
	defer rt.ValueOf([]*rt.Tensor{detached, here, packed, wide}).Release()
	return &array{t.DType(), slices.Clone(t.Shape()), slices.Clone(bytesOf(packed)), rt.Must(rt.ToSlice[complex128](wide))}
}

func bytesOf(dense *rt.Tensor) []byte {
	return unsafe.Slice((*byte)(dense.Pointer()), dense.Len()*dense.DType().Size())
}

func (a *array) len() int {
	count := 1
	for _, size := range a.dims {
		count *= size
	}
	return count
}

func (a *array) bytesAt(i int) []byte { return a.raw[i*a.dtype.Size():][:a.dtype.Size()] }

// with returns a copy that has another value at one position.
func (a *array) with(i int, value complex128) *array {
	values := slices.Clone(a.values)
	values[i] = value
	return arrayOf(a.dtype, a.dims, values)
}

// tolerances are relative to a tensor's largest element, or to 1.
var tolerances = map[rt.DType]float64{
	rt.Float64: 1e-9, rt.Complex128: 1e-9, rt.Float32: 1e-4, rt.Complex64: 1e-4, rt.Float16: 1e-2, rt.BFloat16: 5e-2,
}

func isExact(dtype rt.DType) bool { return tolerances[dtype] == 0 }

func isFinite(z complex128) bool { return !cmplx.IsNaN(z) && !cmplx.IsInf(z) }

// firstDifference returns the position at which two arrays of one shape are not close, or -1.
func firstDifference(got, want *array) int {
	scale := 1.0
	for _, z := range want.values {
		if isFinite(z) {
			scale = max(scale, cmplx.Abs(z))
		}
	}
	tolerance := scale * max(tolerances[got.dtype], tolerances[want.dtype])
	for i, x := range got.values {
		y := want.values[i]
		same := x == y || cmplx.Abs(x-y) <= tolerance || math.IsNaN(real(x)+imag(x)) && math.IsNaN(real(y)+imag(y))
		if !same || got.dtype == want.dtype && isExact(got.dtype) && !bytes.Equal(got.bytesAt(i), want.bytesAt(i)) {
			return i
		}
	}
	return -1
}

// subscript spells a position as in "[1, 0]".
func (a *array) subscript(i int) string {
	if len(a.dims) == 0 {
		return ""
	}
	parts := make([]string, len(a.dims))
	for axis, size := range slices.Backward(a.dims) {
		parts[axis], i = strconv.Itoa(i%size), i/size
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (a *array) textAt(i int) string {
	bits := 32
	if a.dtype.Size() >= 8 && a.dtype != rt.Complex64 || isExact(a.dtype) {
		bits = 64
	}
	if z := a.values[i]; imag(z) != 0 {
		return strconv.FormatComplex(z, 'g', -1, 2*bits)
	}
	return strconv.FormatFloat(real(a.values[i]), 'g', -1, bits)
}

func (a *array) describe() string { return fmt.Sprintf("%v %s", a.dtype, shape.Format(a.dims)) }

func (a *array) String() string {
	const mostShown = 24
	var shown []string
	for i := range min(len(a.values), mostShown) {
		shown = append(shown, a.textAt(i))
	}
	if len(a.values) > mostShown {
		shown = append(shown, "...")
	}
	return a.describe() + " [" + strings.Join(shown, ", ") + "]"
}
