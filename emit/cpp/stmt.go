package cpp

func (p *printer) block(body []Stmt) {
	p.Line(" {")
	p.Indented(2, func() {
		for _, s := range body {
			s.stmt(p)
		}
	})
	p.Write("}")
}

func (r *Return) stmt(p *printer) {
	p.statement("", func() {
		p.Write("return ")
		r.Value.expr(p)
	})
}

func (t *Throw) stmt(p *printer) {
	p.statement("", func() {
		p.Write("throw ")
		t.Value.expr(p)
	})
}

func (d Do) stmt(p *printer) { p.statement("", func() { d.Value.expr(p) }) }

func (v *Var) stmt(p *printer) { v.decl(p) }

func (s *If) stmt(p *printer) {
	p.Fit(func() {
		p.Write("if (")
		s.Condition.expr(p)
		p.Write(")")
	})
	p.block(s.Then)
	p.Line()
}

func (s *For) stmt(p *printer) {
	p.Write("for (auto& ", s.Item, " : ")
	p.Inline(func() { s.Range.expr(p) })
	p.Write(")")
	p.block(s.Body)
	p.Line()
}
