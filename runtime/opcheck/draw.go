package opcheck

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/shape"
)

const (
	mostElements = 50_000 // of one tensor
	valueSeeds   = 1000
)

// An arg is one argument of a case.
type arg struct {
	value   rt.Value // unless it holds tensors
	tensors []*input
}

// An input is a tensor of a case.
type input struct {
	*array
	layout layout
}

// A drawing makes the args of one case. Each is drawn when first needed, since its shape or bounds may name another.
type drawing struct {
	*choices
	op      *rt.Op
	key     rt.DType
	sampler *shape.Sampler
	args    []*arg
	started []bool
	dtypes  []rt.DType
	filling []func() // bounds may name shapes, so elements come last
	values  *rand.Rand
}

// draw fails if the choices lead nowhere.
func draw(op *rt.Op, keys []rt.DType, source *choices) (d *drawing, err error) {
	defer rt.Recover(&err)
	d = &drawing{choices: source, op: op, key: pick(source, keys...), args: make([]*arg, len(op.Args)), started: make([]bool, len(op.Args))}
	d.dtypes = make([]rt.DType, len(op.Args))
	d.values = rand.New(rand.NewPCG(uint64(source.below(valueSeeds)), 0))
	operands := make([]shape.Operand, len(op.Args))
	for i, spec := range op.Args {
		operands[i] = shape.Operand{Name: spec.Name, Pattern: spec.Shape, Tensor: spec.Type == rt.TensorType}
	}
	d.sampler = shape.NewSampler(operands, d, source.below)
	for i := range op.Args {
		d.arg(i)
	}
	for _, fill := range d.filling {
		fill()
	}
	return d, nil
}

func giveUp(format string, args ...any) { panic(rt.ErrValue.Errorf(format, args...)) }

func (d *drawing) arg(i int) *arg {
	spec := &d.op.Args[i]
	if d.args[i] != nil {
		return d.args[i]
	}
	if d.started[i] {
		giveUp("the shape or bounds of %s depend on themselves", spec.Name)
	}
	switch d.started[i] = true; {
	case spec.Default.Type() == rt.NoneType && spec.Name != d.op.Key && d.below(3) == 0:
		d.args[i] = &arg{value: rt.None}
	case spec.Type.Elem() == rt.TensorType:
		d.args[i] = &arg{tensors: d.tensors(i)}
	default:
		d.args[i] = &arg{value: d.attribute(spec)}
	}
	return d.args[i]
}

// Dims, Int and Shapes implement [shape.Operands].

func (d *drawing) Dims(i int) ([]int, bool) {
	switch a := d.arg(i); {
	case a.tensors != nil:
		return a.tensors[0].dims, true
	case a.value.Type() == rt.IntType:
		return []int{rt.As[int](a.value)}, true
	default:
		return rt.As[[]int](a.value), !a.value.IsNone()
	}
}

func (d *drawing) Int(i int) int { return rt.As[rt.Scalar](d.arg(i).value).Int() }

func (d *drawing) Shapes(i int) (shapes [][]int) {
	for _, t := range d.arg(i).tensors {
		shapes = append(shapes, t.dims)
	}
	return shapes
}

// firstShape returns that of the first tensor drawn, which others often have to match.
func (d *drawing) firstShape() ([]int, bool) {
	for _, a := range d.args {
		if a != nil && a.tensors != nil {
			return a.tensors[0].dims, true
		}
	}
	return nil, false
}

func (d *drawing) tensors(i int) []*input {
	spec := &d.op.Args[i]
	dtype, dims := d.dtype(i), d.shape(i)
	tensors := []*input{d.tensor(spec, dtype, dims)}
	if !spec.Type.IsSequence() {
		return tensors
	}
	varying := d.below(len(dims)+1) - 1 // an axis, as for a concatenation
	for range d.below(3) {
		if dims = slices.Clone(dims); varying >= 0 {
			dims[varying] = d.sampler.AnySize()
		}
		tensors = append(tensors, d.tensor(spec, dtype, dims))
	}
	return tensors
}

// dtype is apart from the shape, since one arg may take its type from another that takes its shape from the first.
func (d *drawing) dtype(i int) rt.DType {
	if d.dtypes[i] == 0 {
		d.dtypes[i] = cmp.Or(d.key, rt.Float32) // for two that are like each other
		d.dtypes[i] = d.newDType(&d.op.Args[i])
	}
	return d.dtypes[i]
}

