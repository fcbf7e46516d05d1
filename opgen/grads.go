package opgen

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen/internal/syntax"
)

// LinkGrads parses and checks every gradient formula, once the library is
// finished. Formulas may call the ops of the imported libraries too.
func (l *Library) LinkGrads(imports []*Library, r *Report) {
	if l.Imports = imports; l.Partial {
		return
	}
	for _, op := range l.Ops {
		for _, grad := range op.Grads {
			if grad.Formula != nil {
				continue
			}
			node, err := syntax.Parse(grad.Source.Name)
			if err != nil {
				r.Errorf(grad.Source.Slice(err.Start, err.End).Pos, "a gradient of %s: %v", op.Name, err).
					Hintf("a formula looks like mul(dout, b)")
				continue
			}
			c := formulaChecker{shapeChecker{op: op, report: r, text: grad.Source, names: op.shapeNames()}, l, grad, nil, nil}
			grad.Formula = c.formula(node)
			c.checkTargets(node)
		}
	}
}

// shapeNames returns the names that the op's patterns bind.
func (op *Op) shapeNames() map[string]*shapeName {
	names := map[string]*shapeName{}
	for _, arg := range op.Args {
		if arg.Shape == nil || arg.Shape.Form != ListForm {
			continue
		}
		for _, item := range arg.Shape.Args {
			if item.Form == DimForm || item.Form == BroadcastForm || item.Form == ExactForm {
				names[item.Name] = &shapeName{item.Form, !arg.Optional() || names[item.Name] != nil && names[item.Name].always}
			}
		}
	}
	return names
}

// After an error, a formulaChecker returns a tree with no type, which no caller reports again.
type formulaChecker struct {
	shapeChecker
	library       *Library
	grad          *Grad
	tested        []*Arg // optional args that an enclosing condition shows to be there
	testedResults []*Return
}

func (c *formulaChecker) errorf(n *syntax.Node, format string, args ...any) *Diagnostic {
	return c.report.Errorf(c.pos(n), format, args...)
}

func (c *formulaChecker) source(n *syntax.Node) string { return c.text.Name[n.Start:n.End] }

func (f *Formula) isNone() bool { return f.Value == None{} }

func (c *formulaChecker) checkTargets(n *syntax.Node) {
	f, targets := c.grad.Formula, c.grad.For
	if f.Type.Kind == 0 || f.isNone() {
		return
	}
	types := []Type{f.Type}
	if len(targets) > 1 && f.Form == OpCall {
		types = nil
		for _, r := range f.Op.Returns {
			types = append(types, r.Type)
		}
	}
	if len(types) != len(targets) {
		c.errorf(n, "this is for %d args, so it must call an op with as many results", len(targets)).Hintf("or give each arg a formula of its own")
		return
	}
	for i, arg := range targets {
		if types[i].Kind != TensorKind || types[i].IsSequence() != arg.Type.IsSequence() {
			c.errorf(n, "the gradient of %s must be %v, not %v", arg.Name, arg.Type, types[i]).Hintf("call an op on dout, or write None for zero")
		}
	}
}

func (c *formulaChecker) formula(n *syntax.Node) *Formula {
	f := c.build(n)
	if f == nil {
		f = &Formula{}
	}
	f.Pos = c.pos(n)
	return f
}

// ConstantFormula returns the formula for a constant.
func ConstantFormula(v Value) *Formula {
	if list, ok := v.(*Sequence); ok {
		f := &Formula{Form: TupleValue, Type: AnyKind.Tuple()}
		for _, item := range list.Items {
			f.Args = append(f.Args, ConstantFormula(item))
		}
		return f
	}
	return &Formula{Form: Constant, Type: v.kind().Type(), Value: v}
}

func (c *formulaChecker) build(n *syntax.Node) *Formula {
	switch n.Kind {
	case syntax.Int, syntax.Float, syntax.String:
		return ConstantFormula(constant(n))
	case syntax.Name:
		return c.name(n)
	case syntax.Attribute:
		return c.attribute(n)
	case syntax.Call:
		return c.opCall(n)
	case syntax.Index:
		return c.itemOf(n)
	case syntax.Negate:
		return c.operation(n, ConstantFormula(Int(-1)), "*", c.formula(n.Args[0]))
	case syntax.Binary:
		return c.operation(n, c.formula(n.Args[0]), n.Text, c.formula(n.Args[1]))
	case syntax.If:
		return c.conditional(n)
	case syntax.Tuple:
		return c.tuple(n)
	case syntax.List:
		return &Formula{Form: ShapeValue, Type: IntKind.Tuple(), Shape: c.expect(n, DimsSort)}
	}
	c.errorf(n, "%s cannot be part of a formula", c.source(n)).Hintf("* and ... belong inside a shape in [ ]")
	return nil
}

