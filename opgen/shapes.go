package opgen

import (
	"maps"
	"slices"

	"github.com/goopgen/go-opgen/opgen/internal/syntax"
)

// SetShapes parses and checks the op's shape rules, once its args are known.
// The maps give the text of the rule for each arg and return that has one. Bounds are checked here too, since they may use the rules' names.
func (op *Op) SetShapes(patterns map[*Arg]Ident, results map[*Return]Ident, r *Report) {
	c := shapeChecker{op: op, report: r, names: map[string]*shapeName{}}
	parsed := map[*Arg]*syntax.Node{}
	for _, arg := range op.Args {
		if text, ok := patterns[arg]; ok {
			if parsed[arg] = c.parse(text, arg.Name, arg.Type); parsed[arg] != nil {
				c.declare(arg, parsed[arg])
			} else {
				c.incomplete = true
			}
		}
	}
	for _, arg := range op.Args {
		if node := parsed[arg]; node != nil {
			c.text = patterns[arg]
			arg.Shape = c.pattern(node)
		}
	}
	for _, arg := range op.Args {
		c.checkBounds(arg)
	}
	for _, result := range op.Returns {
		if text, ok := results[result]; ok {
			result.Shape = &Expr{Form: ListForm, Sort: DimsSort} // so that a faulty rule is reported once
			if node := c.parse(text, result.Name, result.Type); node != nil {
				result.Shape = c.expect(node, DimsSort)
			}
		}
	}
}

type shapeChecker struct {
	op         *Op
	report     *Report
	text       Ident // the rule being checked
	names      map[string]*shapeName
	incomplete bool // a pattern did not parse, so unknown names prove nothing
	argsOnly   bool // the expression runs before any name is bound
}

// A shapeName is a dimension or group that some pattern binds.
type shapeName struct {
	form   Form
	always bool // a required arg binds it
}

func (c *shapeChecker) pos(n *syntax.Node) Pos { return c.text.Slice(n.Start, n.End).Pos }

func (c *shapeChecker) parse(text Ident, owner string, t Type) *syntax.Node {
	c.text = text
	if !t.IsTensor() {
		if t.Kind != 0 {
			c.report.Errorf(text.Pos, "%s has a shape, but its type is %v", owner, t).Hintf("only a tensor can have one")
		}
		return nil
	}
	node, err := syntax.Parse(text.Name)
	if err != nil {
		c.report.Errorf(text.Slice(err.Start, err.End).Pos, "the shape of %s: %v", owner, err).
			Hintf("a shape looks like [*batch, m, n] or [...dims, 3]")
		return nil
	}
	return node
}

// binder returns the name that an item of a pattern binds, and its form.
func (c *shapeChecker) binder(item *syntax.Node) (string, Form) {
	form := DimForm
	switch item.Kind {
	case syntax.Star:
		form, item = BroadcastForm, item.Args[0]
	case syntax.Ellipsis:
		form, item = ExactForm, item.Args[0]
	}
	if item.Kind != syntax.Name || c.op.Arg(item.Text) != nil {
		return "", 0
	}
	return item.Text, form
}

// declare notes the names that an arg's pattern binds.
func (c *shapeChecker) declare(arg *Arg, pattern *syntax.Node) {
	if pattern.Kind != syntax.List {
		return
	}
	groups := 0
	for _, item := range pattern.Args {
		name, form := c.binder(item)
		if name == "" {
			continue
		}
		if c.names[name] == nil {
			c.names[name] = &shapeName{form: form}
		}
		known := c.names[name]
		known.always = known.always || !arg.Optional()
		if known.form != form {
			c.report.Errorf(c.pos(item), "%s is written in two ways", name).Hintf("an earlier pattern has %s", known.form.spell(name))
		}
		if form != DimForm {
			if groups++; groups == 2 {
				c.report.Errorf(c.pos(item), "the shape of %s has two groups of axes", arg.Name).Hintf("their lengths cannot be told; keep one")
			}
		}
	}
}

func (f Form) spell(name string) string {
	return map[Form]string{BroadcastForm: "*", ExactForm: "..."}[f] + name
}

func (c *shapeChecker) pattern(n *syntax.Node) *Expr {
	defer func() { c.argsOnly = false }()
	if c.argsOnly = true; n.Kind != syntax.List {
		return c.expect(n, DimsSort)
	}
	list := &Expr{Form: ListForm, Sort: DimsSort, Pos: c.pos(n)}
	for _, item := range n.Args {
		if name, form := c.binder(item); name != "" {
			list.Args = append(list.Args, c.named(item, name, form))
			continue
		}
		if item.Kind == syntax.Int && item.Int < 0 {
			c.report.Errorf(c.pos(item), "no axis has size %d", item.Int).Hintf("for any size, write a name")
		}
		c.argsOnly = item.Kind == syntax.Star || item.Kind == syntax.Ellipsis
		list.Args = append(list.Args, c.item(item))
	}
	return list
}

func (c *shapeChecker) named(n *syntax.Node, name string, form Form) *Expr {
	if form == DimForm {
		return &Expr{Form: form, Sort: SizeSort, Pos: c.pos(n), Name: name}
	}
	return &Expr{Form: form, Sort: DimsSort, Pos: c.pos(n), Name: name}
}

