package opcheck

import (
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// Drawing the args that are not tensors.

func (d *drawing) attribute(spec *rt.Arg) rt.Value {
	switch {
	case spec.Type == rt.DTypeType && spec.Name == d.op.Key:
		return rt.ValueOf(d.key)
	case !spec.Default.IsNone() && spec.Default.Type().IsSequence() == spec.Type.IsSequence() && d.below(2) == 0:
		return spec.Default
	case !spec.Type.IsSequence():
		return d.item(spec)
	}
	items := d.items(spec)
	if spec.Type&rt.ListOf != 0 {
		return items.AsList()
	}
	return items
}

func (d *drawing) items(spec *rt.Arg) rt.Value {
	length := spec.Default.Len()
	if spec.Handler == rt.Pair || spec.Handler == rt.LastPair {
		length = 2
	}
	if dims, ok := d.firstShape(); ok && length == 0 && spec.Type.Elem() == rt.IntType && spec.Bounds == nil && d.below(2) == 1 {
		return rt.ValueOf(d.intsFor(dims))
	}
	if length == 0 {
		length = pick(d.choices, 1, 0, 2, 3)
	}
	items := make([]rt.Value, length)
	for i := range items {
		items[i] = d.item(spec)
	}
	return rt.ValueOf(items)
}

// intsFor returns what chance would rarely find: a tensor's axes in some order, or a shape that it can take.
func (d *drawing) intsFor(dims []int) []int {
	ints, kind := slices.Clone(dims), d.below(4)
	switch kind {
	case 0:
		return slices.Insert(ints, 0, d.sampler.AnySize())
	case 1:
		return append(ints[:max(len(ints)-2, 0)], -1)
	case 2:
		for axis := range ints {
			ints[axis] = axis
		}
	}
	for i := range ints {
		j := i + d.below(len(ints)-i)
		ints[i], ints[j] = ints[j], ints[i]
	}
	return ints
}

func (d *drawing) item(spec *rt.Arg) rt.Value {
	kind := spec.Type.Elem()
	if kind == rt.NumberType || kind == rt.AnyType {
		if kind = rt.IntType; !isExact(d.key) {
			kind = pick(d.choices, rt.FloatType, rt.IntType)
		}
	}
	low, high, bounded := d.bounds(spec, kind == rt.IntType)
	switch {
	case kind == rt.BoolType:
		return rt.ValueOf(d.below(2) == 1)
	case kind == rt.DTypeType:
		return rt.ValueOf(pick(d.choices, rt.Float32, rt.Float64, rt.Int64))
	case kind == rt.StringType && spec.Values != nil:
		return rt.ValueOf(pick(d.choices, spec.Values...))
	case kind == rt.StringType && spec.Default.Type() == rt.StringType: // nothing says what else it may be
		return spec.Default
	case kind == rt.StringType:
		return rt.ValueOf("")
	case kind == rt.IntType && bounded:
		return rt.ValueOf(int(low) + d.below(int(min(high-low, 1<<30))+1))
	case kind == rt.IntType:
		return rt.ValueOf(pick(d.choices, 0, 1, 2, -1, 3, -2, 5))
	case bounded:
		return rt.ValueOf(low + (high-low)*pick(d.choices, 0.5, 0.25, 0.75, 0, 1))
	}
	return rt.ValueOf(pick(d.choices, 0.5, 2, 0.125))
}
