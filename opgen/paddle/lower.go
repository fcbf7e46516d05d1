package paddle

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// forwardOnly is the trait of an op whose results are constants.
const forwardOnly = "paddle::dialect::ForwardOnlyTrait"

// Lower returns ops of opgen's own: each forward op, its backward ops, and its variant in place.
func Lower(ops []*Op, r *opgen.Report) []*opgen.Op {
	isSparse := func(op *Op) bool { return op.isIn(SparseFiles) }
	dense := slices.DeleteFunc(slices.Clone(ops), isSparse)
	sparse := slices.DeleteFunc(slices.Clone(ops), func(op *Op) bool { return !isSparse(op) })
	return append(lowerFamily(dense, "", r), lowerFamily(sparse, sparsePrefix, r)...)
}

// A family is ops that refer to each other by name.
type family struct {
	prefix  string
	index   Index
	report  *opgen.Report
	lowered map[*Op]*opgen.Op
	ops     []*opgen.Op
}

func lowerFamily(ops []*Op, prefix string, r *opgen.Report) []*opgen.Op {
	f := &family{prefix: prefix, index: Link(ops, r), report: r, lowered: map[*Op]*opgen.Op{}}
	var forward []*Op
	for _, op := range ops {
		staticOnly := filepath.Base(op.Pos.File.Path) == FusedFiles[0] && !op.Eager
		if f.index[op.Name] == op && !staticOnly && op.checkLinked(f.index, false, r) && op.Forward == nil {
			forward, f.lowered[op] = append(forward, op), f.declare(op, op.Name, op.written(), nil)
		}
	}
	for _, op := range forward {
		lowered := f.lowered[op]
		lowered.Body = f.invocation(op, func(p *Param) *opgen.Formula { return argValue(lowered, p) })
		if lowered.Body != nil && op.Backward.Name == "" {
			lowered.NonDifferentiable = lowered.NonDifferentiable || lowered.Body.Op.NonDifferentiable
		}
		f.differentiate(op, lowered)
		f.addVariant(op, lowered)
	}
	return f.ops
}

// isView reports whether all that the op gives is a view of its first input.
func (op *Op) isView() bool {
	return len(op.View) == 1 && len(op.Outputs) == 1 && op.View[0].In.Index == 0 && !op.View[0].In.Optional && op.Stem() == op.Name
}

// written returns the outputs that are inputs, changed. Beside other outputs that
// a caller gets, a "view" is one of those.
func (op *Op) written() (pairs []Pair) {
	shown := slices.DeleteFunc(slices.Clone(op.Outputs), func(p *Param) bool { return p.Intermediate })
	if len(shown) > 1 || op.Stem() != op.Name {
		pairs = op.View
	}
	if op.Stem() != op.Name {
		return slices.Concat(pairs, op.InPlace)
	}
	return pairs
}

// declare adds an op with no gradient yet. A backward op is given its forward one.
func (f *family) declare(op *Op, name string, written []Pair, forward *opgen.Op) *opgen.Op {
	name = f.prefix + name
	lowered := &opgen.Op{
		Name: name, Pos: op.Pos, BpropExpander: true,
		Class:    opgen.Ident{Name: opgen.ClassName(name), Pos: op.Pos},
		Function: opgen.Ident{Name: name, Pos: op.Pos},
		View:     forward == nil && op.isView(),

		NonDifferentiable: op.Backward.Name == "" && slices.Contains(op.Traits, forwardOnly),
	}
	if forward != nil {
		lowered.Doc = "The gradient of " + forward.Name + "."
	}
	for _, p := range op.Args() {
		lowered.Args = append(lowered.Args, f.arg(p, len(lowered.Args), p.Optional || mayLack(p, forward)))
	}
	for _, p := range op.Outputs {
		t := meanings[p.Type]
		result := &opgen.Return{Name: p.Name, Pos: p.Pos, Index: p.Index, Type: t, Source: opgen.ReturnSource{Type: t.String()}}
		if i := slices.IndexFunc(written, func(pair Pair) bool { return pair.Out == p }); i >= 0 {
			result.InPlace = lowered.Args[written[i].In.Index]
		} else {
			result.Optional = p.Type == Tensor && !lowered.View && (p.Optional || mayLack(p, forward))
		}
		if p.Intermediate {
			result.Doc = "It is there for the gradient."
		}
		lowered.Returns = append(lowered.Returns, result)
	}
	if op.Kernel != nil && op.Kernel.DataType != nil {
		for _, c := range op.Kernel.DataType.Candidates {
			if arg := argIn(lowered, c.Arg); arg != nil && !arg.Optional() && (c.Arg.Type.IsTensor() || c.Arg.Type == DataType) {
				lowered.Key = cmp.Or(lowered.Key, arg)
			}
		}
	}
	f.ops = append(f.ops, lowered)
	return lowered
}

// argIn returns what an input or attribute has become, or nil.
func argIn(lowered *opgen.Op, p *Param) *opgen.Arg {
	if p == nil {
		return nil
	}
	return lowered.Arg(p.Name)
}

// mayLack reports whether what a backward op's param stands for may be None.
func mayLack(p *Param, forward *opgen.Op) bool {
	switch role := p.From.Role; {
	case forward == nil || role == 0:
		return false
	case role == Output || role == OutputGrad:
		result := forward.Returns[p.From.Index]
		return result.Optional || result.InPlace != nil && result.InPlace.Optional()
	}
	return forwardArg(forward, p.From).Optional()
}

// forwardArg returns the arg that a source other than an output refers to.
func forwardArg(forward *opgen.Op, s Source) *opgen.Arg {
	if s.Role == Attr {
		return forward.Args[len(forward.TensorArgs())+s.Index]
	}
	return forward.Args[s.Index]
}

func (f *family) arg(p *Param, index int, optional bool) *opgen.Arg {
	arg := &opgen.Arg{Name: p.Name, Pos: p.Pos, Index: index, Type: meanings[p.Type], Casts: p.Type.casts()}
	arg.Source.Type = arg.Type.String()
	for _, t := range arg.Casts {
		arg.Source.Casts = append(arg.Source.Casts, t.String())
	}
	switch {
	case optional:
		arg.Default, arg.Source.Default = opgen.None{}, "None"
	case p.Default != nil:
		arg.Source.Default = p.Default.Source.Name
		if value, fits := p.Default.valueAs(p.Type); value != nil {
			arg.Default = value
		} else if fits { // or it has been reported
			f.report.Errorf(p.Default.Source.Pos, "only Paddle's C++ can work out the default of %s", p.Name).Hintf("write a literal")
		}
	}
	return arg
}

// addVariant adds x_ for an op x that can work in place. A view has none, since a tensor's shape never changes.
func (f *family) addVariant(op *Op, plain *opgen.Op) {
	if op.InPlace == nil || op.Stem() != op.Name || plain.View || f.index[op.Name+"_"] != nil {
		return
	}
	variant := f.declare(op, op.Name+"_", slices.Concat(op.written(), op.InPlace), nil)
	variant.Doc = "The op " + plain.Name + ", in place. With no kernel of its own, it copies that op's results."
	variant.Body = &opgen.Formula{Form: opgen.OpCall, Op: plain, Pos: op.Pos}
	for _, p := range op.Args() {
		variant.Body.Args = append(variant.Body.Args, argValue(variant, p))
	}
	f.differentiate(op, variant)
}