func (c *formulaChecker) result(name string) *Formula {
	if i := slices.IndexFunc(c.op.Returns, func(r *Return) bool { return r.Name == name }); i >= 0 {
		return &Formula{Form: ResultValue, Type: c.op.Returns[i].Type, Return: c.op.Returns[i]}
	}
	return nil
}

// name resolves to the spec's own names first, so no word is reserved.
func (c *formulaChecker) name(n *syntax.Node) *Formula {
	results := c.op.TensorResults()
	if arg := c.op.Arg(n.Text); arg != nil {
		return &Formula{Form: ArgValue, Type: arg.Type, Arg: arg}
	} else if f := c.result(n.Text); f != nil {
		return f
	}
	switch {
	case c.names[n.Text] != nil:
		rule := c.reference(n)
		return &Formula{Form: ShapeValue, Type: map[Sort]Type{SizeSort: IntKind.Type(), DimsSort: IntKind.Tuple()}[rule.Sort], Shape: rule}
	case constant(n) != nil:
		return ConstantFormula(constant(n))
	case n.Text == "dout" && len(results) == 1:
		return &Formula{Form: ResultGrad, Type: results[0].Type, Return: results[0]}
	case n.Text == "dout" && len(results) > 1:
		c.errorf(n, "%s has several results, so dout is ambiguous", c.op.Name).Hintf("write %s.grad", results[0].Name)
		return nil
	}
	choices := append(c.op.ArgNames(), "dout")
	for _, r := range c.op.Returns {
		choices = append(choices, r.Name)
	}
	c.errorf(n, "%s is not an arg, result or dimension of %s", n.Text, c.op.Name).Suggest(n.Text, choices)
	return nil
}

var attributeTypes = map[string]Type{
	"shape": IntKind.Tuple(), "dtype": ElementKind.Type(), "rank": IntKind.Type(), "size": IntKind.Type(),
	"zeros": TensorKind.Type(),
}

func (c *formulaChecker) attribute(n *syntax.Node) *Formula {
	base := n.Args[0]
	if base.Kind == syntax.Name && c.result(base.Text) != nil && n.Text == "grad" { // only a result has one, even if an arg has its name
		return c.resultGrad(n, c.result(base.Text))
	}
	if base.Kind == syntax.Name && base.Text == "returns" && c.op.Arg(base.Text) == nil && c.result(n.Text) != nil {
		return c.result(n.Text)
	}
	of := c.formula(base)
	switch {
	case of.Type.Kind == 0:
	case n.Text == "grad" && of.Form == ResultValue:
		return c.resultGrad(n, of)
	case n.Text == "needs_grad" && of.Form == ArgValue && of.Type.Kind == TensorKind:
		return &Formula{Form: NeedsGrad, Type: BoolKind.Type(), Arg: of.Arg}
	case attributeTypes[n.Text].Kind != 0 && of.Type.IsTensor():
		c.checkPresent(base, of)
		return &Formula{Form: Attribute, Type: attributeTypes[n.Text], Name: n.Text, Args: []*Formula{of}}
	default:
		c.errorf(n, "%s has no %s", c.source(base), n.Text).Hintf("a tensor has shape, dtype, rank, size and zeros; a result grad; and an arg needs_grad")
	}
	return nil
}

func (c *formulaChecker) resultGrad(n *syntax.Node, result *Formula) *Formula {
	if result.Type.Kind != TensorKind {
		c.errorf(n, "%s is %v, so no gradient arrives for it", result.Return.Name, result.Type).Hintf("only tensors have one")
		return nil
	}
	return &Formula{Form: ResultGrad, Type: result.Type, Return: result.Return}
}

// checkPresent reports an arg that may be None where a value is needed. An arg
// whose gradient is wanted is there, and so is one that the formula tests.
func (c *formulaChecker) checkPresent(n *syntax.Node, f *Formula) {
	if f.Return != nil && f.Return.Optional && f.Return.InPlace == nil && !slices.Contains(c.testedResults, f.Return) {
		c.errorf(n, "%s may be None, but a value is needed here", f.Return.Name).Hintf("write: ... if %s != None else ...", f.Return.Name)
	}
	if f.Form == ArgValue && f.Arg.Optional() && !slices.Contains(c.grad.For, f.Arg) && !slices.Contains(c.tested, f.Arg) {
		c.errorf(n, "%s may be None, but a value is needed here", f.Arg.Name).Hintf("write: ... if %s != None else ...", f.Arg.Name)
	}
}

