package paddle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// WarnUnused reports the entries that nothing has taken, given all the operators and ops that there are.
func WarnUnused(compats *Compats, versions []*Version, excluded []opgen.Ident, operators []*Operator, ops []*Op, r *opgen.Report) {
	defined, byOp, byName := map[string][]*Op{}, map[string]*Operator{}, map[string]*Operator{}
	for _, op := range ops {
		defined[op.Stem()] = append(defined[op.Stem()], op)
	}
	for _, o := range operators {
		byOp[o.KernelName], byName[o.Name] = o, o
	}
	for _, c := range compats.List {
		if byOp[c.Op.Name] != nil {
			c.warnUnknownParams(defined[c.Op.Name], r)
		} else if defined[c.Op.Name] == nil && c.ExtraAttrs == nil {
			r.Warnf(c.Op.Pos, "this entry has no effect here: no op is named %s", c.Op.Name).Hintf("remove it, unless another generator reads it")
		}
	}
	for _, name := range excluded {
		if defined[stem(name.Name)] == nil {
			r.Warnf(name.Pos, "this excludes nothing: no op is named %s", name.Name).Hintf("remove it")
		}
	}
	for _, version := range versions {
		name := version.Op.Name
		if o := byOp[name]; o != nil && o.Checkpoints != nil {
			continue
		}
		d := r.Warnf(version.Op.Pos, "these versions are not registered: no operator is generated from an op named %s", name).Hintf("remove them")
		if o := cmp.Or(byOp[stem(name)], byName[name]); o != nil && o.Op.Forward == nil {
			d.Hintf("write %s", o.KernelName)
		}
	}
}

// warnUnknownParams reports the names in an entry that none of its ops, nor their backward ops, has.
func (c *Compat) warnUnknownParams(ops []*Op, r *opgen.Report) {
	var known []string
	for _, op := range ops {
		for ; op != nil; op = op.Grad {
			known = append(known, names(append(op.Args(), op.Outputs...))...)
			if op.Forward != nil {
				known = append(known, names(append(op.Forward.Args(), op.Forward.Outputs...))...)
			}
		}
	}
	for _, name := range c.mentioned {
		isExtra := find(c.ExtraAttrs, c.Names[name.Name]) != nil
		if !isExtra && !slices.Contains(known, strings.TrimSuffix(name.Name, gradSuffix)) && !slices.Contains(known, name.Name) {
			r.Warnf(name.Pos, "this has no effect: %s has no param named %s", c.Op.Name, name.Name).Suggest(name.Name, known)
		}
	}
}
