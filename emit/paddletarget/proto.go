package paddletarget

import (
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// protoMaker declares a forward operator's inputs, outputs and attributes.
func protoMaker(o *paddle.Operator) *cpp.Class {
	var body []cpp.Stmt
	for _, input := range o.Inputs {
		body = append(body, declareSlot("AddInput", input))
	}
	for _, output := range o.Outputs {
		body = append(body, declareSlot("AddOutput", output))
	}
	for _, attr := range o.Attrs {
		body = append(body, declareAttr(attr)...)
	}
	body = append(body, do(call(name("AddComment"), cpp.Str("The op "+o.Op.Name+"."))))
	return &cpp.Class{
		Name:   className(o, "OpMaker"),
		Base:   registry("framework::OpProtoAndCheckerMaker"),
		Public: []cpp.Decl{&cpp.Func{Name: "Make", Override: true, Type: cpp.FuncType{Result: cpp.Void}, Body: body}},
	}
}

func describe(p *paddle.Param) cpp.Expr { return cpp.Str(string(p.Type) + " " + p.Name) }

func flagged(declaration cpp.Expr, flag string, on bool) cpp.Expr {
	if on {
		return dot(declaration, flag)
	}
	return declaration
}

func declareSlot(method string, slot *paddle.Slot) cpp.Stmt {
	e := call(name(method), cpp.Str(slot.Alias), describe(slot.Param))
	e = flagged(e, "AsDuplicable", slot.Type == paddle.Tensors)
	e = flagged(e, "AsIntermediate", slot.Intermediate)
	e = flagged(e, "AsDispensable", slot.Optional)
	return do(flagged(e, "AsExtra", slot.Extra))
}

func declareAttr(attr *paddle.Attribute) (body []cpp.Stmt) {
	for _, input := range tensorInputs(attr) {
		e := call(name("AddInput"), cpp.Str(input), cpp.Str("Replaces "+attr.Alias+"."))
		body = append(body, do(dot(flagged(e, "AsDuplicable", input == attr.Tensors), "AsDispensable")))
	}
	var e cpp.Expr = &cpp.TemplateCall{Func: name("AddAttr"), TypeArgs: []cpp.Type{attrType(attr.Held)}, Args: []cpp.Expr{cpp.Str(attr.Alias), describe(attr.Param)}}
	if attr.Default != nil {
		e = dot(e, "SetDefault", defaultOf(attr))
	}
	return append(body, do(flagged(e, "SupportTensor", attr.InAttr)))
}

func defaultOf(attr *paddle.Attribute) cpp.Expr { return attrValue(attr.Default, attr.Type, attr.Held) }

// tensorInputs returns the inputs that may stand in for an attribute.
func tensorInputs(attr *paddle.Attribute) []string {
	sources := attr.Sources()
	return sources[:len(sources)-1]
}
