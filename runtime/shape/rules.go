package shape

import (
	"slices"
	"strconv"
)

// An Operand is one arg of an op, as the rules see it.
type Operand struct {
	Name    string
	Pattern *Expr // nil if it has none
	Tensor  bool
}

// Rules are the patterns and result shapes of one op, ready to run.
type Rules struct {
	names    []string
	patterns []pattern // by arg
	results  []*Expr
	sizes    []string
	groups   []string

	// Elementwise means that tensors which all have one shape satisfy the rules,
	// and give every result that shape. A caller may then skip the rules.
	Elementwise bool

	// OneBroadcast means that moreover every tensor is broadcast to one shape.
	OneBroadcast bool
}

type pattern struct {
	items    []*Expr
	present  bool
	group    int  // the position of the item that takes the spare axes, or -1
	computed bool // some size is checked only once all names are bound
}

// Compile resolves the names in an op's rules. It takes over the trees. Of the
// results, so many are the shapes of outputs; the rest are only computed on request.
func Compile(operands []Operand, results []*Expr, outputs int) *Rules {
	r := &Rules{results: results, patterns: make([]pattern, len(operands))}
	for _, operand := range operands {
		r.names = append(r.names, operand.Name)
	}
	for i, operand := range operands {
		if operand.Pattern == nil {
			continue
		}
		r.resolve(operand.Pattern)
		items := []*Expr{operand.Pattern}
		if operand.Pattern.kind == listKind {
			items = operand.Pattern.args
		}
		r.patterns[i] = pattern{
			items:    items,
			present:  true,
			group:    slices.IndexFunc(items, (*Expr).isGroup),
			computed: slices.ContainsFunc(items, func(x *Expr) bool { return !x.isDims() && x.kind != dimKind }),
		}
	}
	for i, result := range results {
		if result == nil {
			continue
		}
		if r.resolve(result); result.kind == listKind && len(result.args) == 1 {
			results[i] = result.args[0]
		}
	}

	whole := func(x *Expr) bool { return x == nil || x.isGroup() || x.kind == dimsArgKind && operands[x.n].Tensor }
	r.Elementwise = !slices.ContainsFunc(results[:outputs], func(x *Expr) bool { return !whole(x) }) &&
		!slices.ContainsFunc(r.patterns, func(p pattern) bool { return p.present && (len(p.items) != 1 || !whole(p.items[0])) })
	r.OneBroadcast = r.Elementwise && len(r.groups) == 1
	for i, p := range r.patterns {
		r.OneBroadcast = r.OneBroadcast && p.present == operands[i].Tensor && (!p.present || p.items[0].kind == broadcastKind)
	}
	return r
}

func (r *Rules) resolve(x *Expr) {
	slot := func(names *[]string) int {
		if !slices.Contains(*names, x.name) {
			*names = append(*names, x.name)
		}
		return slices.Index(*names, x.name)
	}
	switch x.kind {
	case dimKind:
		x.n = slot(&r.sizes)
	case broadcastKind, exactKind:
		x.n = slot(&r.groups)
	case intArgKind, dimsArgKind:
		x.n = slices.Index(r.names, x.name)
	}
	for _, arg := range x.args {
		r.resolve(arg)
	}
}

// Match binds the names in the patterns to the operands' sizes.
func (r *Rules) Match(s *Scope, operands Operands) (err error) {
	defer catch(&err)
	e := &s.evaluator
	e.operands, e.buffer, e.ragged = operands, e.buffer[:0], false
	e.sizes, e.groups = unbound(e.sizes, len(r.sizes)), unbound(e.groups, len(r.groups))

	computed := false
	for arg := range r.patterns {
		if p := &r.patterns[arg]; p.present {
			r.match(e, arg, false)
			computed = computed || p.computed
		}
	}
	for arg := 0; computed && arg < len(r.patterns); arg++ {
		if r.patterns[arg].computed {
			r.match(e, arg, true)
		}
	}
	return nil
}

func unbound[T any](bindings []binding[T], n int) []binding[T] {
	bindings = bindings[:0]
	for range n {
		bindings = append(bindings, binding[T]{arg: -1})
	}
	return bindings
}

