package paddle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

const gradSuffix = "_grad"

// traceParams finds each param of a backward op in its forward signature.
func (o opReader) traceParams() {
	f := o.Forward
	source := func(role Role, among []*Param, name string) Source {
		if p := find(among, name); p != nil {
			return Source{role, p.Index}
		}
		return Source{}
	}
	gradSource := func(role Role, among []*Param, name string) Source {
		if of, isGrad := strings.CutSuffix(name, gradSuffix); isGrad {
			return source(role, among, of)
		}
		return Source{}
	}
	for _, p := range o.Inputs {
		p.From = cmp.Or(source(Input, f.Inputs, p.Name), source(Output, f.Outputs, p.Name), gradSource(OutputGrad, f.Outputs, p.Name))
		if p.From.Role == 0 {
			choices := names(slices.Concat(f.Inputs, f.Outputs))
			for _, output := range f.Outputs {
				choices = append(choices, output.Name+gradSuffix)
			}
			o.report.Errorf(p.Pos, "%s is not an input or output of %s, nor the gradient of an output", p.Name, f.Name).Suggest(p.Name, choices)
		}
	}
	for _, p := range o.Attrs {
		switch p.From = source(Attr, f.Attrs, p.Name); {
		case p.From.Role != 0 && meanings[p.Type] != meanings[f.Attrs[p.From.Index].Type]:
			o.report.Warnf(p.Pos, "%s is %s here, but %s in %s", p.Name, p.Type, f.Attrs[p.From.Index].Type, f.Name).Hintf("give both one type")
		case p.From.Role != 0 || p.Default != nil:
		case p.Index < len(f.Attrs) && f.Attrs[p.Index].Type == p.Type && find(o.Attrs, f.Attrs[p.Index].Name) == nil:
			p.From = Source{Attr, p.Index}
			o.report.Warnf(p.Pos, "%s is taken for %s, which %s has in its place", p.Name, f.Attrs[p.Index].Name, f.Name).Hintf("give both one name")
		default:
			o.report.Errorf(p.Pos, "%s is not an attribute of %s, and has no default", p.Name, f.Name).Suggest(p.Name, names(f.Attrs))
		}
	}
	for _, p := range o.Outputs {
		p.From = cmp.Or(gradSource(InputGrad, f.Inputs, p.Name), source(Input, f.Inputs, p.Name))
	}
	for _, p := range slices.Concat(o.Inputs, o.Outputs) {
		if p.From.Role != 0 && p.From.In(f).Type != p.Type {
			o.report.Errorf(p.Pos, "%s is a %s, but %s of %s is a %s", p.Name, p.Type, p.From.In(f).Name, f.Name, p.From.In(f).Type).Hintf("give both one type")
		}
	}
}

// An Index finds ops by name.
type Index map[string]*Op

// Find also takes a name with or without the underscore that marks an op as in place.
func (x Index) Find(name string) *Op { return cmp.Or(x[name], x[name+"_"], x[stem(name)]) }

func (x Index) names() []string { return slices.Sorted(maps.Keys(x)) }

// Link ties the ops of one family to each other, and checks each backward op against
// its forward op. A name that leads nowhere is left for the ops' users to judge.
func Link(ops []*Op, r *opgen.Report) Index {
	index := make(Index, len(ops))
	for _, op := range ops {
		if earlier := index[op.Name]; earlier != nil {
			r.Errorf(op.Pos, "op %s is already defined at %v", op.Name, earlier.Pos).Hintf("rename or remove one of them")
			continue
		}
		index[op.Name] = op
	}
	for _, op := range ops {
		switch grad := index[op.Backward.Name]; {
		case grad == nil:
		case grad.Forward == nil:
			r.Errorf(op.Backward.Pos, "%s is not a backward op", grad.Name).Hintf("define it with backward_op")
		case grad.fits(op, r):
			op.Grad = grad
			if index.Find(grad.Forward.Name) == nil {
				r.Errorf(grad.Forward.Pos, "the forward op %s is not defined", grad.Forward.Name).Hintf("write %s, which names %s", op.Name, grad.Name)
			}
		}
	}
	for _, op := range ops {
		if op.Forward != nil {
			op.linkForward(index.Find(op.Forward.Name), r)
		}
	}
	for _, op := range ops {
		op.breakCycle(len(ops), r)
	}
	return index
}

