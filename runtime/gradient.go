package runtime

import (
	"reflect"
)

// A gradientFunc computes the gradients of an op's args.
type gradientFunc struct {
	run func(*Backward) error
	own bool // it is the runtime's: made of recorded steps, with results that the step already owns
}

var formulaGradient *gradientFunc

func init() { formulaGradient = &gradientFunc{runFormulas, true} } // in a declaration, it would be a cycle

// gradientFunc returns the latest override, or else the registered function, or
// else the spec's formulas, or else nil.
func (op *Op) gradientFunc() *gradientFunc {
	switch table := op.kernels.Load(); {
	case table != nil && len(table.gradientOverrides) > 0:
		return table.gradientOverrides[len(table.gradientOverrides)-1]
	case table != nil && table.gradient != nil:
		return table.gradient
	case op.Grads != nil:
		return formulaGradient
	}
	return nil
}

// HasGradient reports whether the op has formulas or a gradient function, or is a view and needs neither.
func (op *Op) HasGradient() bool {
	return !op.NonDifferentiable && (op.View || op.gradientFunc() != nil)
}

// RegisterGradient gives the op a gradient function, which replaces any formulas
// in its spec. Generated packages have a typed form.
func (op *Op) RegisterGradient(run func(*Backward) error) {
	op.update(func(table *kernelTable) error {
		switch {
		case op.NonDifferentiable:
			return ErrKernel.Errorf("a gradient is registered, but the spec says non-differentiable")
		case table.gradient != nil:
			return ErrKernel.Errorf("two gradients are registered")
		}
		table.gradient = &gradientFunc{run: run}
		return nil
	})
}

// OverrideGradient puts a gradient function before all others, until it is removed.
func (op *Op) OverrideGradient(run func(*Backward) error) (remove func(), err error) {
	if op.NonDifferentiable {
		return nil, ErrValue.Errorf("%s is non-differentiable", op.Name)
	}
	return override(op, func(t *kernelTable) *[]*gradientFunc { return &t.gradientOverrides }, &gradientFunc{run: run}), nil
}

// RegisterTypedGradient is [Op.RegisterGradient] for a function of a generated
// type. That takes the [Backward], the args, the results and the gradients of
// the tensor results, and returns a gradient for each tensor arg, and an error.
//
// Reflection costs little beside a gradient, and spares each op an adapter.
func (op *Op) RegisterTypedGradient(function any) {
	f := reflect.ValueOf(function)
	op.RegisterGradient(func(b *Backward) error {
		in := []reflect.Value{reflect.ValueOf(b)}
		for _, v := range b.Operands() {
			in = append(in, reflected(v, f.Type().In(len(in))))
		}
		out := f.Call(in)
		if err, _ := out[len(out)-1].Interface().(error); err != nil {
			return err
		}
		grads := make([]Value, len(out)-1)
		for i := range grads {
			switch grad := out[i].Interface().(type) {
			case *Tensor:
				grads[i] = ValueOf(grad)
			case []*Tensor:
				if grad != nil {
					grads[i] = ValueOf(grad)
				}
			}
		}
		return b.SetTensorGrads(grads)
	})
}

// Operands returns what a typed gradient function takes: the args, the results,
// and the gradients of those results that are declared as tensors.
func (b *Backward) Operands() []Value {
	op := b.node.op
	values := make([]Value, 0, len(op.Args)+2*len(op.Returns))
	for i := range len(op.Args) + len(op.Returns) {
		values = append(values, b.value(i))
	}
	for i, r := range op.Returns {
		if r.Type.Elem() == TensorType {
			values = append(values, b.Dout(i))
		}
	}
	return values
}

// SetTensorGrads sets one gradient for each arg that is declared as tensors.
func (b *Backward) SetTensorGrads(grads []Value) error {
	for i, arg := range b.node.op.Args {
		switch {
		case arg.Type.Elem() == TensorType && len(grads) > 0:
			b.grads[i], grads = grads[0], grads[1:]
		case b.Needs(i):
			return lackingGradient("its gradient function gives none for %s", arg.Name)
		}
	}
	return nil
}

// reflected returns v as a parameter of type t, which is [Native] or an enum.
func reflected(v Value, t reflect.Type) reflect.Value {
	if t.Kind() == reflect.String {
		return reflect.ValueOf(As[string](v)).Convert(t)
	}
	p := reflect.New(t)
	v.assignTo(p.Interface())
	return p.Elem()
}

// BpropOf makes a gradient function of one in MindSpore's form, f(args..., out,
// dout). Several results, and their gradients, are tuples. It returns a gradient
// for each arg, or for each arg that holds tensors; a lone one needs no tuple.
func BpropOf(f Callable) func(*Backward) error {
	return func(b *Backward) error {
		args := b.bpropArgs()
		result, err := f.Call(b.ctx, args...)
		if err != nil {
			return err
		}
		b.adoptAll(result)
		return spreadGrads(result, args[:len(b.grads)], b.grads)
	}
}

// bpropArgs returns a slice that is valid until the step ends.
func (b *Backward) bpropArgs() []Value {
	b.operands = b.operands[:0]
	for i := range b.node.op.Args {
		b.operands = append(b.operands, b.Arg(i))
	}
	b.operands = append(b.operands, b.gather(b.Out), b.gather(b.Dout))
	return b.operands
}

// gather returns one value for all results.
func (b *Backward) gather(each func(result int) Value) Value {
	var space [4]Value
	values := space[:0]
	for i := range b.node.op.Returns {
		values = append(values, each(i))
	}
	return gathered(values)
}

// spreadGrads sorts what a bprop returned into grads, by arg.
func spreadGrads(result Value, args, grads []Value) error {
	if !result.typ.IsSequence() {
		if len(args) == 1 {
			grads[0] = result
			return nil
		}
		result = ValueOf([]Value{result})
	}
	count, holding := result.Len(), 0
	for _, arg := range args {
		if arg.holdsTensor() {
			holding++
		}
	}
	if count != len(args) && count != holding {
		return ErrType.Errorf("bprop must return one gradient for each of %d inputs, not %d", len(args), count)
	}
	next := 0
	for i, arg := range args {
		if count == len(args) || arg.holdsTensor() {
			grads[i] = result.Index(next)
			next++
		}
	}
	return nil
}

func (v Value) holdsTensor() bool {
	for range v.Tensors {
		return true
	}
	return false
}
