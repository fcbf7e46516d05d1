package paddle

import (
	"cmp"
	_ "embed" // for the var types
	"slices"
	"strings"
	"sync"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// A Set is the ops whose operators go into one group of files.
type Set struct {
	Ops      []*Op
	Index    Index // from [Link], of these ops and perhaps more
	Excluded []opgen.Ident
	Sparse   bool // they take no legacy names, and their operators have a prefix
	Compats  *Compats
	Versions []*Version
}

const sparsePrefix = "sparse_"

// Sparse operators have no entries in op_compat.yaml, but do have this legacy name.
var sparseCompat = &Compat{Names: map[string]string{"data_format": "data_layout"}}

//go:embed vartypes.yaml
var varTypesText []byte

var builtinCompats = sync.OnceValue(func() *Compats {
	all, r := new(Compats), new(opgen.Report)
	documents, _ := yamlfile.Parse(&opgen.File{Path: "vartypes.yaml", Text: varTypesText}, r)
	all.Read(documents, r)
	return all
})

// Operators returns those of the set: each forward one, followed by its backward ones.
// Last come the backward ones that no forward one leads to.
func (s *Set) Operators(r *opgen.Report) (operators []*Operator) {
	excluded := map[string]bool{}
	for _, name := range s.Excluded {
		excluded[strings.TrimRight(name.Name, "_")] = true
	}
	pending := map[*Op]bool{}
	for _, op := range s.Ops {
		if !excluded[op.Stem()] {
			pending[op] = true
			op.checkLinked(s.Index, true, r)
		}
	}
	for _, op := range s.Ops {
		if pending[op] && op.Forward == nil {
			operators = append(operators, s.chain(op, pending, r)...)
		}
	}
	for _, op := range s.Ops {
		if pending[op] {
			operators = append(operators, s.operator(op, new(Compat), r))
		}
	}

	byName, byOp := map[string]*Operator{}, map[string]*Operator{}
	for _, o := range operators {
		if other := byName[o.Name]; other != nil {
			r.Errorf(o.Op.Pos, "%s and %s at %v are both the operator %s", o.Op.Name, other.Op.Name, other.Op.Pos, o.Name).Hintf("rename or exclude one")
		}
		byName[o.Name], byOp[o.Op.Stem()] = o, o
	}
	s.attachNotes(byOp)
	for _, o := range operators {
		o.check(byOp, r)
	}
	return operators
}

func (s *Set) operator(op *Op, c *Compat, r *opgen.Report) *Operator {
	if s.Sparse {
		return newOperator(op, sparsePrefix+op.Stem(), sparseCompat, r)
	}
	return newOperator(op, op.Stem(), c, r)
}

// chain makes the operators of a forward op and its backward ops, and takes those out of pending.
func (s *Set) chain(op *Op, pending map[*Op]bool, r *opgen.Report) (chain []*Operator) {
	compat := new(Compat)
	if s.Compats != nil && !s.Sparse {
		compat = cmp.Or(s.Compats.byOp[op.Stem()], compat)
	}
	for order := 0; op != nil; order, op = order+1, op.Grad {
		if !pending[op] {
			previous := chain[order-1].Op
			r.Errorf(cmp.Or(previous.Backward, previous.Ident).Pos, "%s needs %s, which is excluded, in another set, or taken by another op", previous.Name, op.Name).
				Hintf("exclude both or neither")
			break
		}
		delete(pending, op)
		// Legacy names reach the first backward op in any case, and the rest only if they are listed.
		names := compat
		if order > max(len(compat.Backward), 1) {
			names = new(Compat)
		}
		o := s.operator(op, names, r)
		switch {
		case order == 0:
			o.Name = cmp.Or(compat.Operator.Name, o.Name)
		case order <= len(compat.Backward):
			o.Name = compat.Backward[order-1].Operator.Name
		}
		if order > 0 {
			o.Of, chain[order-1].Grad = chain[order-1], o
		}
		o.adopt(compat, order)
		chain = append(chain, o)
	}
	return chain
}

// adopt takes what an entry says of the operator at some order of its chain.
func (o *Operator) adopt(c *Compat, order int) {
	if order <= 1 {
		o.ComplexPromote = opgen.Names(c.ComplexPromote)
	}
	if order <= len(c.Backward) {
		o.KernelKeyFunc = c.KernelKeyFuncs[o.Op.Stem()].Name
		for _, output := range o.Outputs {
			output.KeepEmpty = slices.Contains(opgen.Names(c.KeepEmptyGrads), output.Name)
		}
	}
}

// attachNotes adds what other files say of an op by its name.
func (s *Set) attachNotes(operators map[string]*Operator) {
	if s.Sparse {
		return
	}
	for _, compats := range []*Compats{builtinCompats(), cmp.Or(s.Compats, new(Compats))} {
		for _, c := range compats.List {
			for _, name := range c.ManualSignature {
				if o := operators[stem(name.Name)]; o != nil {
					o.ManualSignature = true
				}
			}
			for name, varType := range c.VarTypes {
				if o := operators[name]; o != nil && (compats == s.Compats || o.hasKey(varType.Output) && o.hasKey(varType.Input)) {
					o.VarType = varType
				}
			}
		}
	}
	for _, version := range s.Versions {
		if o := operators[version.Op.Name]; o != nil && o.Op.Forward == nil {
			o.Checkpoints = append(o.Checkpoints, version.Checkpoints...)
		}
	}
}

func (o *Operator) hasKey(key string) bool {
	return slices.ContainsFunc(slices.Concat(o.Inputs, o.Outputs), func(s *Slot) bool { return s.Key() == key })
}
