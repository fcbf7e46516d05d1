// Package aclnn calls the operators of Huawei's CANN. Generated code uses it, and so can a kernel for Ascend:
//
//	aclnn.Run(call.Stream(), "aclnnSoftmax", aclnn.Tensor(x), aclnn.Int64(axis), aclnn.Output(out))
//
// No library says what its functions take, so the params must be those of the
// vendor's signature, in order. The package is free of cgo; runtime/ascend does the work.
package aclnn

import (
	"slices"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A CType is the type of a parameter.
type CType uint8

// The C types. The first eight are pointers, which are null for None.
const (
	TensorType CType = iota + 1
	OutputType       // a tensor that the operator writes
	TensorsType
	ScalarType
	IntsType
	FloatsType
	BoolsType
	StringType

	BoolType
	Int8Type
	Int32Type
	Int64Type
	FloatType
	DoubleType
	DTypeType
)

// A Param is a value, and the C type that it is passed as.
type Param struct {
	Type  CType
	Value rt.Value
	DType rt.DType // of a tensor that is given as a number
}

func param[T rt.Native](t CType, x T) Param { return Param{Type: t, Value: rt.ValueOf(x)} }

// Tensor is a const aclTensor*.
func Tensor[T *rt.Tensor | rt.Value](x T) Param { return param(TensorType, x) }

// Output is an aclTensor* that the operator writes.
func Output[T *rt.Tensor | rt.Value](x T) Param { return param(OutputType, x) }

// Filled is a const aclTensor* with one element.
func Filled[T int | float64 | bool | rt.Value](dtype rt.DType, x T) Param {
	return Param{TensorType, rt.ValueOf(x), dtype}
}

// Tensors is an aclTensorList*.
func Tensors[T []*rt.Tensor | rt.Value](x T) Param { return param(TensorsType, x) }

// Scalar is an aclScalar* of type bool, int64 or double.
func Scalar[T int | float64 | bool | rt.Scalar | rt.Value](x T) Param { return param(ScalarType, x) }

// Ints is an aclIntArray*.
func Ints[T []int | rt.Value](x T) Param { return param(IntsType, x) }

// Floats is an aclFloatArray*.
func Floats[T []float64 | rt.Value](x T) Param { return param(FloatsType, x) }

// Bools is an aclBoolArray*.
func Bools[T []bool | rt.Value](x T) Param { return param(BoolsType, x) }

// String is a const char*.
func String[T string | rt.Value](x T) Param { return param(StringType, x) }

// Bool is a bool.
func Bool[T bool | rt.Value](x T) Param { return param(BoolType, x) }

// Int8 is an int8_t.
func Int8[T int | bool | rt.Value](x T) Param { return param(Int8Type, x) }

// Int32 is an int or an int32_t.
func Int32[T int | bool | rt.Value](x T) Param { return param(Int32Type, x) }

// Int64 is an int64_t.
func Int64[T int | bool | rt.Value](x T) Param { return param(Int64Type, x) }

// Float is a float.
func Float[T float64 | int | bool | rt.Value](x T) Param { return param(FloatType, x) }

// Double is a double.
func Double[T float64 | int | bool | rt.Value](x T) Param { return param(DoubleType, x) }

// DType is an aclDataType. None is ACL_DT_UNDEFINED.
func DType[T rt.DType | rt.Value](x T) Param { return param(DTypeType, x) }

// Member returns the integer for a call's string arg, in any letter case.
// It panics if there is none, which fails the call.
func Member(c *rt.Call, arg int, integers map[string]int) rt.Value {
	name, given := c.Op().Args[arg].Name, c.Arg(arg)
	if given.IsNone() {
		return given
	}
	var known []string
	for member, n := range integers {
		if strings.EqualFold(member, rt.As[string](given)) {
			return rt.ValueOf(n)
		}
		known = append(known, member)
	}
	if known == nil {
		panic(rt.ErrNoKernel.Errorf("aclnn takes %s as an integer, but the spec gives none: state the call, with int64(%s, first=0, second=1)", name, name))
	}
	slices.Sort(known)
	panic(rt.ErrValue.Errorf("on ascend, %s must be one of %v, not %v", name, known, given))
}

// A Runner is a processor that has the operators.
type Runner interface {
	RunAclnn(s *rt.Stream, symbol string, params []Param) error
}

// Run queues an operator. The params are those of its GetWorkspaceSize function, less the last two.
func Run(s *rt.Stream, symbol string, params ...Param) error {
	if s != nil {
		if runner, ok := s.Processor().(Runner); ok {
			return s.Within(func() error { return runner.RunAclnn(s, symbol, params) })
		}
	}
	return rt.ErrValue.Errorf("%s runs only on a stream of an Ascend device", symbol)
}
