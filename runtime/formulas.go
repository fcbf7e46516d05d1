package runtime

import (
	"slices"

	"github.com/goopgen/go-opgen/runtime/formula"
	"github.com/goopgen/go-opgen/runtime/shape"
)

// A Grad is one formula of an [Op]: the gradient of one arg, or of several at once.
type Grad struct {
	For     []string // an empty name passes a result over
	Formula *formula.Expr
}

// A use is how much of a value a gradient needs kept.
type use uint8

const (
	unused     use = iota
	layoutUsed     // only its tensors' shapes and types
	dataUsed
)

// A gradPlan is a formula, ready to run.
type gradPlan struct {
	targets []int
	uses    []use // by arg, then by result
	eval    evalFunc
}

// An evalFunc panics with any error, which ends the backward pass.
type evalFunc func(*Backward) Value

type formulaLinker struct {
	op     *Op
	uses   []use
	shapes *[]*shape.Expr // the rules to compile, those of the op's results first
}

// linkFormulas returns each arg's formula, or nil.
func (op *Op) linkFormulas(shapes *[]*shape.Expr) []*gradPlan {
	plans := make([]*gradPlan, len(op.Args))
	for _, grad := range op.Grads {
		l := formulaLinker{op, make([]use, len(op.Args)+len(op.Returns)), shapes}
		plan := &gradPlan{uses: l.uses, eval: l.link(grad.Formula, dataUsed)}
		for _, name := range grad.For {
			if plan.targets = append(plan.targets, op.ArgIndex(name)); name != "" {
				plans[op.ArgIndex(name)] = plan
			}
		}
	}
	return plans
}

// runFormulas is the gradient function of an op whose spec has formulas.
func runFormulas(b *Backward) error {
	op := b.node.op
	for _, input := range b.node.inputs {
		if b.grads[input.arg].typ != 0 || !b.pass.wants(input.variable) {
			continue
		}
		plan := op.plan.gradOf[input.arg]
		if plan == nil {
			return lackingGradient("its spec has no gradient for %s", op.Args[input.arg].Name)
		}
		result := plan.eval(b)
		for i, target := range plan.targets {
			if target < 0 {
				continue
			}
			if b.grads[target] = result; len(plan.targets) > 1 && !result.IsNone() {
				b.grads[target] = result.Index(i)
			}
		}
	}
	return nil
}

func (l *formulaLinker) resultIndex(name string) int {
	return slices.IndexFunc(l.op.Returns, func(r Return) bool { return r.Name == name })
}

// link returns the function that computes e, of which its user needs so much.
func (l *formulaLinker) link(e *formula.Expr, need use) evalFunc {
	if e == nil {
		return func(*Backward) Value { return Value{} }
	}
	switch e.Kind {
	case formula.ConstKind:
		v := constantValue(e.Const)
		return func(*Backward) Value { return v }
	case formula.ArgKind, formula.OutKind:
		i := l.op.ArgIndex(e.Name)
		if e.Kind == formula.OutKind {
			i = len(l.op.Args) + l.resultIndex(e.Name)
		}
		l.uses[i] = max(l.uses[i], need)
		return func(b *Backward) Value { return b.value(i) }
	case formula.GradKind:
		i := l.resultIndex(e.Name)
		return func(b *Backward) Value { return b.Dout(i) }
	case formula.NeedsKind:
		i := l.op.ArgIndex(e.Name)
		return func(b *Backward) Value { return ValueOf(b.Needs(i)) }
	case formula.SizeKind, formula.DimsKind:
		return l.linkShape(e)
	case formula.AttrKind:
		of, attribute := l.link(e.Args[0], layoutUsed), tensorAttributes[e.Name]
		if e.Name == "zeros" {
			return func(b *Backward) Value { return b.zerosLike(of(b)) }
		}
		return func(b *Backward) Value { return attribute(of(b).mustBe(TensorType).tensor()) }
	}

	args := make([]evalFunc, len(e.Args))
	for i, arg := range e.Args {
		args[i] = l.link(arg, dataUsed)
	}
	switch e.Kind {
	case formula.CallKind:
		return l.linkCall(e, args)
	case formula.BinaryKind:
		return func(b *Backward) Value { return binary(args[0](b), e.Name, args[1](b)) }
	case formula.IfKind:
		return func(b *Backward) Value {
			if As[bool](args[0](b)) {
				return args[1](b)
			}
			return args[2](b)
		}
	case formula.ItemKind:
		return func(b *Backward) Value {
			tuple, index := args[0](b), As[int](args[1](b))
			if index < 0 {
				index += tuple.Len()
			}
			return tuple.Index(index)
		}
	}
	return func(b *Backward) Value { return ValueOf(evalAll(b, args, make([]Value, 0, len(args)))) }
}