func (d *drawing) newDType(spec *rt.Arg) rt.DType {
	switch like := d.op.ArgIndex(spec.Like); {
	case spec.Name == d.op.Key:
		return d.key
	case like >= 0 && spec.Like != spec.Name && d.op.Args[like].Type.Elem() == rt.TensorType:
		return d.dtype(like)
	case like >= 0 && spec.Like != spec.Name && !d.arg(like).value.IsNone():
		return rt.As[rt.DType](d.arg(like).value)
	case spec.Elements != nil:
		return pick(d.choices, spec.Elements...)
	case d.key == 0:
		return pick(d.choices, rt.Float32, rt.Int64)
	case slices.ContainsFunc(d.op.Groups, func(g []string) bool { return slices.Contains(g, spec.Name) && slices.Contains(g, d.op.Key) }):
		return d.key // promotion is the runtime's work, not the kernel's
	}
	return pick(d.choices, d.key, d.key, d.key, rt.Int64, rt.Bool)
}

func (d *drawing) shape(i int) []int {
	if spec := &d.op.Args[i]; spec.Shape != nil {
		return rt.Must(d.sampler.Shape(i, spec.Written))
	}
	first, ok := d.firstShape()
	switch {
	case !ok:
		return d.sampler.AnyShape()
	case d.below(2) == 0:
		return first
	}
	dims := d.sampler.AnyShape()
	for axis := range dims { // rules that no spec states mostly tie sizes together
		dims[axis] = pick(d.choices, append([]int{dims[axis]}, first...)...)
	}
	return dims
}

func (d *drawing) tensor(spec *rt.Arg, dtype rt.DType, dims []int) *input {
	count := 1
	for _, size := range dims {
		if count *= max(size, 1); size < 0 || size > mostElements || count > mostElements {
			giveUp("%s cannot have shape %s", spec.Name, shape.Format(dims))
		}
	}
	t := &input{&array{dtype: dtype, dims: dims}, pick(d.choices, dense, dense, dense, transposed, stepped, flipped, repeated)}
	if len(dims) == 0 || t.layout == repeated && spec.Written {
		t.layout = dense
	}
	d.filling = append(d.filling, func() { t.array = d.filled(spec, t) })
	return t
}

func (d *drawing) filled(spec *rt.Arg, t *input) *array {
	values, seen := make([]complex128, t.len()), map[complex128]bool{}
	for i := range values {
		switch {
		case t.layout == repeated && i >= len(values)/t.dims[0]:
			values[i] = values[i-len(values)/t.dims[0]]
		case t.dtype == rt.Complex64 || t.dtype == rt.Complex128:
			values[i] = complex(d.element(spec, t.dtype), d.element(spec, t.dtype))
		default:
			values[i] = complex(d.element(spec, t.dtype), 0)
			if !isExact(t.dtype) && seen[values[i]] { // a tie has no one right order, or gradient
				values[i] += (complex(d.element(spec, t.dtype), 0) - values[i]) * complex(d.values.Float64()/100, 0)
			}
			seen[values[i]] = true
		}
	}
	return arrayOf(t.dtype, t.dims, values)
}

// element keeps to three digits, so a failing case prints whole, and away from zero, where so many ops have a pole or a kink.
func (d *drawing) element(spec *rt.Arg, dtype rt.DType) float64 {
	switch low, high, bounded := d.bounds(spec, isExact(dtype)); {
	case bounded && isExact(dtype):
		return low + math.Floor(d.values.Float64()*(high-low+1))
	case bounded:
		return low + (high-low)*float64(1+d.values.IntN(999))/1000
	case dtype == rt.Bool:
		return float64(d.values.IntN(2))
	case dtype >= rt.Uint8 && dtype <= rt.Uint64:
		return float64(d.values.IntN(5))
	case isExact(dtype):
		return float64(d.values.IntN(9) - 4)
	}
	return float64((100+d.values.IntN(1900))*(1-2*d.values.IntN(2))) / 1000
}

func (d *drawing) bounds(spec *rt.Arg, whole bool) (low, high float64, bounded bool) {
	if spec.Bounds == nil {
		return 0, 0, false
	}
	value := func(b rt.Bound) float64 {
		if b.Size != nil {
			return float64(rt.Must(d.sampler.Size(b.Size)))
		}
		return b.Number
	}
	if low, high = value(spec.Bounds[0]), value(spec.Bounds[1]); whole {
		low, high = math.Ceil(low), math.Floor(high)
	}
	if low > high {
		giveUp("no value of %s is from %v to %v", spec.Name, low, high)
	}
	return low, high, true
}
