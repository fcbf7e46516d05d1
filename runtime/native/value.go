package native

// #include "native.h"
import "C"

import (
	"math"
	"runtime/cgo"
	"strings"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A Value is the ABI's OpgenValue, in a form that other cgo packages can share.
type Value struct {
	Type   int32
	Member int32
	Size   int
	Bits   uint64
}

// The runtime's ints are the ABI's, so shapes cross without conversion.
var _ = [1]struct{}{}[unsafe.Sizeof(Value{})-C.sizeof_OpgenValue+unsafe.Sizeof(int(0))-C.sizeof_int64_t]

// Pointer returns the C memory that v points to.
func (v *Value) Pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&v.Bits)) }

func pointing[T any](t rt.Type, items []T) Value {
	return Value{Type: int32(t), Size: len(items), Bits: uint64(uintptr(unsafe.Pointer(unsafe.SliceData(items))))}
}

func copied[T any](a *Arena, t rt.Type, items []T) Value {
	return pointing(t, append(Alloc[T](a, len(items))[:0], items...))
}

func itemsOf[T any](v *Value) []T { return unsafe.Slice((*T)(v.Pointer()), v.Size) }

// Items returns those of a sequence that is not packed.
func (v *Value) Items() []Value { return itemsOf[Value](v) }

// Text returns a string without a copy.
func (v *Value) Text() string { return unsafe.String((*byte)(v.Pointer()), v.Size) }

// Encode copies v into the arena. The caller says how a tensor crosses.
func (a *Arena) Encode(v rt.Value, tensor func(*rt.Tensor) Value) Value {
	t := v.Type()
	switch t {
	case 0, rt.NoneType:
		return Value{Type: int32(rt.NoneType)}
	case rt.TensorType:
		return tensor(v.Tensor())
	case rt.BoolType, rt.IntType:
		return Value{Type: int32(t), Bits: uint64(rt.As[rt.Scalar](v).Int())}
	case rt.FloatType:
		return Value{Type: int32(t), Bits: math.Float64bits(rt.As[float64](v))}
	case rt.DTypeType:
		return Value{Type: int32(t), Bits: uint64(rt.As[rt.DType](v))}
	case rt.StringType:
		return copied(a, t, []byte(rt.As[string](v)))
	case rt.ObjectType:
		a.objects = append(a.objects, cgo.NewHandle(v.Object()))
		return Value{Type: int32(t), Bits: uint64(a.objects[len(a.objects)-1])}
	}
	switch t.Elem() {
	case rt.IntType:
		return copied(a, t, rt.As[[]int](v))
	case rt.FloatType:
		return copied(a, t, rt.As[[]float64](v))
	}
	items := Alloc[Value](a, v.Len())
	for i := range items {
		items[i] = a.Encode(v.Index(i), tensor)
	}
	return pointing(t, items)
}

// Decode copies v out of C memory. The caller says how a tensor crosses.
func (v *Value) Decode(tensor func(*Value) *rt.Tensor) rt.Value {
	t := rt.Type(v.Type)
	switch t {
	case 0:
		return rt.Value{}
	case rt.NoneType:
		return rt.None
	case rt.TensorType:
		return rt.ValueOf(tensor(v))
	case rt.BoolType:
		return rt.ValueOf(v.Bits != 0)
	case rt.IntType:
		return rt.ValueOf(int(v.Bits))
	case rt.FloatType:
		return rt.ValueOf(math.Float64frombits(v.Bits))
	case rt.DTypeType:
		return rt.ValueOf(rt.DType(v.Bits))
	case rt.StringType:
		return rt.ValueOf(strings.Clone(v.Text()))
	case rt.ObjectType:
		return rt.ObjectValue(cgo.Handle(v.Bits).Value())
	}

	var sequence rt.Value
	switch t.Elem() {
	case rt.IntType:
		sequence = rt.ValueOf(append([]int{}, itemsOf[int](v)...))
	case rt.FloatType:
		sequence = rt.ValueOf(append([]float64{}, itemsOf[float64](v)...))
	default:
		items := make([]rt.Value, v.Size)
		for i := range items {
			items[i] = v.Items()[i].Decode(tensor)
		}
		sequence = rt.ValueOf(items)
	}
	if t&rt.ListOf != 0 {
		return sequence.AsList()
	}
	return sequence
}
