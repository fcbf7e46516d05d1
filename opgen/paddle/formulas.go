package paddle

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

func valueOfArg(arg *opgen.Arg) *opgen.Formula {
	return &opgen.Formula{Form: opgen.ArgValue, Type: arg.Type, Arg: arg}
}

func argValue(lowered *opgen.Op, p *Param) *opgen.Formula { return valueOfArg(argIn(lowered, p)) }

// constant returns nil if e is none of that type.
func constant(e *Expr, t Type) *opgen.Formula {
	value, _ := e.valueAs(t)
	if value == nil {
		return nil
	}
	return opgen.ConstantFormula(value)
}

// invocation returns an op's invoke as a call, with values for the op's params. It is nil
// if there is none, or if only C++ could make it, as for a function that is no op.
func (f *family) invocation(op *Op, valueOf func(*Param) *opgen.Formula) *opgen.Formula {
	if op.Invoke == nil {
		return nil
	}
	target := f.index[op.Invoke.Text]
	callee := f.lowered[target]
	if callee == nil || target.Forward != nil || target.Invoke != nil && op.Forward == nil || target.written() != nil ||
		len(callee.Returns) != len(op.Outputs) || len(op.Invoke.Args) > len(callee.Args) {
		return nil
	}
	call := &opgen.Formula{Form: opgen.OpCall, Op: callee, Pos: op.Invoke.Source.Pos, Args: make([]*opgen.Formula, len(callee.Args))}
	arg := func(e *Expr) *Param { return find(op.Args(), e.Text) }
	for i, e := range op.Invoke.Args {
		switch {
		case e.Form == NameForm && arg(e) != nil:
			call.Args[i] = valueOf(arg(e))
		case e.Form == MethodForm && e.Text == "dtype" && e.Args[0].Form == NameForm && arg(e.Args[0]) != nil && arg(e.Args[0]).Type == Tensor:
			call.Args[i] = attribute(valueOf(arg(e.Args[0])), "dtype")
		default:
			call.Args[i] = constant(e, target.Args()[i].Type)
		}
		if call.Args[i] == nil {
			return nil
		}
	}
	return call
}

func attribute(tensor *opgen.Formula, name string) *opgen.Formula {
	if tensor == nil {
		return nil
	}
	if tensor.Form == opgen.Attribute { // the zeros that stand in for it
		tensor = tensor.Args[0]
	}
	return &opgen.Formula{Form: opgen.Attribute, Name: name, Args: []*opgen.Formula{tensor}}
}

// differentiate gives an op the formula that its backward op stands for, and does the same for that one.
func (f *family) differentiate(op *Op, lowered *opgen.Op) {
	grad := op.Grad
	if grad == nil {
		return
	}
	valueOf := func(p *Param) *opgen.Formula { return grad.sourceValue(p, lowered) }
	call := f.invocation(grad, valueOf)
	if call == nil {
		if f.lowered[grad] == nil {
			f.lowered[grad] = f.declare(grad, grad.Name, nil, lowered)
			f.differentiate(grad, f.lowered[grad])
		}
		call = &opgen.Formula{Form: opgen.OpCall, Op: f.lowered[grad], Pos: grad.Pos}
		for _, p := range grad.Args() {
			call.Args = append(call.Args, valueOf(p))
		}
	}

	covered := &opgen.Grad{Source: grad.Ident, Formula: call}
	for _, output := range grad.Outputs {
		var arg *opgen.Arg // nil for an output that is only the kernel's scratch space
		if output.From.Role == InputGrad {
			arg = forwardArg(lowered, output.From)
		}
		covered.For = append(covered.For, arg)
	}
	if slices.ContainsFunc(covered.For, func(arg *opgen.Arg) bool { return arg != nil }) {
		lowered.Grads = append(lowered.Grads, covered)
	}
	// In Paddle, what the backward op does not mention has no gradient.
	if rest := slices.DeleteFunc(lowered.TensorArgs(), func(arg *opgen.Arg) bool { return slices.Contains(covered.For, arg) }); len(rest) > 0 {
		lowered.Grads = append(lowered.Grads, &opgen.Grad{For: rest, Source: opgen.Ident{Name: "None"}, Formula: opgen.ConstantFormula(opgen.None{})})
	}
	for _, result := range lowered.Returns {
		result.Constant = !slices.ContainsFunc(grad.Inputs, func(p *Param) bool { return p.From == Source{OutputGrad, result.Index} })
	}
}

// sourceValue returns what a forward op passes for a param of its backward op. Nil takes the default.
func (op *Op) sourceValue(p *Param, forward *opgen.Op) (value *opgen.Formula) {
	switch p.From.Role {
	case Input, Attr:
		value = valueOfArg(forwardArg(forward, p.From))
	case Output:
		value = &opgen.Formula{Form: opgen.ResultValue, Return: forward.Returns[p.From.Index]}
	case OutputGrad:
		return &opgen.Formula{Form: opgen.ResultGrad, Return: forward.Returns[p.From.Index]}
	default:
		if p.Default != nil {
			return constant(p.Default, p.Type)
		}
		return nil
	}
	if slices.Contains(op.NoNeedBuffer, p) {
		return attribute(value, "zeros")
	}
	return value
}
