package runtime

// A vote is one member's say in the element type of a dtype group.
type vote struct {
	dtype  DType
	scalar bool // it is a number, which yields to a tensor of its category
}

// combine returns the type that holds both votes, or zero if there is none.
func (a vote) combine(b vote) vote {
	if a.scalar == b.scalar {
		return vote{promoteTypes(a.dtype, b.dtype), a.scalar}
	}
	if a.scalar {
		a, b = b, a
	}
	switch {
	case b.dtype != Bool && wideUnsigned(a.dtype):
		return vote{}
	case b.dtype.category() > a.dtype.category():
		return vote{dtype: b.dtype}
	}
	return a
}

// promoteTypes returns the common type of two tensors, or zero if there is none.
func promoteTypes(a, b DType) DType {
	a, b = min(a, b), max(a, b) // the constants rise with category, then with size
	switch {
	case a == b || a == Bool:
		return b
	case wideUnsigned(a) || wideUnsigned(b):
		return 0
	case a == Float16 && b == BFloat16:
		return Float32
	case a == Float64 && b == Complex64:
		return Complex128
	case b == Uint8:
		return max(a, Int16)
	}
	return b
}

// wideUnsigned reports whether a type is one of the three that combine only with themselves and bool.
func wideUnsigned(d DType) bool { return d.unsigned() && d != Uint8 }

// truncates reports whether a cast can do worse than round.
func truncates(from, to DType) bool {
	return from.category() > to.category() || to.category() == intCategory && promoteTypes(from, to) != to
}

// promote casts the tensors of a group to their common element type.
func (c *Call) promote(group []int) error {
	specs := c.op.Args
	var common vote
	for _, i := range group {
		next, ok := c.voteOf(i)
		if !ok || specs[i].optional() {
			continue
		}
		if common.dtype == 0 || common == next {
			common = next
			continue
		}
		combined := common.combine(next)
		if combined.dtype == 0 {
			return ErrType.Errorf("%s is %v, which cannot be combined with %v", specs[i].Name, next.dtype, common.dtype)
		}
		common = combined
	}
	if common.dtype == 0 {
		return nil
	}
	for _, i := range group {
		if err := c.castArg(i, common.dtype); err != nil {
			return err
		}
	}
	return nil
}

// voteOf returns the vote of an arg that is declared as a tensor.
func (c *Call) voteOf(i int) (vote, bool) {
	switch v := c.args[i]; {
	case c.op.Args[i].Type != TensorType || v.IsNone():
		return vote{}, false
	case v.typ == TensorType:
		return vote{dtype: v.tensor().dtype}, true
	default:
		return vote{v.scalar().dtype(), true}, true
	}
}

// castArg makes an arg that is declared as a tensor into one of type dtype.
func (c *Call) castArg(i int, dtype DType) error {
	spec, v := &c.op.Args[i], c.args[i]
	var t *Tensor
	var err error
	switch {
	case spec.Type != TensorType || v.IsNone() || v.typ == TensorType && v.tensor().dtype == dtype:
		return nil
	case spec.Written && v.typ == TensorType:
		return ErrType.Errorf("%s is written in place, so it cannot be promoted from %v to %v: cast the other operands", spec.Name, v.tensor().dtype, dtype)
	case spec.Written:
		return ErrType.Errorf("%s is written in place, so it must be a %v tensor, not %v", spec.Name, dtype, v)
	case v.typ == TensorType && truncates(v.tensor().dtype, dtype): // it is optional, and so had no vote
		return ErrType.Errorf("%s is %v, which does not fit %v, the type of its group", spec.Name, v.tensor().dtype, dtype)
	case v.typ == TensorType:
		t, err = c.temporary(trackedCast(v.tensor(), dtype, c.recording))
	default:
		if t, err = c.temporary(v.scalar().tensor(c.device, c.stream, dtype, c.shapeForNumber()...)); err != nil {
			if KindOf(err) == ErrOverflow {
				return argError(spec.Name, err)
			}
			return err
		}
		t.recyclable = true
	}
	c.args[i] = ValueOf(t)
	return err
}

// mostSpread is the most elements that are cheaper to fill with a number than to broadcast it to.
const mostSpread = 256

// shapeForNumber returns the shape of the tensor that a number becomes: none, or that to
// which it would be broadcast anyway.
func (c *Call) shapeForNumber() []int {
	c.alike = c.alike && c.first != nil && c.first.length > 0 && c.first.length <= mostSpread && c.op.plan.broadcastsAll
	if !c.alike {
		return nil
	}
	return c.first.Shape()
}