func evalAll(b *Backward, exprs []evalFunc, values []Value) []Value {
	for _, eval := range exprs {
		values = append(values, eval(b))
	}
	return values
}

// callee returns the op that a call in one of op's formulas names.
func (op *Op) callee(call *formula.Expr) (*Op, error) {
	if call.Library != "" {
		return FindOp(call.Library, call.Name)
	}
	return op.library.Op(call.Name)
}

func (l *formulaLinker) linkCall(e *formula.Expr, args []evalFunc) evalFunc {
	callee, err := l.op.callee(e)
	return func(b *Backward) Value {
		if err != nil {
			panic(err)
		}
		var space [6]Value
		result := Must(callee.CallValue(b.ctx, evalAll(b, args, space[:0])...))
		b.temps = result.appendTensors(b.temps)
		return result
	}
}

func (l *formulaLinker) linkShape(e *formula.Expr) evalFunc {
	for i := range l.op.Args {
		l.uses[i] = max(l.uses[i], layoutUsed)
	}
	index := len(*l.shapes)
	*l.shapes = append(*l.shapes, e.Shape)
	return func(b *Backward) Value {
		var scope shape.Scope
		rules := l.op.plan.shapes
		if err := rules.Match(&scope, &operands{args: b.node.values}); err != nil {
			panic(ErrValue.Errorf("%w", err))
		}
		dims, err := rules.Result(&scope, index)
		switch {
		case err != nil:
			panic(ErrValue.Errorf("%w", err))
		case e.Kind == formula.SizeKind:
			return ValueOf(dims[0])
		}
		return ValueOf(append([]int{}, dims...))
	}
}

// zerosLike takes tensors that were saved without their elements, and so without their device.
func (b *Backward) zerosLike(v Value) Value {
	return Must(v.MapTensors(func(t *Tensor) (*Tensor, error) {
		return b.temporary(Must(b.node.outputs[0].device.Zeros(t.dtype, t.Shape()...))), nil
	}))
}

var tensorAttributes = map[string]func(*Tensor) Value{
	"shape": func(t *Tensor) Value { return ValueOf(append([]int{}, t.Shape()...)) },
	"dtype": func(t *Tensor) Value { return ValueOf(t.dtype) },
	"rank":  func(t *Tensor) Value { return ValueOf(t.Rank()) },
	"size":  func(t *Tensor) Value { return ValueOf(t.length) },
}

func constantValue(x any) Value {
	switch x := x.(type) {
	case bool:
		return ValueOf(x)
	case int:
		return ValueOf(x)
	case float64:
		return ValueOf(x)
	case string:
		return ValueOf(x)
	case DType:
		return ValueOf(x)
	}
	return None
}

// binary follows Python: ints stay ints except in a division.
func binary(left Value, operator string, right Value) Value {
	if operator == "==" || operator == "!=" {
		return ValueOf(equalValues(left, right) == (operator == "=="))
	}
	a, b := left.mustBe(NumberType).scalar(), right.mustBe(NumberType).scalar()
	x := a.Float() / b.Float()
	switch operator {
	case "+":
		x = a.Float() + b.Float()
	case "-":
		x = a.Float() - b.Float()
	case "*":
		x = a.Float() * b.Float()
	}
	switch {
	case operator == "/" || a.typ == FloatType || b.typ == FloatType:
		return ValueOf(x)
	case max(x, -x, a.Float(), -a.Float(), b.Float(), -b.Float()) >= 1<<53:
		panic(ErrOverflow.Errorf("%v %s %v is too large for a formula", a, operator, b))
	}
	return ValueOf(int(x))
}

func equalValues(a, b Value) bool {
	if a.typ.isNumber() && b.typ.isNumber() {
		return a.scalar().Float() == b.scalar().Float()
	}
	return a.typ != TensorType && b.typ != TensorType && a.String() == b.String()
}
