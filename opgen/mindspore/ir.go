package mindspore

import (
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

type object = map[string]any

// WriteJSON prints a sound library as JSON. docs/command.md lists the keys.
func WriteJSON(w io.Writer, lib *opgen.Library) error {
	ops, apis := object{}, object{}
	for _, op := range lib.Ops {
		if op.LeftOut {
			continue
		}
		ops[op.Name] = opJSON(op)
	}
	for _, api := range lib.APIs {
		apis[api.Name] = lists.Map(api.Overloads, func(o *opgen.Overload) any { return overloadJSON(api, o) })
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(object{"ops": ops, "apis": apis})
}

func itself[T any](x T) any { return x }

func orNull[T comparable](x, null T) any {
	if x == null {
		return nil
	}
	return x
}

func argName(arg *opgen.Arg) any {
	if arg == nil {
		return nil
	}
	return arg.Name
}

func opJSON(op *opgen.Op) object {
	labels := object{}
	for _, label := range op.Labels {
		labels[label.Name] = valueJSON(label.Value)
	}
	grads := lists.Map(op.Grads, func(g *opgen.Grad) any { return object{"for": lists.Map(g.For, argName), "formula": g.Source.Name} })
	return object{
		"grad":               grads,
		"non_differentiable": op.NonDifferentiable,
		"position":           op.Pos.String(),
		"doc":                op.Doc,
		"manual":             op.Manual,
		"class":              op.Class.Name,
		"class_disabled":     op.NoClass,
		"function":           orNull(op.Function.Name, ""),
		"deprecated":         op.Deprecated,
		"args":               lists.Map(op.Args, argJSON),
		"returns":            lists.Map(op.Returns, returnJSON),
		"dtype_groups": lists.Map(op.Groups, func(group []*opgen.Arg) any {
			return lists.Map(group, func(arg *opgen.Arg) any { return arg.Index })
		}),
		"key":            argName(op.Key),
		"elements":       op.Elements,
		"infer":          op.Infer,
		"view":           op.View,
		"graph_view":     op.GraphView,
		"bprop_expander": op.BpropExpander,
		"labels":         labels,
		"comm_op":        op.IsComm(),
		"dispatch":       dispatchJSON(op.Dispatch),
		"aclnn":          orNull(op.Aclnn, ""),
		"autograd_index": orNull(op.AutogradIndex, -1),
		"signature":      signature(&opgen.Overload{Op: op}, false),
	}
}

func argJSON(arg *opgen.Arg) any {
	o := object{
		"name":        arg.Name,
		"doc":         arg.Doc,
		"dtype":       arg.Source.Type,
		"has_default": arg.Default != nil,
		"prim_init":   arg.PrimInit,
		"type_cast":   lists.Map(arg.Source.Casts, itself),
		"arg_handler": orNull(arg.Source.Handler, ""),
		"rw":          orNull(arg.Access, ""),
		"values":      opgen.Names(arg.Values),
		"elements":    arg.Elements,
		"like":        argName(arg.Like),
		"shape":       exprJSON(arg.Shape),
		"bounds":      lists.Map(arg.Bounds, func(b opgen.Bound) any { return b.Source.Name }),
	}
	if arg.Default != nil {
		o["default"] = valueJSON(arg.Default)
	}
	return o
}

func returnJSON(r *opgen.Return) any {
	return object{
		"name":    r.Name,
		"doc":     r.Doc,
		"dtype":   r.Source.Type,
		"inplace": argName(r.InPlace),
		"element": orNull(r.Element, ""),
		"like":    argName(r.Like),
		"shape":   exprJSON(r.Shape),

		"optional":           r.Optional,
		"non_differentiable": r.Constant,
	}
}

func valueJSON(v opgen.Value) any {
	switch v := v.(type) {
	case opgen.None:
		return nil
	case *opgen.Sequence:
		return lists.Map(v.Items, valueJSON)
	case opgen.Float:
		if f := float64(v); math.IsInf(f, 0) || math.IsNaN(f) {
			return fmt.Sprint(f) // JSON has no such numbers
		}
	}
	return v
}

func exprJSON(e *opgen.Expr) any {
	if e == nil {
		return nil
	}
	switch e.Form {
	case opgen.ConstForm:
		return e.Int
	case opgen.DimForm:
		return object{"dim": e.Name}
	case opgen.BroadcastForm:
		return object{"broadcast": e.Name}
	case opgen.ExactForm:
		return object{"exact": e.Name}
	case opgen.ArgForm:
		return object{"arg": e.Arg.Name}
	case opgen.CallForm:
		return object{"call": e.Name, "args": lists.Map(e.Args, exprJSON)}
	}
	return lists.Map(e.Args, exprJSON)
}

func dispatchJSON(d *opgen.Dispatch) any {
	if d == nil {
		return nil
	}
	o := object{"enabled": d.Enabled}
	for _, device := range opgen.Devices {
		switch route := d.Routes[device]; {
		case route.Unsupported:
			o[device.String()] = "none"
		case route.Custom != "":
			o[device.String()] = route.Custom
		default:
			o[device.String()] = "default"
		}
	}
	return o
}

func overloadJSON(api *opgen.API, o *opgen.Overload) any {
	interfaces, devices := []string{}, object{}
	if o.AsFunction {
		interfaces = append(interfaces, "function")
	}
	if o.AsMethod {
		interfaces = append(interfaces, "tensor")
	}
	for _, device := range opgen.Devices {
		devices[device.String()] = map[bool]string{false: "pyboost", true: "py_method"}[o.UseFallback[device]]
	}
	var aliasOf any
	if api.AliasOf != nil {
		aliasOf = api.AliasOf.Name
	}
	return object{
		"op":         o.Op.Name,
		"interfaces": interfaces,
		"kwonly":     lists.Map(o.KeywordOnly, argName),
		"varargs":    argName(o.Variadic),
		"py_method":  orNull(o.Fallback, ""),
		"devices":    devices,
		"signatures": object{"function": signature(o, false), "tensor": signature(o, true)},
		"alias_of":   aliasOf,
	}
}
