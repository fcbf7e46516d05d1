package runtime

// A Handler adjusts an arg's value after its cast.
type Handler uint8

// The handlers.
const (
	Pair     Handler = iota + 1 // a number n becomes (n, n)
	LastPair                    // as Pair, and four items become the last two
	FoldCase                    // a string matches the arg's values in any letter case
)

// cast converts v, which is of one of spec's cast types, to its declared type.
// Errors complete a sentence that starts with the arg's name.
func (c *Call) cast(spec *Arg, v Value) (Value, error) {
	to := spec.Type
	switch {
	case v.typ == TensorType && to.Elem() != TensorType:
		if v.requiresGrad() && GradEnabled(c.ctx) {
			return v, ErrValue.Errorf("requires grad, which would be lost when it is read as %v: detach it", to)
		}
		return castTensor(to, v.tensor())

	case to == TensorType && v.typ.IsSequence() && (v.Len() == 0 || !(TupleOf | IntType).admits(v.in(TupleOf))):
		return v, ErrType.Errorf("must be a tensor or one or more ints, not %v", v)

	case to == TensorType:
		return v, nil // it waits for the device to be known, and a number for promotion

	case to.IsSequence() && v.typ.IsSequence():
		return castItems(to, v)

	case to.IsSequence() && (spec.Handler == Pair || spec.Handler == LastPair):
		return castItems(to, ValueOf([]Value{v, v}))

	case to.IsSequence():
		return castItems(to, ValueOf([]Value{v}))
	}
	return castItem(to, v)
}

func castItems(to Type, v Value) (Value, error) {
	if v.typ.Elem() == to.Elem() {
		return pack(to, v), nil
	}
	converted := make([]Value, v.Len())
	for i := range converted {
		var err error
		if converted[i], err = castItem(to.Elem(), v.Index(i)); err != nil {
			return v, err
		}
	}
	return pack(to, ValueOf(converted)), nil
}

// castItem converts between numbers. It never truncates.
func castItem(to Type, v Value) (Value, error) {
	if to.admits(v) {
		return v, nil
	}
	if !v.typ.isNumber() || !to.isNumber() {
		return v, ErrType.Errorf("must be %v, not %s", to, v.describe())
	}
	s := v.scalar()
	switch {
	case to == FloatType:
		return ValueOf(s.Float()), nil
	case to == BoolType:
		return ValueOf(s.Bool()), nil
	case v.typ == FloatType && (float64(s.Int()) != s.Float() || s.Float() >= 1<<63):
		return v, ErrValue.Errorf("is %v, which is not an int", v)
	}
	return ValueOf(s.Int()), nil
}

// castTensor reads a small tensor as a number or a sequence of ints.
func castTensor(to Type, t *Tensor) (Value, error) {
	if !to.IsSequence() {
		s, err := t.Item()
		if err != nil {
			return Value{}, KindOf(err).Errorf("must be %v, but %w", to, err)
		}
		return castItem(to, s.value())
	}
	if t.Rank() > 1 || t.dtype != Int32 && t.dtype != Int64 {
		return Value{}, ErrType.Errorf("must be an int32 or int64 tensor of rank 0 or 1, not a %v", t.Describe())
	}
	wide, err := t.copyOn(CPU, nil, Int64)
	if err != nil {
		return Value{}, KindOf(err).Errorf("cannot be read: %w", err)
	}
	defer wide.Release()
	ints := make([]int, wide.length)
	for i, n := range Data[int64](wide) {
		ints[i] = int(n)
	}
	return castItems(to, ValueOf(ints))
}

// sequencesToTensors makes an int64 tensor of rank 1 of each sequence that was given for a tensor.
func (c *Call) sequencesToTensors() error {
	for i, v := range c.args {
		spec := &c.op.Args[i]
		if spec.Type != TensorType || !v.typ.IsSequence() {
			continue
		}
		t := Must(c.temporary(Empty(Int64, v.Len())))
		for j, n := range As[[]int](v) {
			Data[int64](t)[j] = int64(n)
		}
		if c.device != CPU {
			var err error
			if t, err = c.temporary(t.copyOn(c.device, c.stream, Int64)); err != nil {
				return KindOf(err).Errorf("%s cannot be held: %w", spec.Name, err)
			}
		}
		c.args[i] = t.Value()
		if err := c.admit(spec, t); err != nil {
			return err
		}
	}
	return nil
}
