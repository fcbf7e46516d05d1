package paddletarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

var (
	kernelKey = registry("phi::KernelKey")
	varType   = registry("framework::proto::VarType::Type")
)

// expectedKernelType picks the operator's kernel. It is nil where Paddle's default does.
func expectedKernelType(o *paddle.Operator) *cpp.Func {
	body := chooseKernelKey(o)
	if body == nil {
		return nil
	}
	return &cpp.Func{
		Name: "GetExpectedKernelType", Const: true, Override: true, Body: body,
		Type: cpp.FuncType{Params: []cpp.Param{{Type: constRef(registry("framework::ExecutionContext")), Name: ctx.Name}}, Result: kernelKey},
	}
}

func chooseKernelKey(o *paddle.Operator) []cpp.Stmt {
	if o.KernelKeyFunc != "" {
		return []cpp.Stmt{&cpp.Return{Value: call(keyFuncs(o.KernelKeyFunc), ctx, cpp.This)}}
	}
	dataType, result := name("data_type"), name("key")
	body, initial := chooseDataType(o, dataType), call(kernelKey, dataType, dot(ctx, "GetPlace"))
	backend := chooseBackend(o, result)
	switch {
	case body == nil && backend == nil:
		return nil
	case backend == nil:
		return append(body, &cpp.Return{Value: initial})
	case body == nil:
		initial = call(name("OperatorWithKernel::GetExpectedKernelType"), ctx)
	}
	return slices.Concat(body, []cpp.Stmt{local(result, initial)}, backend, []cpp.Stmt{&cpp.Return{Value: result}})
}

func chooseDataType(o *paddle.Operator, dataType cpp.Name) (body []cpp.Stmt) {
	choice := o.Op.Kernel.DataType
	if choice == nil && o.Of == nil && len(o.ComplexPromote) == 2 {
		return []cpp.Stmt{local(dataType, call(name("IndicateOrPromoteVarDataTypes"), ctx, cpp.Str(o.ComplexPromote[0]), cpp.Str(o.ComplexPromote[1])))}
	}
	unset := &cpp.Binary{Left: dataType, Op: cpp.Equal, Right: cast(varType, cpp.Int(-1))}
	for i := 0; choice != nil && i < len(choice.Candidates); i++ {
		if value := dataTypeOf(o, choice.Candidates[i]); i == 0 {
			body = append(body, local(dataType, value))
		} else {
			body = append(body, when(unset, assign(dataType, value)))
		}
	}
	return body
}

func dataTypeOf(o *paddle.Operator, c paddle.Candidate) (e cpp.Expr) {
	switch {
	case c.Arg == nil:
		member, _ := (&paddle.Expr{Form: paddle.NameForm, Text: c.Name}).Member(paddle.DataType)
		e = protoType(member)
	case c.Arg.Type.IsTensor():
		e = call(name("IndicateVarDataType"), ctx, key(o, c.Arg))
	default:
		e = cast(varType, readAttr(ctx, intType, o.Attrs[c.Arg.Index].Alias))
	}
	if c.Complex {
		return call(registry("framework::ToComplexType"), e)
	}
	return e
}

func readAttr(from cpp.Expr, t cpp.Type, attr string) cpp.Expr {
	return &cpp.MethodCall{Of: from, Arrow: from == cpp.This, Name: "Attr", TypeArgs: []cpp.Type{t}, Args: []cpp.Expr{cpp.Str(attr)}}
}

// chooseBackend passes over an attribute among the candidates: in a static graph, the executor places an op.
func chooseBackend(o *paddle.Operator, result cpp.Name) (body []cpp.Stmt) {
	kernel := o.Op.Kernel
	for i := 0; kernel.Backend != nil && i < len(kernel.Backend.Candidates) && body == nil; i++ {
		if input := kernel.Backend.Candidates[i].Arg; input.Type.IsTensor() {
			tensor := &cpp.MethodCall{Of: ctx, Name: "Input", TypeArgs: []cpp.Type{registry("phi::DenseTensor")}, Args: []cpp.Expr{key(o, input)}}
			body = append(body, do(dot(result, "set_backend", call(registry("phi::TransToPhiBackend"), arrow(tensor, "place")))))
		}
	}
	for _, attr := range o.Attrs {
		if attr.Name == kernel.ForceBackend.Name {
			body = append(body, when(readAttr(ctx, cpp.Bool, attr.Alias), do(dot(result, "set_backend", name("phi::Backend::CPU")))))
		}
	}
	return body
}

// kernelTypeForVar says what an input is moved or cast to. It is nil where Paddle's default does.
func kernelTypeForVar(o *paddle.Operator) *cpp.Func {
	slot, tensor, expected := name("slot"), name("tensor"), name("expected")
	keyOf := func(backend cpp.Expr, layout, dtype cpp.Name) cpp.Stmt {
		return &cpp.Return{Value: call(kernelKey, backend, dot(layout, "layout"), dot(dtype, "dtype"))}
	}
	place := dot(tensor, "place")
	var body []cpp.Stmt
	forInputs := func(inputs []*paddle.Param, then cpp.Stmt) {
		var listed cpp.Expr
		for _, input := range inputs {
			listed = join(listed, cpp.Or, &cpp.Binary{Left: slot, Op: cpp.Equal, Right: key(o, input)})
		}
		if listed != nil {
			body = append(body, when(listed, then))
		}
	}
	if transform := o.Op.Transform; transform != nil {
		forInputs(transform.Skip, keyOf(name("phi::Backend::ALL_BACKEND"), expected, expected))
		forInputs(transform.KeepDType, keyOf(place, tensor, tensor))
	}
	if body == nil && len(o.ComplexPromote) > 0 {
		body, slot = []cpp.Stmt{when(call(registry("framework::IsComplexType"), dot(expected, "dtype")), keyOf(place, tensor, tensor))}, cpp.Name{}
	}
	if body == nil {
		return nil
	}
	return &cpp.Func{
		Name: "GetKernelTypeForVar", Const: true, Override: true,
		Type: cpp.FuncType{Result: kernelKey, Params: []cpp.Param{
			{Type: constRef(stdString), Name: slot.Name},
			{Type: constRef(registry("phi::DenseTensor")), Name: tensor.Name},
			{Type: constRef(kernelKey), Name: expected.Name},
		}},
		Body: append(body, keyOf(place, tensor, expected)),
	}
}
