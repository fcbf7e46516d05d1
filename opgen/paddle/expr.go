package paddle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// An Expr is a C++ expression in a spec: a default, a size, or a call.
type Expr struct {
	Form   Form
	Source opgen.Ident // as it is written

	Text     string // a name, an operator, or the value of a string
	TypeArgs []*Expr
	Int      int64
	Float    float64
	Suffixed bool // an int is a long, and a float is of single precision
	Args     []*Expr
}

// A Form is the syntax of an [Expr].
type Form uint8

// The forms.
const (
	IntForm         Form = iota + 1
	FloatForm            // 0.5f
	StringForm           // "text"
	NameForm             // Text<TypeArgs>
	CallForm             // Text<TypeArgs>(Args)
	BracesForm           // Text<TypeArgs>{Args}, or with no Text {Args}
	UnaryForm            // Text Args[0]
	BinaryForm           // Args[0] Text Args[1]
	ConditionalForm      // Args[0] ? Args[1] : Args[2]
	MethodForm           // Args[0].Text(Args[1:])
	IndexForm            // Args[0][Args[1]]
)

// Inside returns the text between the brackets of a call.
func (e *Expr) Inside() string {
	return e.Source.Name[strings.Index(e.Source.Name, "(")+1 : len(e.Source.Name)-1]
}

// IsFixed reports whether e is made only of literals, arithmetic, and C++'s own names and calls.
func (e *Expr) IsFixed() bool {
	if e.Form > BinaryForm || e.Form == BinaryForm && precedences[e.Text] < precedences["<<"] {
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.IsFixed() })
}

var precedences = map[string]int{
	"=": 1, "||": 2, "&&": 3, "==": 4, "!=": 4, "<": 5, "<=": 5, ">": 5, ">=": 5, "<<": 6, "+": 7, "-": 7, "*": 8, "/": 8, "%": 8,
}

func parseExpr(text opgen.Ident, example string, r *opgen.Report) *Expr {
	var e *Expr
	if !parse(text, example, r, func(p *parser) { e = p.expr() }) {
		return nil
	}
	return e
}

// node gives e its text.
func (p *parser) node(start int, e *Expr) *Expr {
	e.Source = p.since(start)
	return e
}

// descend counts a level. A chain of operators nests as brackets do.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail("this nests deeper than the limit of %d", maxDepth)
	}
}

func (p *parser) expr() *Expr {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.descend()
	start := p.start
	condition := p.binary(1)
	if !p.take("?") {
		return condition
	}
	then := p.expr()
	p.expect(":")
	return p.node(start, &Expr{Form: ConditionalForm, Args: []*Expr{condition, then, p.expr()}})
}

func (p *parser) binary(least int) *Expr {
	start := p.start
	left := p.unary()
	for operator := p.token; precedences[operator] >= least; operator = p.token {
		p.next()
		p.descend()
		left = p.node(start, &Expr{Form: BinaryForm, Text: operator, Args: []*Expr{left, p.binary(precedences[operator] + 1)}})
	}
	return left
}

func (p *parser) unary() *Expr {
	start := p.start
	if operator := p.token; p.take("-") || p.take("+") {
		p.descend()
		return p.node(start, &Expr{Form: UnaryForm, Text: operator, Args: []*Expr{p.unary()}})
	}
	for e := p.node(start, p.operand()); ; p.descend() {
		switch {
		case p.take("."):
			e = &Expr{Form: MethodForm, Text: p.name().Name, Args: []*Expr{e}}
			p.expect("(")
			p.exprs(e, ")")
		case p.take("["):
			e = &Expr{Form: IndexForm, Args: []*Expr{e, p.expr()}}
			p.expect("]")
		default:
			return e
		}
		p.node(start, e)
	}
}

func (p *parser) exprs(e *Expr, closing string) *Expr {
	p.list(closing, func() { e.Args = append(e.Args, p.expr()) })
	return e
}

func (p *parser) operand() *Expr {
	switch {
	case p.take("("):
		e := p.expr()
		p.expect(")")
		return e
	case p.take("{"):
		return p.exprs(&Expr{Form: BracesForm}, "}")
	case p.atName():
		e := p.typeName()
		if p.take("(") {
			e.Form = CallForm
			return p.exprs(e, ")")
		} else if p.take("{") {
			e.Form = BracesForm
			return p.exprs(e, "}")
		}
		return e
	}
	e := p.literal()
	p.next()
	return e
}

// typeName takes "<" for the start of template args only after a name with a namespace.
func (p *parser) typeName() *Expr {
	e := &Expr{Form: NameForm, Text: p.qualifiedName().Name}
	if strings.Contains(e.Text, "::") && p.take("<") {
		p.descend()
		p.list(">", func() { e.TypeArgs = append(e.TypeArgs, p.typeName()) })
	}
	return e
}

func (p *parser) literal() *Expr {
	token := p.token
	if strings.HasPrefix(token, `"`) {
		text, err := strconv.Unquote(strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\?`, `?`).Replace(token))
		if err != nil {
			p.fail("this string is not closed, or has an unknown escape")
		}
		return &Expr{Form: StringForm, Text: text}
	}
	if token == "" || !isDigit(token[0]) && token[0] != '.' {
		p.unexpected("a value")
	}
	digits := strings.TrimRight(token, "lL")
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return &Expr{Form: IntForm, Int: n, Suffixed: digits != token}
	}
	digits = strings.TrimRight(token, "fF")
	x, err := strconv.ParseFloat(digits, 64)
	if err != nil || !strings.ContainsAny(digits, ".eE") {
		p.fail("%s is not a number that fits 64 bits", token)
	}
	return &Expr{Form: FloatForm, Float: x, Suffixed: digits != token}
}
