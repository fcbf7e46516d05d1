package paddletarget

import (
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

var gradOp = name("grad_op")

// gradMaker wires a backward operator, or the one that it invokes, to its forward one.
func gradMaker(o *paddle.Operator) *cpp.Class {
	mode := name("T")
	base, body := of(registry("framework::SingleGradOpMaker"), mode), wireOwn
	if o.Invoked != nil {
		body = wireInvoked
	}
	return &cpp.Class{
		TypeParams: []string{mode.Name},
		Name:       className(o, "OpMaker"),
		Base:       base,
		Public:     []cpp.Decl{&cpp.Inherit{Base: base}},
		Protected: []cpp.Decl{&cpp.Func{
			Name: "Apply", Const: true, Override: true, Body: body(o),
			Type: cpp.FuncType{Params: []cpp.Param{{Type: of(registry("GradOpPtr"), mode), Name: gradOp.Name}}, Result: cpp.Void},
		}},
	}
}

func set(what, slot string, value cpp.Expr) cpp.Stmt {
	return do(arrow(gradOp, "Set"+what, cpp.Str(slot), value))
}

// roles has the methods that fetch a source, and that ask whether it is there.
var roles = map[paddle.Role]struct{ get, has string }{
	paddle.Input: {"Input", "HasInput"}, paddle.InputGrad: {"InputGrad", "HasInput"},
	paddle.Output: {"Output", "HasOutput"}, paddle.OutputGrad: {"OutputGrad", "HasOutput"},
}

func fetch(o *paddle.Operator, p *paddle.Param, args ...cpp.Expr) cpp.Expr {
	return arrow(cpp.This, roles[p.From.Role].get, append([]cpp.Expr{cpp.Str(o.Source(p).Key())}, args...)...)
}

func wireOwn(o *paddle.Operator) []cpp.Stmt {
	body := []cpp.Stmt{do(arrow(gradOp, "SetType", cpp.Str(o.Name)))}
	wire := func(side string, slot *paddle.Slot) {
		value := fetch(o, slot.Param)
		if slot.KeepEmpty && slot.From.Role == paddle.InputGrad {
			value = fetch(o, slot.Param, name("false"))
		}
		s := set(side, slot.Key(), value)
		if slot.Optional {
			s = when(arrow(cpp.This, roles[slot.From.Role].has, cpp.Str(o.Source(slot.Param).Key())), s)
		}
		body = append(body, s)
	}
	for _, input := range o.Inputs {
		wire("Input", input)
	}
	for _, output := range o.Outputs {
		wire("Output", output)
	}
	body = append(body, do(arrow(gradOp, "SetAttrMap", arrow(cpp.This, "Attrs"))))
	for _, attr := range o.Attrs {
		if attr.From.Role == paddle.Attr {
			body = append(body, passTensors(attr, attr)...)
		} else {
			body = append(body, set("Attr", attr.Alias, defaultOf(attr)))
		}
	}
	return body
}

// passTensors hands on the inputs that stand in for an attribute.
func passTensors(from, to *paddle.Attribute) (body []cpp.Stmt) {
	for _, slots := range [][2]string{{from.Tensor, to.Tensor}, {from.Tensors, to.Tensors}} {
		if source := cpp.Str(slots[0]); slots[0] != "" && slots[1] != "" {
			body = append(body, when(arrow(cpp.This, "HasInput", source), set("Input", slots[1], arrow(cpp.This, "Input", source))))
		}
	}
	return body
}

func wireInvoked(o *paddle.Operator) []cpp.Stmt {
	op, invoked, args := o.Op, o.Invoked, o.Op.Invoke.Args
	body := []cpp.Stmt{do(arrow(gradOp, "SetType", cpp.Str(invoked.Name)))}
	for i, input := range invoked.Inputs {
		body = append(body, set("Input", input.Key(), fetch(o, op.Arg(args[i]))))
	}
	for i, output := range invoked.Outputs {
		body = append(body, set("Output", output.Key(), fetch(o, op.Outputs[i])))
	}
	args = args[len(invoked.Inputs):]
	for i, attr := range invoked.Attrs[:min(len(args), len(invoked.Attrs))] {
		switch given := op.Arg(args[i]); {
		case given == nil:
			body = append(body, set("Attr", attr.Alias, attrValue(args[i], attr.Type, attr.Held)))
		case given.From.Role != paddle.Attr:
			body = append(body, set("Attr", attr.Alias, attrValue(given.Default, attr.Type, attr.Held)))
		default:
			source := o.Of.Attrs[given.From.Index]
			body = append(append(body, set("Attr", attr.Alias, arrow(cpp.This, "GetAttr", cpp.Str(source.Alias)))), passTensors(source, attr)...)
		}
	}
	return body
}
