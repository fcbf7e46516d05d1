package ms_ops

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// Spell writes an arg or a result as every_op/values.py does.
func Spell(x any) string {
	v := reflect.ValueOf(x)
	if x == nil || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice) && v.IsNil() || x == rt.DType(0) || x == (rt.Scalar{}) {
		return "None"
	}
	switch x := x.(type) {
	case reflect.Value:
		return Spell(x.Interface())
	case rt.Value:
		return Spell(unwrap(x))
	case rt.Scalar:
		return Spell(rt.ValueOf(x))
	case *rt.Tensor:
		elements := rt.Must(rt.ToSlice[float64](rt.Must(x.Cast(rt.Float64))))
		return fmt.Sprintf("%v%v@%v%.6g", x.DType(), x.Shape(), x.Device(), elements)
	case *rt.Handle:
		if err := x.Wait(context.Background()); err != nil {
			return err.Error()
		}
		return "handle"
	case bool:
		return map[bool]string{false: "False", true: "True"}[x]
	case float64:
		return fmt.Sprintf("%.7gf", x)
	case string:
		return fmt.Sprintf("%q", x)
	case int, rt.DType:
		return fmt.Sprint(x)
	}
	if v.Kind() == reflect.Pointer {
		return Spell(v.Elem())
	}
	items := make([]string, v.Len())
	for i := range items {
		items[i] = Spell(v.Index(i))
	}
	return "(" + strings.Join(items, ", ") + ")"
}

func unwrap(v rt.Value) any {
	if v.Type().IsSequence() {
		return append([]rt.Value{}, rt.As[[]rt.Value](v)...)
	}
	switch v.Type() {
	case rt.TensorType:
		return v.Tensor()
	case rt.BoolType:
		return rt.As[bool](v)
	case rt.IntType:
		return rt.As[int](v)
	case rt.FloatType:
		return rt.As[float64](v)
	case rt.StringType:
		return rt.As[string](v)
	case rt.DTypeType:
		return rt.As[rt.DType](v)
	}
	return v.Object()
}
