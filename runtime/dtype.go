package runtime

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// A DType is the type of a tensor's elements. The zero DType means "not set".
type DType uint8

// The element types. Their numbers are part of the C ABI.
const (
	Bool DType = iota + 1
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	BFloat16
	Float32
	Float64
	Complex64
	Complex128

	dtypeLimit
)

// A category orders element types for promotion.
type category uint8

const (
	boolCategory category = iota
	intCategory
	floatCategory
	complexCategory
)

var dtypes = [dtypeLimit]struct {
	name     string
	size     int
	category category
}{
	Bool:       {"bool", 1, boolCategory},
	Int8:       {"int8", 1, intCategory},
	Int16:      {"int16", 2, intCategory},
	Int32:      {"int32", 4, intCategory},
	Int64:      {"int64", 8, intCategory},
	Uint8:      {"uint8", 1, intCategory},
	Uint16:     {"uint16", 2, intCategory},
	Uint32:     {"uint32", 4, intCategory},
	Uint64:     {"uint64", 8, intCategory},
	Float16:    {"float16", 2, floatCategory},
	BFloat16:   {"bfloat16", 2, floatCategory},
	Float32:    {"float32", 4, floatCategory},
	Float64:    {"float64", 8, floatCategory},
	Complex64:  {"complex64", 8, complexCategory},
	Complex128: {"complex128", 16, complexCategory},
}

// Valid reports whether d is one of the element types.
func (d DType) Valid() bool { return d != 0 && d < dtypeLimit }

// Size returns the bytes in one element of a valid type.
func (d DType) Size() int { return dtypes[d].size }

func (d DType) category() category { return dtypes[d].category }
func (d DType) unsigned() bool     { return d >= Uint8 && d <= Uint64 }

// alignment returns the alignment of an element: a complex needs only its parts'.
func (d DType) alignment() uintptr {
	if d.category() == complexCategory {
		return uintptr(d.Size() / 2)
	}
	return uintptr(d.Size())
}

func (d DType) String() string {
	if !d.Valid() {
		return "DType(" + strconv.Itoa(int(d)) + ")"
	}
	return dtypes[d].name
}

func joinDTypes(list []DType, separator string) string {
	names := make([]string, len(list))
	for i, d := range list {
		names[i] = d.String()
	}
	return strings.Join(names, separator)
}

// F16 is an element of a [Float16] tensor.
type F16 = float16.Float16

// NewF16 returns the F16 nearest to x.
func NewF16(x float32) F16 { return float16.Fromfloat32(x) }

// BF16 is an element of a [BFloat16] tensor: the upper half of a float32.
type BF16 uint16

// NewBF16 returns the BF16 nearest to x, with ties to even.
func NewBF16(x float32) BF16 {
	bits := math.Float32bits(x)
	if math.IsNaN(float64(x)) {
		return BF16(bits>>16 | 0x40) // rounding could turn a NaN into an infinity
	}
	return BF16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Float32 returns b's exact value.
func (b BF16) Float32() float32 { return math.Float32frombits(uint32(b) << 16) }

// Integer is the set of integer element types.
type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// Float is the set of floating-point element types that Go can compute with.
type Float interface{ float32 | float64 }

// Element is the set of Go types that a tensor can hold.
type Element interface {
	bool | Integer | F16 | BF16 | Float | complex64 | complex128
}

// goTypes has a nil pointer to each element type's Go type.
var goTypes = [dtypeLimit]any{
	Bool: (*bool)(nil), Int8: (*int8)(nil), Int16: (*int16)(nil), Int32: (*int32)(nil), Int64: (*int64)(nil),
	Uint8: (*uint8)(nil), Uint16: (*uint16)(nil), Uint32: (*uint32)(nil), Uint64: (*uint64)(nil),
	Float16: (*F16)(nil), BFloat16: (*BF16)(nil), Float32: (*float32)(nil), Float64: (*float64)(nil),
	Complex64: (*complex64)(nil), Complex128: (*complex128)(nil),
}

func isElement[T Element](d DType) bool {
	_, ok := goTypes[d].(*T)
	return ok
}

// DTypeOf returns the element type that T stands for.
func DTypeOf[T Element]() DType {
	d := Complex128
	for !isElement[T](d) {
		d--
	}
	return d
}
