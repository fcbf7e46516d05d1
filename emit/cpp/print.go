package cpp

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit/internal/layout"
)

type printer struct {
	layout.Printer
	includes  map[string]bool
	inComment bool
}

// Bytes returns the file's source.
func (f *File) Bytes() []byte {
	body := printer{includes: map[string]bool{}}
	if body.decls(f.Decls); f.Excerpt {
		clear(body.includes)
	}
	for _, include := range f.Includes {
		body.includes[include] = true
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
	return bytes.TrimLeft(slices.Concat(head.Bytes(), body.Bytes()), "\n")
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
	if doc != "" {
		p.comment("///", doc)
	}
	p.Fit(body)
	p.Line(";")
}

// decls puts an empty line before each, except within a run of macros or after a listing.
func (p *printer) decls(decls []Decl) {
	var previous Decl
	for _, d := range decls {
		_, isMacro := d.(*Macro)
		_, followsMacro := previous.(*Macro)
		if _, followsListing := previous.(*Listing); !followsListing && (!isMacro || !followsMacro) {
			p.Line()
		}
		d.decl(p)
		previous = d
	}
}

func (p *printer) template(params []string) {
	if len(params) > 0 {
		p.Line("template <class ", strings.Join(params, ", class "), ">")
	}
}

func (c *Class) decl(p *printer) {
	p.template(c.TypeParams)
	p.Write("class ", c.Name, " : public ")
	c.Base.spell(p)
	p.Line(" {")
	section := func(access string, members []Decl) {
		for i, member := range members {
			if i == 0 {
				p.Line(" ", access, ":")
			} else {
				p.Line()
			}
			p.Indented(2, func() { member.decl(p) })
		}
	}
	if section("public", c.Public); len(c.Public) > 0 && len(c.Protected) > 0 {
		p.Line()
	}
	section("protected", c.Protected)
	p.Line("};")
}

func (i *Inherit) decl(p *printer) {
	name, _ := i.Base.(Name)
	if template, ok := i.Base.(*Template); ok {
		name = template.Of
	}
	p.Write("using ")
	i.Base.spell(p)
	p.Line("::", name.Name[strings.LastIndexByte(name.Name, ':')+1:], ";")
}

func (a *Alias) decl(p *printer) { p.Line("namespace ", a.Name, " = ", a.Namespace, ";") }

func (m *Macro) decl(p *printer) { Do{m.Call}.stmt(p) }

func (l *Listing) decl(p *printer) {
	p.Line("/*")
	for _, line := range layout.CommentLines(strings.NewReplacer("*/", "* /", "/*", "/ *").Replace(l.Title), layout.Width) {
		p.Line(line)
	}
	p.inComment = true
	p.Inline(func() {
		for _, item := range l.Items {
			item.stmt(p)
		}
	})
	p.inComment = false
	p.Line("*/")
}

func (n *Namespace) decl(p *printer) {
	head := strings.TrimSpace("namespace " + n.Name)
	p.Line(head, " {")
	p.decls(n.Decls)
	p.Line()
	p.Line("}  // ", head)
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
	p.template(u.TypeParams)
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
	p.template(f.TypeParams)
	p.Fit(func() {
		if f.ExternC {
			p.Write(`extern "C" `)
		}
		if f.Exported {
			p.Write(`[[gnu::visibility("default")]] `)
		}
		if f.Static {
			p.Write("static ")
		}
		if f.Inline {
			p.Write("inline ")
		}
		if f.Type.Result != nil {
			f.Type.Result.spell(p)
			p.Write(" ")
		}
		p.Write(f.Name)
		p.params(f.Type.Params)
		if f.Const {
			p.Write(" const")
		}
		if f.Override {
			p.Write(" override")
		}
	})
	if f.Body == nil {
		p.Line(";")
		return
	}
	p.block(f.Body)
	p.Line()
}

func (a *StaticAssert) decl(p *printer) {
	p.statement("", func() { (&Call{Name{Name: "static_assert"}, []Expr{a.Condition, Str(a.Message)}}).expr(p) })
}
