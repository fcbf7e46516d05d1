package shape

import "slices"

// A Sampler runs an op's patterns backwards: it makes up shapes that fit them.
// What a pattern cannot promise, such as a computed size that is not negative, is left to the caller.
type Sampler struct {
	rules  *Rules
	choose func(n int) int
	evaluator
}

// Choices are in rising order, so a lower one gives a smaller tensor. The large
// sizes pass a vector's width, a warp and a block of threads.
var (
	sampledSizes = []int{0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 8, 33, 300}
	sampledRanks = []int{0, 1, 1, 2, 2, 3}
)

// NewSampler gives a value to each name in the patterns. choose returns a number below n, and args
// is asked for an arg only once a pattern needs it. The operands' trees are left as they are.
func NewSampler(operands []Operand, args Operands, choose func(n int) int) *Sampler {
	operands = slices.Clone(operands)
	for i := range operands {
		operands[i].Pattern = operands[i].Pattern.clone()
	}
	s := &Sampler{rules: Compile(operands, nil, 0), choose: choose, evaluator: evaluator{operands: args}}
	for range s.rules.sizes {
		s.sizes = append(s.sizes, binding[int]{value: s.AnySize()})
	}
	for range s.rules.groups {
		s.groups = append(s.groups, binding[[]int]{value: s.AnyShape()})
	}
	return s
}

func (x *Expr) clone() *Expr {
	if x == nil {
		return nil
	}
	own := *x
	own.args = make([]*Expr, len(x.args))
	for i, arg := range x.args {
		own.args[i] = arg.clone()
	}
	return &own
}

// AnySize makes up a size.
func (s *Sampler) AnySize() int { return sampledSizes[s.choose(len(sampledSizes))] }

// AnyShape makes up a shape.
func (s *Sampler) AnyShape() []int {
	dims := make([]int, sampledRanks[s.choose(len(sampledRanks))])
	for axis := range dims {
		dims[axis] = s.AnySize()
	}
	return dims
}

// Shape makes up a shape for an arg that has a pattern. Unless full, it may be one that has to broadcast.
func (s *Sampler) Shape(arg int, full bool) (dims []int, err error) {
	defer catch(&err)
	for _, item := range s.rules.patterns[arg].items {
		part := s.dims(item)
		if item.kind == broadcastKind && !full && s.choose(3) == 2 {
			part = s.narrowed(part)
		}
		dims = append(dims, part...)
	}
	return dims, nil
}

// narrowed returns a shape that broadcasts to dims.
func (s *Sampler) narrowed(dims []int) []int {
	dims = slices.Clone(dims[len(dims)-s.choose(len(dims)+1):])
	for axis := range dims {
		if s.choose(2) == 0 {
			dims[axis] = 1
		}
	}
	return dims
}

// Size computes an expression over the patterns' names and the args.
func (s *Sampler) Size(x *Expr) (size int, err error) {
	defer catch(&err)
	x = x.clone()
	s.rules.resolve(x)
	return s.int(x), nil
}