func (c *formulaChecker) itemOf(n *syntax.Node) *Formula {
	tuple, index := c.formula(n.Args[0]), c.formula(n.Args[1])
	f := &Formula{Form: Item, Type: tuple.Type.Kind.Type(), Args: []*Formula{tuple, index}}
	switch {
	case tuple.Type.Kind == 0 || index.Type.Kind == 0:
		return nil
	case !tuple.Type.IsSequence() || index.Type != IntKind.Type():
		c.errorf(n, "%v cannot be indexed by %v", tuple.Type, index.Type).Hintf("index a tuple with an int; for a size, write x.shape[0]")
		return nil
	case tuple.Form == OpCall && len(tuple.Op.Returns) > 1:
		count := Int(len(tuple.Op.Returns))
		i, isConstant := index.Value.(Int)
		if !isConstant || i < -count || i >= count {
			c.errorf(n.Args[1], "%s has %d results", tuple.Op.Name, count).Hintf("write a number from 0 to %d", count-1)
			return nil
		}
		f.Type = tuple.Op.Returns[(i+count)%count].Type
	}
	c.checkPresent(n.Args[0], tuple)
	return f
}

func (c *formulaChecker) operation(n *syntax.Node, left *Formula, operator string, right *Formula) *Formula {
	f := &Formula{Form: Operation, Type: BoolKind.Type(), Name: operator, Args: []*Formula{left, right}}
	a, b := left.Type, right.Type
	numbers := !a.IsSequence() && !b.IsSequence() && a.Kind.numeric() && b.Kind.numeric()
	switch comparison := strings.HasSuffix(operator, "="); {
	case a.Kind == 0 || b.Kind == 0:
		return nil
	case comparison && (numbers || left.isNone() || right.isNone() || a == b && a.Kind != TensorKind):
		c.checkMember(n, left.Arg, right)
		c.checkMember(n, right.Arg, left)
		return f
	case !numbers || operator == "//" || operator == "%":
		c.errorf(n, "a formula cannot compute %v %s %v", a, operator, b).Hintf("it has + - * / for numbers; for tensors, call an op")
		return nil
	case operator == "/" || a.Kind == FloatKind || b.Kind == FloatKind:
		f.Type = FloatKind.Type()
	default:
		f.Type = max(a.Kind, b.Kind, IntKind).Type()
	}
	for i, operand := range n.Args {
		c.checkPresent(operand, f.Args[i+2-len(n.Args)])
	}
	return f
}

// checkMember reports a string that an arg's values rule out.
func (c *formulaChecker) checkMember(n *syntax.Node, arg *Arg, f *Formula) {
	if text, ok := f.Value.(String); ok && arg != nil && arg.Values != nil && !slices.Contains(Names(arg.Values), string(text)) {
		c.errorf(n, "%q is not among the values of %s", text, arg.Name).Suggest(string(text), Names(arg.Values))
	}
}

func (c *formulaChecker) conditional(n *syntax.Node) *Formula {
	condition := c.formula(n.Args[0])
	outer, outerResults := c.tested, c.testedResults
	branch := func(n *syntax.Node, operator string) *Formula {
		defer func() { c.tested, c.testedResults = outer, outerResults }()
		if condition.Form == Operation && condition.Name == operator && condition.Args[1].isNone() {
			c.tested = append(slices.Clip(outer), condition.Args[0].Arg)
			c.testedResults = append(slices.Clip(outerResults), condition.Args[0].Return)
		}
		f := c.formula(n)
		c.checkPresent(n, f)
		return f
	}
	then, otherwise := branch(n.Args[1], "!="), branch(n.Args[2], "==")
	f := &Formula{Form: Conditional, Type: then.Type, Args: []*Formula{condition, then, otherwise}}
	switch a, b := then.Type, otherwise.Type; {
	case condition.Type.Kind == 0 || a.Kind == 0 || b.Kind == 0:
		return nil
	case condition.Type != BoolKind.Type():
		c.errorf(n.Args[0], "a condition must be bool, not %v", condition.Type).Hintf("compare it with ==")
		return nil
	case then.isNone():
		f.Type = b
	case a == b || otherwise.isNone():
	case !a.IsSequence() && !b.IsSequence() && a.Kind.numeric() && b.Kind.numeric():
		f.Type = NumberKind.Type()
	default:
		c.errorf(n, "one branch is %v, and the other %v", a, b).Hintf("give both one type")
		return nil
	}
	return f
}

func (c *formulaChecker) tuple(n *syntax.Node) *Formula {
	f := &Formula{Form: TupleValue, Type: AnyKind.Tuple()}
	for i, node := range n.Args {
		item := c.formula(node)
		switch t := item.Type; {
		case t.Kind == 0:
			return nil
		case t.IsSequence():
			f.Type = AnyKind.Tuple()
		case i == 0 || t.Kind == f.Type.Kind:
			f.Type = t.Kind.Tuple()
		case t.Kind.numeric() && f.Type.Kind.numeric():
			f.Type = NumberKind.Tuple()
		default:
			f.Type = AnyKind.Tuple()
		}
		f.Args = append(f.Args, item)
	}
	return f
}
