package runtime

import (
	"context"
	"slices"
)

var roleNames = [roleLimit]string{"compute", "bprop", "check", "infer", "infer_value"}

// Run calls one of p's functions by itself, with no binding, checks or recording.
// For the three kinds of inference, it first describes the args as [Role] says.
func (p *Primitive) Run(ctx context.Context, role Role, args ...Value) (Value, error) {
	return p.state.Load().run(ctx, role, args)
}

func (s *primitiveState) run(ctx context.Context, role Role, args []Value) (Value, error) {
	if role >= roleLimit {
		return Value{}, ErrValue.Errorf("%d is not a role", role)
	}
	f := s.functions[role]
	if f == nil {
		return Value{}, ErrNoKernel.Errorf("%s has no %s function", s.Name, roleNames[role])
	}
	if role >= Check {
		args = slices.Clone(args)
		for i, arg := range args {
			known := arg
			if arg.holdsTensor() && !s.Const && !slices.Contains(s.ConstInputs, i) {
				known = None
			}
			if args[i] = known; role != InferValue {
				args[i] = ValueOf([]Value{describeTensors(arg, "shape"), describeTensors(arg, "dtype"), known})
			}
		}
	}
	return f.Call(ctx, args...)
}

// describeTensors gives an attribute of a tensor, or a tuple for a tuple that holds some.
func describeTensors(v Value, attribute string) Value {
	if v.typ == TensorType {
		return tensorAttributes[attribute](v.tensor())
	}
	if !v.holdsTensor() {
		return None
	}
	items := make([]Value, v.Len())
	for i := range items {
		items[i] = describeTensors(v.Index(i), attribute)
	}
	return ValueOf(items)
}

// definesCall reports whether a call through the primitive is more than its op's kernel.
func (s *primitiveState) definesCall() bool {
	return s.Const || s.functions[Compute] != nil || s.functions[Check] != nil || s.functions[Infer] != nil || s.functions[InferValue] != nil
}

// runPrimitive is the kernel of a call through a primitive that has functions.
func runPrimitive(c *Call) error {
	s, ctx := c.primitive.state.Load(), c.Context()
	var inferred, result Value
	var err error
	if s.functions[Check] != nil {
		result, err = s.run(ctx, Check, c.args)
		c.lendUnlessLent(result)
	}
	if s.functions[Infer] != nil && err == nil {
		inferred, err = s.run(ctx, Infer, c.args)
	}
	if result = None; (s.functions[InferValue] != nil || s.Const) && err == nil {
		result, err = s.run(ctx, InferValue, c.args)
	}

	switch {
	case err != nil:
	case !result.IsNone():
		err = c.ReturnAll(result)
	case s.Const:
		err = ErrValue.Errorf("it is a const primitive, but infer_value gave no value")
	case s.functions[Compute] != nil || c.primitive.op == nil:
		result, err = s.run(ctx, Compute, c.args)
		if err == nil && result.typ == FloatType && c.recording && s.bprop != nil && c.primitive.op == nil {
			err = ErrType.Errorf("compute returned a float, which cannot have a gradient: return a tensor or an array")
		} else if err == nil {
			err = c.ReturnAll(result)
		}
	default:
		var k *kernel
		if k, err = c.op.findKernel(c.device, c.dtype); err == nil {
			err = k.run(c)
		}
	}
	if err != nil || inferred.IsNone() {
		return err
	}
	return checkInferred(ValueOf(c.results).appendTensors(nil), inferred)
}

func checkInferred(results []*Tensor, inferred Value) error {
	if inferred.Len() == 2 && inferred.Index(1).typ == DTypeType {
		inferred = ValueOf([]Value{inferred})
	}
	if inferred.Len() != len(results) {
		return ErrValue.Errorf("infer described %d tensors, but the result has %d", inferred.Len(), len(results))
	}
	for i, t := range results {
		meta := inferred.Index(i)
		if meta.Len() != 2 || !(TupleOf | IntType).admits(meta.Index(0).in(TupleOf)) || meta.Index(1).typ != DTypeType {
			return ErrType.Errorf("infer must describe a tensor as (shape, dtype), not %v", meta)
		}
		if err := checkTensor(t, As[DType](meta.Index(1)), As[[]int](meta.Index(0))); err != nil {
			return KindOf(err).Errorf("as infer says, result %d %w", i, err)
		}
	}
	return nil
}

var primitiveKernel *kernel

func init() { primitiveKernel = &kernel{run: runPrimitive} } // in a declaration, it would be a cycle
