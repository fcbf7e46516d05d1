package py

import (
	"math"
	"strconv"
	"strings"
)

func (p *printer) exprs(open, closing string, items []Expr, together bool) {
	p.List(open, closing, len(items), together, func(i int) { items[i].expr(p) })
}

// operand prints what a dot or call applies to. A number needs brackets there.
func (p *printer) operand(e Expr) {
	switch e.(type) {
	case Int, Float:
		p.Write("(")
		defer p.Write(")")
	}
	p.Inline(func() { e.expr(p) })
}

func (n Name) expr(p *printer)   { p.Write(string(n)) }
func (s Symbol) expr(p *printer) { p.Write(p.spell(s)) }
func (s Str) expr(p *printer)    { p.Write(strconv.Quote(string(s))) } // Go's escapes for UTF-8 are Python's too
func (n Int) expr(p *printer)    { p.Write(strconv.FormatInt(int64(n), 10)) }
func (None) expr(p *printer)     { p.Write("None") }
func (l List) expr(p *printer)   { p.exprs("[", "]", l, false) }

func (a Attribute) expr(p *printer) {
	p.operand(a.Of)
	p.Write(".", a.Name)
}

func (c *Call) expr(p *printer) {
	p.operand(c.Func)
	p.exprs("(", ")", c.Args, true)
}

func (k Keyword) expr(p *printer) {
	p.Write(k.Name, "=")
	k.Value.expr(p)
}

func (b Bool) expr(p *printer) {
	if b {
		p.Write("True")
	} else {
		p.Write("False")
	}
}

func (f Float) expr(p *printer) {
	switch x := float64(f); {
	case math.IsNaN(x):
		Symbol{"math", "nan"}.expr(p)
	case math.IsInf(x, 0):
		if x < 0 {
			p.Write("-")
		}
		Symbol{"math", "inf"}.expr(p)
	case x == math.Trunc(x) && math.Abs(x) < 1e16:
		p.Write(strconv.FormatFloat(x, 'f', 1, 64))
	default:
		p.Write(strconv.FormatFloat(x, 'g', -1, 64))
	}
}

func (t Tuple) expr(p *printer) {
	if len(t) == 1 {
		p.Inline(func() { p.exprs("(", ",)", t, false) })
		return
	}
	p.exprs("(", ")", t, false)
}

func (s Symbol) annotation(p *printer) { s.expr(p) }
func (None) annotation(p *printer)     { p.Write("None") }
func (Ellipsis) annotation(p *printer) { p.Write("...") }

func (g *Generic) annotation(p *printer) {
	g.Of.expr(p)
	p.List("[", "]", len(g.Args), true, func(i int) { g.Args[i].annotation(p) })
}

func (u Union) annotation(p *printer) {
	for i, member := range u {
		if i > 0 {
			p.Write(" | ")
		}
		member.annotation(p)
	}
}

func (l Literal) annotation(p *printer) {
	Symbol{"typing", "Literal"}.expr(p)
	p.List("[", "]", len(l), true, func(i int) { Str(l[i]).expr(p) })
}

// docstring prints text so that inspect.getdoc gives it back.
func (p *printer) docstring(text string) {
	p.Write(`"""`)
	if strings.Contains(text, "\n") {
		p.Line() // so that the first line sets the margin, and later ones keep their indent
	}
	for line := range strings.SplitSeq(text, "\n") {
		last := len(line) == len(text)
		if p.Write(escapeDocLine(line, last)); !last {
			p.Line()
		}
	}
	p.Line(`"""`)
}

// escapeDocLine keeps quotes as they are, unless they would end the docstring.
func escapeDocLine(line string, beforeQuotes bool) string {
	line = strings.TrimRight(line, " ")
	if !strings.ContainsFunc(line, func(r rune) bool { return r == '\\' || r == '"' || !strconv.IsPrint(r) }) {
		return line
	}
	quoted := strconv.Quote(line)
	quoted = quoted[1 : len(quoted)-1]
	if strings.Contains(line, `"""`) || strings.Contains(line, `\"`) || beforeQuotes && strings.HasSuffix(line, `"`) {
		return quoted
	}
	return strings.ReplaceAll(quoted, `\"`, `"`)
}
