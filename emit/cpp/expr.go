package cpp

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func (n Name) spell(p *printer) { n.expr(p) }

func (t *Template) spell(p *printer) {
	t.Of.spell(p)
	p.Inline(func() { p.List("<", ">", len(t.Args), true, func(i int) { t.Args[i].spell(p) }) })
}

// As an expression, it is the arg of a macro.
func (t *Template) expr(p *printer) { t.spell(p) }

func (c Const) spell(p *printer) {
	if _, ok := c.Of.(Pointer); ok {
		c.Of.spell(p)
		p.Write(" const")
		return
	}
	p.Write("const ")
	c.Of.spell(p)
}

func (t Pointer) spell(p *printer) {
	t.To.spell(p)
	p.Write("*")
}

func (t Ref) spell(p *printer) {
	t.To.spell(p)
	p.Write("&")
}

func (f *FuncType) spell(p *printer) {
	f.Result.spell(p)
	p.params(f.Params)
}

func (p *printer) params(params []Param) {
	p.List("(", ")", len(params), true, func(i int) {
		if params[i].MaybeUnused {
			p.Write("[[maybe_unused]] ")
		}
		params[i].Type.spell(p)
		if params[i].Name != "" {
			p.Write(" ", params[i].Name)
		}
		if params[i].Default != nil {
			p.Write(" = ")
			params[i].Default.expr(p)
		}
	})
}

func (n Name) expr(p *printer) {
	if n.Include != "" {
		p.includes[n.Include] = true
	}
	p.Write(n.Name)
}

func (n Int) expr(p *printer) {
	if n == math.MinInt64 { // C++ has no negative literals, and this one's magnitude does not fit
		Name{"INT64_MIN", "<cstdint>"}.expr(p)
		return
	}
	p.Write(strconv.FormatInt(int64(n), 10))
}

func (n Long) expr(p *printer) {
	if Int(n).expr(p); n != math.MinInt64 {
		p.Write("L")
	}
}

func (x Float) expr(p *printer) {
	Real(x).expr(p)
	p.Write("f")
}

func (x Real) expr(p *printer) {
	text := strconv.FormatFloat(float64(x), 'g', -1, 64)
	if p.Write(text); !strings.ContainsAny(text, ".e") {
		p.Write(".0")
	}
}

func (s Str) expr(p *printer) {
	p.Write(`"`)
	plain := 0
	for i, c := range []byte(s) {
		escape := ""
		switch {
		case c == '"' || c == '\\' || c == '?': // two question marks would start a trigraph
			escape = `\` + string(c)
		case c < ' ' || c > '~' || c == '*' && p.inComment:
			escape = fmt.Sprintf(`\%03o`, c) // unlike a hex escape, this one ends by itself
		default:
			continue
		}
		p.Write(string(s[plain:i]), escape)
		plain = i + 1
	}
	p.Write(string(s[plain:]), `"`)
}

func (b Braces) expr(p *printer) {
	p.List("{", "}", len(b), false, func(i int) { b[i].expr(p) })
}

func (p *printer) args(args []Expr) {
	p.List("(", ")", len(args), true, func(i int) { args[i].expr(p) })
}

func (c *Call) expr(p *printer) {
	c.Func.expr(p)
	p.args(c.Args)
}

func (c *TemplateCall) expr(p *printer) {
	(&Template{c.Func, c.TypeArgs}).spell(p)
	p.args(c.Args)
}

func (c *Construct) expr(p *printer) {
	if c.Type.spell(p); c.Braced {
		Braces(c.Args).expr(p)
	} else {
		p.args(c.Args)
	}
}

func (a *Apply) expr(p *printer) {
	p.Fit(func() { p.operand(a.Func, postfixPrecedence) })
	p.Fit(func() { p.args(a.Args) })
}

func (x *Index) expr(p *printer) {
	p.operand(x.Of, postfixPrecedence)
	p.Write("[")
	x.Key.expr(p)
	p.Write("]")
}

func (l *Lambda) expr(p *printer) {
	p.Write("[]")
	p.Inline(func() { p.params(l.Params) })
	p.Broken(func() { p.block(l.Body) })
}

// A chain of calls that does not fit has one call a line.
func (c *MethodCall) expr(p *printer) {
	member := func() {
		if c.Arrow {
			p.Write("->")
		} else {
			p.Write(".")
		}
		if name := (Name{Name: c.Name}); c.TypeArgs == nil {
			name.expr(p)
		} else {
			(&Template{name, c.TypeArgs}).spell(p)
		}
		p.args(c.Args)
	}
	_, onName := c.Of.(Name)
	if p.IsFlat() || onName {
		p.operand(c.Of, postfixPrecedence)
		member()
		return
	}
	p.Fit(func() { p.operand(c.Of, postfixPrecedence) })
	p.continued(member)
}

// continued prints the rest of an expression on a new line.
func (p *printer) continued(rest func()) {
	p.Line()
	p.Indented(4, func() { p.Fit(rest) })
}

func precedence(e Expr) int {
	switch e := e.(type) {
	case *Binary:
		return e.Op.precedence
	case *Conditional:
		return conditionalPrecedence
	case *Unary:
		return prefixPrecedence
	case Int, Long, Float, Real: // it may have a sign
		return prefixPrecedence
	}
	return postfixPrecedence
}

// operand brackets e if it binds less tightly than least.
func (p *printer) operand(e Expr, least int) {
	if precedence(e) < least {
		p.Write("(")
		defer p.Write(")")
	}
	e.expr(p)
}

func (u *Unary) expr(p *printer) {
	p.Write(u.Op.symbol)
	if _, doubled := u.Of.(*Unary); doubled || isNegative(u.Of) {
		p.operand(u.Of, postfixPrecedence)
	} else {
		p.operand(u.Of, prefixPrecedence)
	}
}

func isNegative(e Expr) bool {
	switch e := e.(type) {
	case Int:
		return e < 0
	case Long:
		return e < 0
	case Float:
		return math.Signbit(float64(e))
	case Real:
		return math.Signbit(float64(e))
	}
	return false
}

func (b *Binary) expr(p *printer) {
	right := func() { p.operand(b.Right, b.Op.precedence+1) }
	if p.IsFlat() || b.Op != And && b.Op != Or {
		p.operand(b.Left, b.Op.precedence)
		p.Write(" ", b.Op.symbol, " ")
		right()
		return
	}
	p.Fit(func() { p.operand(b.Left, b.Op.precedence) })
	p.Write(" ", b.Op.symbol)
	p.continued(right)
}

func (c *Conditional) expr(p *printer) {
	p.Fit(func() {
		p.operand(c.If, conditionalPrecedence+1)
		p.Write(" ? ")
		p.operand(c.Then, conditionalPrecedence+1)
	})
	otherwise := func() {
		p.Write(": ")
		p.operand(c.Else, conditionalPrecedence)
	}
	if p.IsFlat() {
		p.Write(" ")
		otherwise()
	} else {
		p.continued(otherwise)
	}
}
