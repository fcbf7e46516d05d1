package runtime

// A Type is the type of an op's arg or result, or of a [Value]: one of the
// element types below, alone or joined with [TupleOf] or [ListOf].
type Type uint8

// The types. Their numbers are part of the C ABI.
const (
	NoneType Type = iota + 1
	BoolType
	IntType
	FloatType
	StringType
	DTypeType
	TensorType
	NumberType // a bool, int or float
	AnyType
	ObjectType // a Go object, which other languages can only pass around

	TupleOf Type = 0x10
	ListOf  Type = 0x20

	sequenceMask = TupleOf | ListOf
)

var typeNames = [...]string{
	0: "nothing", NoneType: "None", BoolType: "bool", IntType: "int", FloatType: "float", StringType: "str",
	DTypeType: "dtype", TensorType: "tensor", NumberType: "number", AnyType: "any", ObjectType: "object",
}

// Elem returns the type of a sequence's items, or t itself if it is no sequence.
func (t Type) Elem() Type { return t &^ sequenceMask }

// IsSequence reports whether t is a tuple or a list.
func (t Type) IsSequence() bool { return t&sequenceMask != 0 }

func (t Type) isOneTensor() bool { return t == TensorType }
func (t Type) isNumber() bool    { return t == BoolType || t == IntType || t == FloatType }

// String spells t as specs do, as in "tuple[int]".
func (t Type) String() string {
	switch {
	case t&TupleOf != 0:
		return "tuple[" + typeNames[t.Elem()] + "]"
	case t&ListOf != 0:
		return "list[" + typeNames[t.Elem()] + "]"
	}
	return typeNames[t]
}

// admits reports whether v is of type t as it stands, with no cast.
func (t Type) admits(v Value) bool {
	switch {
	case t == v.typ || t == AnyType:
		return true
	case t == NumberType:
		return v.typ.isNumber()
	case !t.IsSequence() || t&sequenceMask != v.typ&sequenceMask:
		return false
	}
	for i := range v.Len() {
		if !t.Elem().admits(v.Index(i)) {
			return false
		}
	}
	return true
}
