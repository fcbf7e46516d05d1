package py

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit/internal/layout"
)

type printer struct {
	layout.Printer
	imports imports
	scopes  []map[string]bool // the names that the enclosing scopes bind, module first
}

// Bytes returns the module's source.
func (m *Module) Bytes() []byte {
	body := printer{Printer: layout.Printer{TrailingComma: true}, imports: imports{taken: map[string]bool{}}}
	body.imports.reserve(m.Body)
	if body.block(m.Body, nil, 2); m.Excerpt {
		return body.Bytes()
	}

	head := printer{Printer: layout.Printer{TrailingComma: true}}
	for _, line := range layout.CommentLines(m.Comment, layout.Width-2) {
		head.Line(strings.TrimRight("# "+line, " "))
	}
	if m.Doc != "" {
		head.separate()
		head.docstring(m.Doc)
	}
	body.imports.print(&head)
	if len(m.Body) > 0 {
		head.separate()
		if isDefinition(m.Body[0]) {
			head.separate()
		}
	}
	return slices.Concat(head.Bytes(), body.Bytes())
}

// separate prints a blank line, except at the start of the file.
func (p *printer) separate() {
	if len(p.Bytes()) > 0 {
		p.Line()
	}
}

func isDefinition(s Stmt) bool {
	switch s.(type) {
	case *Func, *Class:
		return true
	}
	return false
}

func isExport(s Stmt) bool {
	_, ok := s.(*Export)
	return ok
}

// block prints the statements of one scope, with gap blank lines around definitions.
func (p *printer) block(body []Stmt, params []Param, gap int) {
	scope := map[string]bool{}
	for _, param := range params {
		scope[param.Name] = true
	}
	for _, s := range body {
		for _, name := range boundNames(s) {
			scope[name] = true
		}
	}
	p.scopes = append(p.scopes, scope)
	for i, s := range body {
		switch {
		case i == 0 || continuesOverloads(body[i-1], s):
		case isDefinition(s) || isDefinition(body[i-1]):
			for range gap {
				p.Line()
			}
		case isExport(body[i-1]) && !isExport(s):
			p.Line()
		}
		s.stmt(p)
	}
	p.scopes = p.scopes[:len(p.scopes)-1]
}

func boundNames(s Stmt) []string {
	switch s := s.(type) {
	case *Func:
		return []string{s.Name}
	case *Class:
		return []string{s.Name}
	case *Export:
		return s.Names
	case *Assign:
		if name, ok := s.Target.(Name); ok {
			return []string{string(name)}
		}
	}
	return nil
}

// suite prints what follows a colon.
func (p *printer) suite(doc string, body []Stmt, params []Param) {
	p.Line(":")
	p.Indented(4, func() {
		if doc != "" {
			p.docstring(doc)
			if len(body) > 0 && isDefinition(body[0]) {
				p.Line()
			}
		} else if len(body) == 0 {
			p.Line("pass")
		}
		p.block(body, params, 1)
	})
}

func (f *Func) stmt(p *printer) {
	for _, decorator := range f.Decorators {
		p.finish("@", decorator)
	}
	p.Fit(func() {
		p.Write("def ", f.Name)
		p.List("(", ")", len(f.Params), true, func(i int) {
			if f.Params[i].Kind == KeywordOnly && (i == 0 || f.Params[i-1].Kind == Plain) {
				p.Write("*, ")
			}
			p.Inline(func() { f.Params[i].print(p) })
		})
		if f.Result != nil {
			p.Write(" -> ")
			p.Inline(func() { f.Result.annotation(p) })
		}
	})
	if f.isStub() {
		p.Line(": ...")
		return
	}
	p.suite(f.Doc, f.Body, f.Params)
}

func (f *Func) isStub() bool { return f.Doc == "" && len(f.Body) == 0 }

// continuesOverloads reports whether s belongs with the stub before it.
func continuesOverloads(before, s Stmt) bool {
	stub, isFunc := before.(*Func)
	next, nextIsFunc := s.(*Func)
	return isFunc && nextIsFunc && stub.isStub() && stub.Name == next.Name
}

func (param Param) print(p *printer) {
	p.Write([...]string{Variadic: "*", Keywords: "**"}[param.Kind], param.Name)
	equals := "="
	if param.Type != nil {
		p.Write(": ")
		param.Type.annotation(p)
		equals = " = "
	}
	if param.Default != nil {
		p.Write(equals)
		param.Default.expr(p)
	}
}

func (c *Class) stmt(p *printer) {
	p.Write("class ", c.Name)
	if len(c.Bases) > 0 {
		p.Fit(func() { p.exprs("(", ")", c.Bases, true) })
	}
	p.suite(c.Doc, c.Body, nil)
}

func (a *Assign) stmt(p *printer) {
	p.Inline(func() {
		a.Target.expr(p)
		if a.Type != nil {
			p.Write(": ")
			a.Type.annotation(p)
		}
	})
	p.finish(" = ", a.Value)
}

func (r *Return) stmt(p *printer) { p.finish("return ", r.Value) }
func (r *Raise) stmt(p *printer)  { p.finish("raise ", r.Value) }
func (d *Do) stmt(p *printer)     { p.finish("", d.Value) }

// finish ends a statement with an expression.
func (p *printer) finish(prefix string, value Expr) {
	p.Write(prefix)
	p.Fit(func() { value.expr(p) })
	p.Line()
}

func (e *Export) stmt(p *printer) {
	var plain, aliased []string
	for _, name := range e.Names {
		if e.Unlisted[name] {
			aliased = append(aliased, name+" as "+name)
		} else {
			plain = append(plain, name)
		}
	}
	p.importsFrom(e.From, plain, aliased)
}
