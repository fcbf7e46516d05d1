package cpp

import (
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit/internal/layout"
)

type printer struct {
	layout.Printer
	includes map[string]bool
}

// Bytes returns the file's source.
func (f *File) Bytes() []byte {
	body := printer{includes: map[string]bool{}}
	for _, include := range f.Includes {
		body.includes[include] = true
	}
	for _, d := range f.Decls {
		body.Line()
		d.decl(&body)
	}

	var head printer
	head.comment("//", f.Comment)
	if f.Header {
		head.Line()
		head.Line("#pragma once")
	}
	for _, bracket := range []string{"<", `"`} {
		group := slices.DeleteFunc(slices.Sorted(maps.Keys(body.includes)), func(i string) bool { return !strings.HasPrefix(i, bracket) })
		if len(group) > 0 {
			head.Line()
		}
		for _, include := range group {
			head.Line("#include ", include)
		}
	}
	return slices.Concat(head.Bytes(), body.Bytes())
}

func (p *printer) comment(marker, text string) {
	for _, line := range layout.CommentLines(text, layout.Width-6) {
		// A final backslash, or its trigraph, would draw the next line into the comment.
		if strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "??/") {
			line += " ."
		}
		p.Line(strings.TrimRight(marker+" "+line, " "))
	}
}

// statement prints a line, or more if it has a list that does not fit.
func (p *printer) statement(doc string, body func()) {
	p.comment("///", doc)
	p.Fit(body)
	p.Line(";")
}

func (n *Namespace) decl(p *printer) {
	p.Line("namespace ", n.Name, " {")
	for _, d := range n.Decls {
		p.Line()
		d.decl(p)
	}
	p.Line()
	p.Line("}  // namespace ", n.Name)
}

func (s *Struct) decl(p *printer) {
	p.comment("///", s.Doc)
	p.Write("struct ", s.Name)
	separator := " : "
	for _, base := range s.Bases {
		p.Write(separator)
		base.spell(p)
		separator = ", "
	}
	p.Line(" {")
	p.Indented(2, func() {
		for _, member := range s.Members {
			member.decl(p)
		}
	})
	p.Line("};")
}

func (e *Enum) decl(p *printer) {
	p.statement(e.Doc, func() {
		p.Write("enum class ", e.Name, " ")
		p.List("{", "}", len(e.Members), true, func(i int) { p.Write(e.Members[i]) })
	})
}

func (u *Using) decl(p *printer) {
	p.comment("///", u.Doc)
	if len(u.TypeParams) > 0 {
		p.Line("template <class ", strings.Join(u.TypeParams, ", class "), ">")
	}
	p.statement("", func() {
		p.Write("using ", u.Name, " = ")
		u.Type.spell(p)
	})
}

func (v *Var) decl(p *printer) {
	p.statement(v.Doc, func() {
		if v.Static {
			p.Write("static ")
		}
		if v.Constexpr {
			p.Write("constexpr ")
		}
		v.Type.spell(p)
		p.Write(" ")
		v.Name.expr(p)
		if v.Value != nil {
			p.Write(" = ")
			v.Value.expr(p)
		}
	})
}

func (f *Func) decl(p *printer) {
	p.comment("///", f.Doc)
	p.Fit(func() {
		if f.ExternC {
			p.Write(`extern "C" `)
		}
		if f.Inline {
			p.Write("inline ")
		}
		f.Type.Result.spell(p)
		p.Write(" ", f.Name)
		p.params(f.Type.Params)
	})
	if f.Body == nil {
		p.Line(";")
		return
	}
	p.Line(" {")
	p.Indented(2, func() {
		for _, s := range f.Body {
			s.stmt(p)
		}
	})
	p.Line("}")
}

func (a *StaticAssert) decl(p *printer) {
	p.statement("", func() { (&Call{Name{Name: "static_assert"}, []Expr{a.Condition, Str(a.Message)}}).expr(p) })
}

func (r *Return) stmt(p *printer) {
	p.statement("", func() {
		p.Write("return ")
		r.Value.expr(p)
	})
}
