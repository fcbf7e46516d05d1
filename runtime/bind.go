package runtime

import (
	"slices"
	"strings"
)

// bind fills c.args with values of the declared types, and picks the device.
// A number that is to become a tensor stays a number until promotion.
func (c *Call) bind(args []Value) error {
	specs := c.op.Args
	if len(args) > len(specs) {
		return ErrType.Errorf("takes %d args, not %d", len(specs), len(args))
	}
	c.device, c.common, c.dense, c.alike, c.recording = CPU, 0, true, true, false
	sequences := false
	for i := range specs {
		spec := &specs[i]
		var v Value
		if i < len(args) {
			v = args[i]
		}
		if v.typ == spec.Type && (v.typ.isOneTensor() || v.typ.isNumber()) {
			if c.args = append(c.args, v); v.typ.isNumber() {
				continue
			}
			if err := c.admit(spec, v.tensor()); err != nil {
				return err
			}
			continue
		}

		v, err := c.convert(spec, v)
		if err != nil {
			return argError(spec.Name, err)
		}
		c.args = append(c.args, v)
		switch {
		case spec.Type == TensorType && v.typ.isNumber():
			c.common = mixed
		case spec.Type == TensorType && v.typ.IsSequence():
			sequences = true
		default:
			if err := c.admitAll(spec, v); err != nil {
				return err
			}
		}
	}
	if c.first == nil {
		c.device = DefaultDevice(c.ctx)
	}
	if c.device != CPU {
		if err := c.chooseStream(); err != nil {
			return err
		}
	}
	if sequences {
		return c.sequencesToTensors()
	}
	return nil
}

// mixed stands for several element types, or one that is still open.
const mixed = dtypeLimit

// admit takes note of one tensor among the args.
func (c *Call) admit(spec *Arg, t *Tensor) error {
	switch {
	case t.storage == nil || t.released.Load():
		return KindOf(t.Err()).Errorf("%s: %w", spec.Name, t.Err())
	case c.common == 0:
		c.common = t.dtype
	case c.common != t.dtype:
		c.common = mixed
	}
	switch {
	case c.first == nil:
		c.first, c.device = t, t.Device()
	case t.Device() != c.device:
		return ErrValue.Errorf("%s is on %v, but the tensors before it are on %v: move them to one device", spec.Name, t.Device(), c.device)
	case c.alike:
		c.alike = slices.Equal(t.Shape(), c.first.Shape())
	}
	c.dense = c.dense && t.contiguous && t.aligned()
	c.recording = t.RequiresGrad() || c.recording // in this order, so that every view catches up
	c.addWork(t.length)
	return nil
}

func (c *Call) admitAll(spec *Arg, v Value) error {
	for t := range v.Tensors {
		if err := c.admit(spec, t); err != nil {
			return err
		}
	}
	return nil
}

// argError puts an arg's name before an error that completes the sentence.
func argError(name string, err error) error { return KindOf(err).Errorf("%s %w", name, err) }

// convert returns v as the type that spec declares.
func (c *Call) convert(spec *Arg, v Value) (Value, error) {
	// Only Go can make a nil slice. It stands for the default, or else is empty.
	nilSlice := v.typ.IsSequence() && v.ptr == nil
	if v.typ == 0 || nilSlice && spec.Default.typ != 0 {
		if v = spec.Default; v.typ == 0 {
			return v, ErrType.Errorf("is missing")
		}
	}
	if v.typ == NoneType && spec.optional() {
		return v, nil
	}

	var err error
	switch {
	case spec.Type.admits(v) || spec.Type&ListOf != 0 && spec.Type.admits(v.AsList()):
		v = pack(spec.Type, v)
	case slices.ContainsFunc(spec.Casts, func(t Type) bool { return t.admits(v) }):
		v, err = c.cast(spec, v)
	default:
		err = ErrType.Errorf("must be %s, not %s", spec.Accepts(), v.describe())
	}
	if err != nil {
		return v, err
	}
	return spec.refine(v)
}

// Accepts lists the types that a caller may pass, as in "int or None".
func (a *Arg) Accepts() string {
	names := []string{a.Type.String()}
	for _, t := range a.Casts {
		names = append(names, t.String())
	}
	if a.optional() {
		names = append(names, "None")
	}
	return strings.Join(names, " or ")
}

// pack returns v, whose items fit t, in the packed form that kernels read.
func pack(t Type, v Value) Value {
	if !t.IsSequence() || t == v.typ && v.ptr != nil {
		return v
	}
	switch t.Elem() {
	case TensorType:
		v = ValueOf(As[[]*Tensor](v))
	case BoolType:
		v = ValueOf(As[[]bool](v))
	case IntType:
		v = ValueOf(As[[]int](v))
	case FloatType:
		v = ValueOf(As[[]float64](v))
	case StringType:
		v = ValueOf(As[[]string](v))
	case NumberType:
		v = ValueOf(As[[]Scalar](v))
	default:
		v = ValueOf(As[[]Value](v))
	}
	return v.in(t & sequenceMask)
}

// refine checks what a type alone cannot say, and applies the arg's handler.
func (a *Arg) refine(v Value) (Value, error) {
	switch v.typ {
	case StringType:
		return a.matchEnum(v)
	case DTypeType:
		if dtype := As[DType](v); !dtype.Valid() {
			return v, ErrValue.Errorf("is %v, which is not an element type", dtype)
		}
	case TupleOf | TensorType, ListOf | TensorType:
		if i := slices.Index(items[*Tensor](v), nil); i >= 0 {
			return v, ErrType.Errorf("has a nil tensor at index %d", i)
		}
	case TupleOf | IntType:
		if a.Handler == LastPair && v.Len() == 4 {
			return ValueOf(items[int](v)[2:]), nil
		}
	}
	return v, nil
}

func (a *Arg) matchEnum(v Value) (Value, error) {
	if a.Values == nil {
		return v, nil
	}
	text := As[string](v)
	for _, allowed := range a.Values {
		if text == allowed || a.Handler == FoldCase && strings.EqualFold(text, allowed) {
			return ValueOf(allowed), nil
		}
	}
	return v, ErrValue.Errorf("must be one of %v, not %v", ValueOf(a.Values), v)
}
