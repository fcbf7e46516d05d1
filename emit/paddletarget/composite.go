package paddletarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// compositeMaker calls the function that builds a gradient out of primitive ops.
func compositeMaker(o *paddle.Operator) *cpp.Class {
	base := descMaker("prim::CompositeGradOpMakerBase")
	return &cpp.Class{Name: className(o, "CompositeOpMaker"), Base: base, Public: []cpp.Decl{
		&cpp.Inherit{Base: base},
		&cpp.Func{Name: "Apply", Override: true, Type: cpp.FuncType{Result: cpp.Void}, Body: applyComposite(o)},
	}}
}

// locals gives out names that differ from each other and from C++'s own.
type locals map[string]bool

func (l locals) name(wanted string) cpp.Name {
	for l[wanted] || cpp.IsReserved(wanted) {
		wanted += "_"
	}
	l[wanted] = true
	return name(wanted)
}

func applyComposite(o *paddle.Operator) []cpp.Stmt {
	op, taken, variables := o.Op, locals{}, map[*paddle.Param]cpp.Name{}
	var before, after []cpp.Stmt
	for _, attr := range o.Attrs {
		before = append(before, refuseTensors(o, attr)...)
	}
	for _, p := range op.Args() {
		if slices.ContainsFunc(op.Composite.Args, func(arg *paddle.Expr) bool { return op.Arg(arg) == p }) {
			variables[p] = taken.name(p.Name)
			before = append(before, local(variables[p], compositeArg(o, p)))
		}
	}
	for _, p := range op.Outputs {
		pointer, tensor, slot := taken.name(p.Name), taken.name(p.Name+"_tensor"), taken.name(p.Name+"_name")
		before = append(before, local(tensor, arrow(cpp.This, "Get"+arity(p)+"InputGrad", cpp.Str(o.Source(p).Key()))))
		before = append(append(before, pointTo(p, tensor, pointer, taken)...), local(slot, arrow(cpp.This, "GetOutputName", tensor)))
		variables[p], after = pointer, append(after, do(arrow(cpp.This, "RecoverOutputName", tensor, slot)))
	}

	function := &cpp.TemplateCall{Func: composites("prim::" + op.Composite.Text), TypeArgs: []cpp.Type{descTensor("prim::DescTensor")}}
	for _, arg := range op.Composite.Args {
		if p := op.Arg(arg); p != nil {
			function.Args = append(function.Args, variables[p])
		} else {
			function.Args = append(function.Args, expr(arg))
		}
	}
	return slices.Concat(before, []cpp.Stmt{do(function)}, after)
}

func arity(p *paddle.Param) string {
	if p.Type == paddle.Tensors {
		return "Multi"
	}
	return "Single"
}

var compositeSources = map[paddle.Role]string{paddle.Input: "ForwardInput", paddle.Output: "ForwardOutput", paddle.OutputGrad: "OutputGrad"}

func compositeArg(o *paddle.Operator, p *paddle.Param) cpp.Expr {
	switch {
	case p.From.Role == paddle.Attr:
		return readAttr(cpp.This, attrType(o.Attrs[p.Index].Held), o.Of.Attrs[p.From.Index].Alias)
	case !p.Type.IsTensor():
		return defaultOf(o.Attrs[p.Index])
	case p.Optional:
		return arrow(cpp.This, "GetOptional"+arity(p)+compositeSources[p.From.Role], cpp.Str(o.Source(p).Key()))
	}
	return arrow(cpp.This, "Get"+arity(p)+compositeSources[p.From.Role], cpp.Str(o.Source(p).Key()))
}

// pointTo declares what the function writes an output through: null where no gradient is wanted.
func pointTo(output *paddle.Param, tensor, pointer cpp.Name, taken locals) []cpp.Stmt {
	if output.Type == paddle.Tensor {
		return []cpp.Stmt{local(pointer, arrow(cpp.This, "GetOutputPtr", &cpp.Unary{Op: cpp.AddressOf, Of: tensor}))}
	}
	item := taken.name("item")
	return []cpp.Stmt{
		&cpp.Var{Type: of(stdVector, cpp.Pointer{To: descMaker("paddle::Tensor")}), Name: pointer},
		&cpp.For{Item: item.Name, Range: tensor, Body: []cpp.Stmt{do(dot(pointer, "push_back", &cpp.Unary{Op: cpp.AddressOf, Of: item}))}},
		assign(pointer, arrow(cpp.This, "GetOutputPtr", pointer)),
	}
}

// refuseTensors throws if a tensor stands in for an attribute, which a composite function takes as a constant.
func refuseTensors(o *paddle.Operator, attr *paddle.Attribute) (body []cpp.Stmt) {
	for _, input := range tensorInputs(attr) {
		method := "GetOptionalSingleForwardInput"
		if input == attr.Tensors {
			method = "GetOptionalMultiForwardInput"
		}
		message := cpp.Str("The composite " + o.Name + " cannot take " + attr.Alias + " from a tensor.")
		if throw := call(registry("PADDLE_THROW"), call(registry("common::errors::Unimplemented"), message)); attr.Declared {
			body = append(body, when(arrow(cpp.This, method, cpp.Str(input)), do(throw)))
		}
	}
	return body
}