func (op *Op) linkForward(forward *Op, r *opgen.Report) {
	switch {
	case forward == nil:
	case forward.Backward.Name == op.Name:
		if forward.Grad != nil {
			op.Of = forward
		}
	case forward.Backward.Name != "":
		r.Errorf(op.Forward.Pos, "%s is the backward op of %s, but that names %s", op.Name, forward.Name, forward.Backward.Name).Hintf("make the two agree")
	case forward.Forward == nil || forward.Grad != nil:
		r.Warnf(op.Forward.Pos, "%s is not used, because %s does not name it", op.Name, forward.Name).Hintf(`add "backward : %s" there`, op.Name)
	case op.fits(forward, r): // as in Paddle, a backward op need not name its own
		op.Of, forward.Grad = forward, op
	}
}

func (op *Op) breakCycle(most int, r *opgen.Report) {
	for next, steps := op.Grad, 0; next != nil && steps < most; next, steps = next.Grad, steps+1 {
		if next == op {
			r.Errorf(op.Pos, "%s is among its own backward ops", op.Name).Hintf("end the chain")
			op.Grad = nil
			return
		}
	}
}

// fits checks the forward signature of a backward op against the real thing, by position.
func (op *Op) fits(forward *Op, r *opgen.Report) bool {
	claimed, ok := op.Forward, true
	for _, kind := range []struct {
		name            string
		claimed, actual []*Param
	}{{"inputs", claimed.Inputs, forward.Inputs}, {"attributes", claimed.Attrs, forward.Attrs}, {"outputs", claimed.Outputs, forward.Outputs}} {
		if len(kind.claimed) > len(kind.actual) || kind.name == "outputs" && len(kind.claimed) < len(kind.actual) {
			r.Errorf(claimed.Pos, "%s has %d %s at %v, not %d", forward.Name, len(kind.actual), kind.name, forward.Pos, len(kind.claimed)).Hintf("copy its signature")
			ok = false
			continue
		}
		for i, p := range kind.claimed {
			if actual := kind.actual[i]; p.Type != actual.Type && (p.Type != "Scalar" || !actual.Type.IsScalar()) {
				r.Errorf(p.Pos, "%s is %s here, but %s at %v", p.Name, p.Type, actual.Type, actual.Pos).Hintf("copy the signature of %s", forward.Name)
				ok = false
			} else if other := find(kind.actual, p.Name); other != nil && other != actual {
				r.Errorf(p.Pos, "%s stands where %s has %s, at %v", p.Name, forward.Name, actual.Name, actual.Pos).Hintf("copy its signature, in its order")
				ok = false
			}
		}
	}
	return ok
}

// checkLinked reports the links that an op lacks, now that it is known to be used. It returns false for a backward op with no forward op.
func (op *Op) checkLinked(index Index, needsBackward bool, r *opgen.Report) bool {
	if name := op.Backward; name.Name != "" && index[name.Name] == nil {
		report := r.Warnf // Paddle writes some by hand
		if needsBackward {
			report = r.Errorf
		}
		report(name.Pos, "the backward op of %s, %s, is not defined", op.Name, name.Name).Suggest(name.Name, index.names())
	}
	if op.Forward != nil && index.Find(op.Forward.Name) == nil {
		r.Warnf(op.Forward.Pos, "%s is not used, because its forward op %s is not defined", op.Name, op.Forward.Name).Hintf("remove it")
	}
	return op.Forward == nil || op.Of != nil
}
