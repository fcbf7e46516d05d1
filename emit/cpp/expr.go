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

func (s Str) expr(p *printer) {
	var quoted strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\' || c == '?': // two question marks would start a trigraph
			quoted.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&quoted, `\%03o`, c) // unlike a hex escape, this one ends by itself
		default:
			quoted.WriteByte(c)
		}
	}
	p.Write(`"`, quoted.String(), `"`)
}

func (b Braces) expr(p *printer) {
	p.List("{", "}", len(b), false, func(i int) { b[i].expr(p) })
}

func (c *Call) expr(p *printer) {
	c.Func.expr(p)
	p.List("(", ")", len(c.Args), true, func(i int) { c.Args[i].expr(p) })
}

func (c *MethodCall) expr(p *printer) {
	if _, ok := c.Of.(*Binary); ok {
		(&Call{Args: []Expr{c.Of}}).expr(p)
	} else {
		c.Of.expr(p)
	}
	p.Write(".")
	if name := (Name{Name: c.Name}); c.TypeArgs == nil {
		name.expr(p)
	} else {
		(&Template{name, c.TypeArgs}).spell(p)
	}
	(&Call{Args: c.Args}).expr(p)
}

func (b *Binary) expr(p *printer) {
	operand := func(e Expr, least int) {
		if inner, ok := e.(*Binary); ok && inner.Op.precedence < least {
			p.Write("(")
			defer p.Write(")")
		}
		e.expr(p)
	}
	operand(b.Left, b.Op.precedence)
	p.Write(" ", b.Op.symbol, " ")
	operand(b.Right, b.Op.precedence+1)
}
