package main

import (
	"context"
	"reflect"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"

	"ms_ops"
)

// callTyped calls an op's generated function. It passes options only if one is given.
func callTyped(ctx context.Context, op ms_ops.TypedOp, args []rt.Value) (any, error) {
	function := reflect.ValueOf(op.Function)
	signature, params := function.Type(), []reflect.Value{reflect.ValueOf(ctx)}
	var options []reflect.Value
	for i, arg := range args {
		switch name := strings.ReplaceAll(op.Options[i], "_", ""); {
		case name == "":
			params = append(params, typed(arg, signature.In(len(params))))
		case !arg.IsNone():
			if options == nil {
				options = append(options, reflect.New(signature.In(signature.NumIn()-1).Elem()).Elem())
			}
			field := options[0].FieldByNameFunc(func(field string) bool { return strings.EqualFold(strings.TrimSuffix(field, "_"), name) })
			field.Set(typed(arg, field.Type()))
		}
	}
	results := function.Call(append(params, options...))
	err, _ := results[len(results)-1].Interface().(error)
	if len(results) == 2 {
		return results[0], err
	}
	return results[:len(results)-1], err
}

var converters = map[reflect.Type]func(rt.Value) any{}

func convertsTo[T rt.Native]() {
	converters[reflect.TypeFor[T]()] = func(v rt.Value) any { return rt.As[T](v) }
}

func init() {
	convertsTo[*rt.Tensor]()
	convertsTo[bool]()
	convertsTo[int]()
	convertsTo[float64]()
	convertsTo[string]()
	convertsTo[rt.DType]()
	convertsTo[rt.Scalar]()
	convertsTo[*bool]()
	convertsTo[*int]()
	convertsTo[*float64]()
	convertsTo[*string]()
	convertsTo[[]*rt.Tensor]()
	convertsTo[[]int]()
	convertsTo[[]float64]()
	convertsTo[[]rt.Scalar]()
	convertsTo[[]rt.Value]()
}

func typed(v rt.Value, to reflect.Type) reflect.Value { return reflect.ValueOf(converters[to](v)) }
