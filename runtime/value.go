package runtime

import (
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// A Value is an op's arg or result, of any [Type]. Making one does not
// allocate. The zero Value is an arg that was left out.
type Value struct {
	typ  Type
	bits uint64 // a number or dtype, or the length of a string or sequence
	ptr  unsafe.Pointer
}

// None is the value of an optional arg that is absent.
var None = Value{typ: NoneType}

// Native is the set of Go types that convert to and from a [Value]. Slices are
// tuples. A nil pointer, or a zero DType or Scalar, is an arg left out.
type Native interface {
	*Tensor | bool | int | float64 | string | DType | Scalar | Value | *Handle |
		*bool | *int | *float64 | *string |
		[]*Tensor | []bool | []int | []float64 | []string | []Scalar | []Value
}

// ValueOf returns x as a Value. It shares a slice with the caller.
func ValueOf[T Native](x T) Value {
	switch p := any(&x).(type) { // x itself would be boxed on the heap
	case **Tensor:
		if *p != nil {
			return (*p).Value()
		}
	case *bool:
		if *p {
			return Value{typ: BoolType, bits: 1}
		}
		return Value{typ: BoolType}
	case *int:
		return Value{typ: IntType, bits: uint64(*p)}
	case *float64:
		return Value{typ: FloatType, bits: math.Float64bits(*p)}
	case *string:
		return Value{StringType, uint64(len(*p)), unsafe.Pointer(unsafe.StringData(*p))}
	case *DType:
		if *p != 0 {
			return Value{typ: DTypeType, bits: uint64(*p)}
		}
	case *Scalar:
		return p.value()
	case *Value:
		return *p
	case **Handle:
		return ObjectValue(*p)
	case **bool:
		return valueAt(*p)
	case **int:
		return valueAt(*p)
	case **float64:
		return valueAt(*p)
	case **string:
		return valueAt(*p)
	case *[]*Tensor:
		return tuple(TensorType, *p)
	case *[]bool:
		return tuple(BoolType, *p)
	case *[]int:
		return tuple(IntType, *p)
	case *[]float64:
		return tuple(FloatType, *p)
	case *[]string:
		return tuple(StringType, *p)
	case *[]Scalar:
		return tuple(NumberType, *p)
	case *[]Value:
		return tuple(AnyType, *p)
	}
	return Value{}
}

// EnumValue returns a member of a generated enum as a Value. The empty member
// is an arg left out.
func EnumValue[T ~string](member T) Value {
	if member == "" {
		return Value{}
	}
	return ValueOf(string(member))
}

// ObjectValue returns a value of [ObjectType].
func ObjectValue(object any) Value { return Value{typ: ObjectType, ptr: unsafe.Pointer(&object)} }

// Object returns what [ObjectValue] was given, or nil if v is something else.
func (v Value) Object() any {
	if v.typ != ObjectType {
		return nil
	}
	return *(*any)(v.ptr)
}

// Value is [ValueOf] for a tensor that is not nil, and costs less.
func (t *Tensor) Value() Value { return Value{typ: TensorType, ptr: unsafe.Pointer(t)} }

func valueAt[T bool | int | float64 | string](p *T) Value {
	if p == nil {
		return Value{}
	}
	return ValueOf(*p)
}

func tuple[T any](elem Type, items []T) Value {
	return Value{TupleOf | elem, uint64(len(items)), unsafe.Pointer(unsafe.SliceData(items))}
}

// As returns v as a T, or the zero T if v is None or was left out. It panics
// if v is of another type.
func As[T Native](v Value) (x T) {
	v.assignTo(&x)
	return x
}

// assignTo stores v through a pointer to a zero [Native].
func (v Value) assignTo(pointer any) {
	if _, wantsValue := pointer.(*Value); v.IsNone() && !wantsValue {
		return
	}
	switch p := pointer.(type) {
	case **Tensor:
		*p = v.mustBe(TensorType).tensor()
	case *bool:
		*p = v.mustBe(BoolType).bits != 0
	case *int:
		*p = int(v.mustBe(IntType).bits)
	case *float64:
		*p = math.Float64frombits(v.mustBe(FloatType).bits)
	case *string:
		*p = unsafe.String((*byte)(v.mustBe(StringType).ptr), v.bits)
	case *DType:
		*p = DType(v.mustBe(DTypeType).bits)
	case *Scalar:
		*p = v.mustBe(NumberType).scalar()
	case *Value:
		*p = v
	case **Handle:
		*p = v.mustBe(ObjectType).Object().(*Handle)
	case **bool:
		*p = new(As[bool](v))
	case **int:
		*p = new(As[int](v))
	case **float64:
		*p = new(As[float64](v))
	case **string:
		*p = new(As[string](v))
	case *[]*Tensor:
		*p = itemsAs[*Tensor](v, TensorType)
	case *[]bool:
		*p = itemsAs[bool](v, BoolType)
	case *[]int:
		*p = itemsAs[int](v, IntType)
	case *[]float64:
		*p = itemsAs[float64](v, FloatType)
	case *[]string:
		*p = itemsAs[string](v, StringType)
	case *[]Scalar:
		*p = itemsAs[Scalar](v, NumberType)
	case *[]Value:
		*p = itemsAs[Value](v, AnyType)
	}
}

// itemsAs returns the items of a sequence, sharing them if they are packed as T.
func itemsAs[T Native](v Value, elem Type) []T {
	if !v.typ.IsSequence() {
		v.mustBe(TupleOf | elem)
	}
	if v.typ.Elem() == elem && v.ptr != nil {
		return items[T](v)
	}
	converted := make([]T, v.Len())
	for i := range converted {
		converted[i] = As[T](v.Index(i))
	}
	return converted
}

func items[T any](v Value) []T  { return unsafe.Slice((*T)(v.ptr), v.bits) }
func (v Value) tensor() *Tensor { return (*Tensor)(v.ptr) }
func (v Value) scalar() Scalar  { return Scalar{v.typ, v.bits} }

func (v Value) mustBe(t Type) Value {
	if v.typ != t && !t.admits(v) {
		panic(ErrType.Errorf("%s was read as %v", v.describe(), t))
	}
	return v
}

// Type returns v's type, which is never [NumberType] or [AnyType] alone.
func (v Value) Type() Type { return v.typ }

// Tensor returns the tensor that v is, or nil if it is something else.
func (v Value) Tensor() *Tensor {
	if v.typ != TensorType {
		return nil
	}
	return v.tensor()
}

// IsNone reports whether v is [None] or was left out.
func (v Value) IsNone() bool { return v.typ <= NoneType }

// AsList returns a sequence as a list. Only Python tells lists from tuples.
func (v Value) AsList() Value { return v.in(ListOf) }

func (v Value) in(container Type) Value {
	if v.typ.IsSequence() {
		v.typ = container | v.typ.Elem()
	}
	return v
}

// Len returns the number of items in a sequence, and zero for any other value.
func (v Value) Len() int {
	if !v.typ.IsSequence() {
		return 0
	}
	return int(v.bits)
}

// Index returns an item of a sequence. It panics unless 0 <= i < v.Len().
func (v Value) Index(i int) Value {
	if uint(i) >= uint(v.Len()) {
		panic(ErrIndex.Errorf("%s has no item %d", v.describe(), i))
	}
	switch v.typ.Elem() {
	case TensorType:
		return ValueOf(items[*Tensor](v)[i])
	case BoolType:
		return ValueOf(items[bool](v)[i])
	case IntType:
		return ValueOf(items[int](v)[i])
	case FloatType:
		return ValueOf(items[float64](v)[i])
	case StringType:
		return ValueOf(items[string](v)[i])
	case NumberType:
		return items[Scalar](v)[i].value()
	}
	return items[Value](v)[i]
}

// String spells v much as Python does.
func (v Value) String() string {
	switch v.typ {
	case 0, NoneType:
		return "None"
	case BoolType:
		return [...]string{"False", "True"}[v.bits]
	case IntType:
		return strconv.Itoa(As[int](v))
	case FloatType:
		return strconv.FormatFloat(As[float64](v), 'g', -1, 64)
	case StringType:
		return strconv.Quote(As[string](v))
	case DTypeType:
		return As[DType](v).String()
	case TensorType:
		return v.tensor().Describe()
	case ObjectType:
		return v.describe()
	}
	parts := make([]string, v.Len())
	for i := range parts {
		parts[i] = v.Index(i).String()
	}
	if v.typ&ListOf != 0 {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// describe names v's type for an error message, with the types of mixed items.
func (v Value) describe() string {
	if named, ok := v.Object().(interface{ TypeName() string }); ok {
		return named.TypeName()
	}
	if v.typ.Elem() != AnyType {
		return v.typ.String()
	}
	var names []string
	seen := map[Type]bool{}
	for _, item := range items[Value](v) {
		if !seen[item.typ] {
			seen[item.typ] = true
			names = append(names, item.describe())
		}
	}
	container, _, _ := strings.Cut(v.typ.String(), "[")
	return container + "[" + strings.Join(names, " | ") + "]"
}