func (c *shapeChecker) item(n *syntax.Node) *Expr {
	if n.Kind == syntax.Star || n.Kind == syntax.Ellipsis {
		return c.expect(n.Args[0], DimsSort)
	}
	return c.expect(n, SizeSort)
}

// expect checks that n is of the wanted sort. After an error, the tree that it
// returns has no sort, which no caller reports again.
func (c *shapeChecker) expect(n *syntax.Node, want Sort) *Expr {
	e := c.expr(n)
	source := c.text.Name[n.Start:n.End]
	switch {
	case e.Sort == 0 || want == AxesSort && (e.Sort == SizeSort || e.Sort == DimsSort):
	case e.Sort != want:
		d := c.report.Errorf(c.pos(n), "%s is %v, but %v is needed here", source, e.Sort, want)
		if want == SizeSort && e.Sort == DimsSort {
			d.Hintf("write *%s for all its axes, or %[1]s[0] for one", source)
		} else if want == DimsSort && e.Sort == SizeSort {
			d.Hintf("write [%s]", source)
		}
	case e.Form == ArgForm && e.Arg.Optional():
		c.report.Errorf(c.pos(n), "%s may be None, so a shape cannot depend on it", source).Hintf("give it another default, or use infer")
	}
	return e
}

func (c *shapeChecker) expr(n *syntax.Node) *Expr {
	pos := c.pos(n)
	switch n.Kind {
	case syntax.Int:
		return &Expr{Form: ConstForm, Sort: SizeSort, Pos: pos, Int: n.Int}
	case syntax.Name:
		return c.reference(n)
	case syntax.List, syntax.Tuple:
		list := &Expr{Form: ListForm, Sort: DimsSort, Pos: pos}
		for _, item := range n.Args {
			list.Args = append(list.Args, c.item(item))
		}
		return list
	case syntax.Negate:
		return c.call(n, "sub", []*syntax.Node{{Kind: syntax.Int, Start: n.Start, End: n.Start}, n.Args[0]})
	case syntax.Index:
		return c.call(n, "index", n.Args)
	case syntax.Call:
		return c.call(n, n.Text, n.Args)
	case syntax.Binary:
		if name := operatorFunctions[n.Text]; name != "" {
			return c.call(n, name, n.Args)
		}
		c.report.Errorf(pos, "a shape rule has no %s", n.Text).Hintf("sizes are integers: use + - * // %% or ceil_div")
	default:
		c.report.Errorf(pos, "%s cannot be part of a shape", c.text.Name[n.Start:n.End]).Hintf("use ints, dimensions, args and shape functions")
	}
	return &Expr{}
}

func (c *shapeChecker) call(n *syntax.Node, name string, args []*syntax.Node) *Expr {
	function, ok := shapeFunctions[name]
	if !ok {
		c.report.Errorf(c.pos(n), "%s is not a shape function", name).Suggest(name, slices.Sorted(maps.Keys(shapeFunctions)))
		return &Expr{}
	}
	if len(args) != len(function.Params) {
		c.report.Errorf(c.pos(n), "%s takes %d args, not %d", name, len(function.Params), len(args)).Hintf("it takes %s", joinSorts(function.Params))
		return &Expr{}
	}
	call := &Expr{Form: CallForm, Sort: function.Result, Pos: c.pos(n), Name: name}
	for i, arg := range args {
		call.Args = append(call.Args, c.expect(arg, function.Params[i]))
	}
	return call
}

func joinSorts(sorts []Sort) string {
	text := sorts[0].String()
	for _, sort := range sorts[1:] {
		text += ", " + sort.String()
	}
	return text
}

var argSorts = map[Type]Sort{
	IntKind.Type(): SizeSort, BoolKind.Type(): FlagSort,
	TensorKind.Type(): DimsSort, IntKind.Tuple(): DimsSort, IntKind.List(): DimsSort,
	TensorKind.Tuple(): TensorsSort, TensorKind.List(): TensorsSort,
}

// reference resolves a name: to an arg if there is one, so no word is reserved.
func (c *shapeChecker) reference(n *syntax.Node) *Expr {
	pos, name := c.pos(n), n.Text
	if arg := c.op.Arg(name); arg != nil {
		if argSorts[arg.Type] == 0 && arg.Type.Kind != 0 {
			c.report.Errorf(pos, "a shape cannot depend on %s, whose type is %v", name, arg.Type).Hintf("use infer")
		}
		return &Expr{Form: ArgForm, Sort: argSorts[arg.Type], Pos: pos, Arg: arg}
	}
	known := c.names[name]
	flag, isFlag := namedValues[name].(Bool)
	switch {
	case known == nil && isFlag:
		return &Expr{Form: ConstForm, Sort: FlagSort, Pos: pos, Int: map[Bool]int64{true: 1}[flag]}
	case known == nil && c.incomplete:
	case known == nil:
		c.report.Errorf(pos, "%s is neither an arg of %s nor named in the shape of one", name, c.op.Name).
			Suggest(name, append(slices.Sorted(maps.Keys(c.names)), c.op.ArgNames()...))
	case c.argsOnly:
		c.report.Errorf(pos, "a run of axes in an arg's shape can depend only on args, not on %s", name).Hintf("list the axes one by one")
	case !known.always:
		c.report.Errorf(pos, "%s is known only when an optional arg is given", name).Hintf("name it in the shape of a required arg too")
	default:
		return c.named(n, name, known.form)
	}
	return &Expr{}
}