// match walks an arg's shape along its pattern. Computed sizes may use names
// that later args bind, so they are left to a second walk.
func (r *Rules) match(e *evaluator, arg int, checkComputed bool) {
	dims, present := e.operands.Dims(arg)
	if !present {
		return
	}
	p := &r.patterns[arg]
	spare := len(dims) - e.fixedAxes(p.items)
	if spare < 0 || spare > 0 && p.group < 0 {
		bound := strconv.Itoa(len(dims) - spare)
		if p.group >= 0 {
			bound = "at least " + bound
		}
		fail("%s has shape %s, but its rank must be %s", r.names[arg], Format(dims), bound)
	}

	axis := 0
	for _, item := range p.items {
		switch {
		case item.isGroup():
			r.bindGroup(e, arg, item, dims[axis:axis+spare])
			axis += spare
		case item.isDims():
			want := e.dims(item)
			if got := dims[axis : axis+len(want)]; !slices.Equal(got, want) {
				fail("%s has shape %s, but %s must match %s", r.names[arg], Format(dims), Format(got), e.label(item))
			}
			axis += len(want)
		case item.kind == dimKind:
			r.bindSize(e, arg, item, dims[axis])
			axis++
		default:
			if checkComputed && dims[axis] != e.int(item) {
				fail("%s has shape %s, but the size of its axis %d must be %d", r.names[arg], Format(dims), axis, e.int(item))
			}
			axis++
		}
	}
}

// fixedAxes counts the axes that the items other than groups take.
func (e *evaluator) fixedAxes(items []*Expr) (n int) {
	for _, item := range items {
		switch {
		case item.isGroup():
		case item.isDims():
			n += len(e.dims(item))
		default:
			n++
		}
	}
	return n
}

func (r *Rules) bindSize(e *evaluator, arg int, item *Expr, size int) {
	if b := &e.sizes[item.n]; b.arg < 0 {
		*b = binding[int]{size, arg}
	} else if b.value != size {
		r.disagree(e, arg, item.name, "be "+strconv.Itoa(b.value), b.arg)
	}
}

func (r *Rules) bindGroup(e *evaluator, arg int, item *Expr, dims []int) {
	b := &e.groups[item.n]
	switch {
	case b.arg < 0:
		*b = binding[[]int]{dims, arg}
	case slices.Equal(b.value, dims):
	case item.kind == exactKind:
		r.disagree(e, arg, item.name, "be "+Format(b.value), b.arg)
	default:
		joint, ok := e.broadcast(b.value, dims)
		if !ok {
			r.disagree(e, arg, item.name, "broadcast with "+Format(b.value), b.arg)
		}
		if !slices.Equal(joint, b.value) {
			*b = binding[[]int]{joint, arg}
		}
		e.ragged = true
	}
}

func (r *Rules) disagree(e *evaluator, arg int, name, must string, source int) {
	dims, _ := e.operands.Dims(arg)
	sourceDims, _ := e.operands.Dims(source)
	fail("%s has shape %s, but its %s must %s, as in %s of shape %s",
		r.names[arg], Format(dims), name, must, r.names[source], Format(sourceDims))
}

func (e *evaluator) broadcast(a, b []int) ([]int, bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	joint := append(e.scratch(len(a)), a...)
	for i, n := range b {
		if size := &joint[len(a)-len(b)+i]; *size == 1 {
			*size = n
		} else if n != 1 && n != *size {
			return nil, false
		}
	}
	return joint, true
}

// Expansion says whether a matched arg of shape dims has to be broadcast. If
// so, it returns the full shape, and the axis before which new axes go.
func (r *Rules) Expansion(s *Scope, arg int, dims []int) (full []int, at int, needed bool) {
	p := &r.patterns[arg]
	if p.group < 0 {
		return nil, 0, false
	}
	at, after := s.fixedAxes(p.items[:p.group]), s.fixedAxes(p.items[p.group:])
	group := s.dims(p.items[p.group])
	full = append(append(append(s.scratch(at+len(group)+after), dims[:at]...), group...), dims[len(dims)-after:]...)
	return full, at, !slices.Equal(full, dims)
}

// Result returns the shape of result i, after a Match. It is valid until the
// scope's next Match.
func (r *Rules) Result(s *Scope, i int) (dims []int, err error) {
	defer catch(&err)
	return s.dims(r.results[i]), nil
}
