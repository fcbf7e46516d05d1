package opgen

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen/internal/syntax"
)

// findOp resolves "op" or "library.op". A library's own ops come first.
func (c *formulaChecker) findOp(n *syntax.Node) (*Library, *Op) {
	qualifier, name, qualified := strings.Cut(n.Text, ".")
	if !qualified {
		name = n.Text
	}
	var found []*Library
	var choices []string
	for _, lib := range append([]*Library{c.library}, c.library.Imports...) {
		if qualified && lib.Name != qualifier {
			continue
		}
		if op := lib.Op(name); op != nil && !op.Deprecated {
			found = append(found, lib)
		}
	}
	switch {
	case len(found) == 1 || len(found) > 1 && found[0] == c.library:
		return found[0], found[0].Op(name)
	case len(found) > 1:
		c.errorf(n, "both %s and %s have an op %s", found[0].Name, found[1].Name, name).Hintf("write %s.%s", found[0].Name, name)
		return nil, nil
	}
	for _, lib := range append([]*Library{c.library}, c.library.Imports...) {
		for _, op := range lib.Callable() {
			choices = append(choices, map[bool]string{true: lib.Name + "."}[qualified]+op.Name)
		}
	}
	d := c.errorf(n, "%s is not an op", n.Text).Hintf("define it, or list a library that has it under imports in the config")
	if NearMiss(n.Text, choices) != "" {
		d.Suggest(n.Text, choices)
	}
	return nil, nil
}

func (c *formulaChecker) opCall(n *syntax.Node) *Formula {
	lib, op := c.findOp(n)
	if op == nil {
		return nil
	}
	if slices.ContainsFunc(op.Args, func(a *Arg) bool { return a.Written }) || len(op.Returns) == 0 {
		c.errorf(n, "%s writes in place or returns nothing, so a formula cannot call it", op.Name).Hintf("call an op that returns a new tensor")
		return nil
	}
	if op.IsComm() {
		c.errorf(n, "%s is a comm op, which a formula cannot wait for", op.Name).Hintf("write a gradient function")
		return nil
	}
	f := &Formula{Form: OpCall, Type: resultsType(op), Op: op, Args: make([]*Formula, len(op.Args))}
	if lib != c.library {
		f.Library = lib
	}

	sound, byName := true, false
	for i, node := range n.Args {
		var param *Arg
		switch {
		case node.Kind == syntax.Keyword:
			if param, byName = op.Arg(node.Text), true; param == nil {
				c.errorf(node, "%s has no arg %s", op.Name, node.Text).Suggest(node.Text, op.ArgNames())
			}
			node = node.Args[0]
		case byName || i >= len(op.Args):
			c.errorf(node, "%s has no place for this arg", op.Name).Hintf("it takes %s; args by name come last", strings.Join(op.ArgNames(), ", "))
		default:
			param = op.Args[i]
		}
		switch {
		case param == nil:
			sound = false
		case f.Args[param.Index] != nil:
			c.errorf(node, "%s is given twice", param.Name).Hintf("remove one")
		default:
			f.Args[param.Index] = c.argument(node, op, param)
		}
	}
	for _, param := range op.Args {
		if sound && f.Args[param.Index] == nil && param.Default == nil {
			c.errorf(n, "the call of %s lacks its arg %s", op.Name, param.Name).Hintf("it takes %s", strings.Join(op.ArgNames(), ", "))
		}
	}
	return f
}

func resultsType(op *Op) Type {
	switch {
	case len(op.Returns) == 1:
		return op.Returns[0].Type
	case slices.ContainsFunc(op.Returns, func(r *Return) bool { return !r.Type.IsTensor() }):
		return AnyKind.Tuple()
	}
	return TensorKind.Tuple()
}

// argument checks what a call passes for param.
func (c *formulaChecker) argument(n *syntax.Node, op *Op, param *Arg) *Formula {
	f := c.formula(n)
	if f.Type.Kind == 0 || param.Type.Kind == 0 || f.isNone() && param.Optional() {
		return f
	}
	if !param.Optional() {
		c.checkPresent(n, f)
	}
	c.checkMember(n, param, f)
	given := f.Type
	if f.Form == TupleValue && len(f.Args) == 0 {
		given.Kind = param.Type.Kind
	}
	switch {
	case param.accepts(given):
	case !given.IsSequence() && given.Kind.numeric() && param.accepts(FloatKind.Type()):
		return &Formula{Form: Operation, Type: FloatKind.Type(), Pos: f.Pos, Name: "*", Args: []*Formula{f, ConstantFormula(Float(1))}}
	default:
		c.errorf(n, "%s of %s must be %v, not %v", param.Name, op.Name, param.Type, given).Hintf("pass that type, or add a type_cast to %s", op.Name)
	}
	return f
}

// accepts reports whether a caller may pass the arg a value of type t.
func (a *Arg) accepts(t Type) bool {
	if a.Type.Container == InList && t.IsSequence() {
		t.Container = InList
	}
	return slices.ContainsFunc(append([]Type{a.Type}, a.Casts...), func(allowed Type) bool {
		fits := allowed.Kind == t.Kind || allowed.Kind == AnyKind || allowed.Kind == NumberKind && t.Kind.numeric()
		return allowed == AnyKind.Type() || fits && allowed.Container == t.Container
	})
}
