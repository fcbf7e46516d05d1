package paddle

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// The small languages of an op's keys.

// typ takes "int", "int[]" or, among args, "Scalar(int)".
func (p *parser) typ() Type {
	name := p.name()
	start := p.previous - len(name.Name)
	if name.Name == "Scalar" && p.take("(") {
		p.name()
		p.expect(")")
	} else if p.take("[") {
		p.expect("]")
	}
	name = p.since(start)
	name.Name = strings.Join(strings.Fields(name.Name), "")
	t, _ := checkType(name, p.report)
	return t
}

// param takes "float alpha = 1.0f".
func (p *parser) param() *Param {
	param := &Param{Type: p.typ(), Ident: p.name()}
	if p.take("=") {
		param.Default = p.expr()
	}
	return param
}

// args takes "(Tensor x, int axis = -1)".
func (p *parser) args(s *Signature) {
	p.expect("(")
	p.list(")", func() { s.addArg(p.param(), p.report) })
}

// outputs takes "Tensor(out), Tensor[](rest){n}", up to the end.
func (p *parser) outputs(s *Signature) {
	p.list("", func() {
		start := p.start
		output := &Param{Type: p.typ()}
		output.Ident = opgen.Ident{Name: "out", Pos: p.since(start).Pos}
		if p.take("(") {
			output.Ident = p.name()
			p.expect(")")
		}
		if p.take("{") {
			output.Size = p.expr()
			p.expect("}")
		}
		s.addOutput(output, p.report)
	})
}

// signature takes "name (args) -> outputs".
func (p *parser) signature(s *Signature) {
	s.Ident = p.name()
	p.args(s)
	p.expect("->")
	p.outputs(s)
}

var tensorKinds = []string{string(Dense), string(SelectedRows), string(SparseCOO), string(SparseCSR)}

func checkKind(name opgen.Ident, r *opgen.Report) TensorKind {
	if !slices.Contains(tensorKinds, name.Name) {
		r.Errorf(name.Pos, "%s is not a kind of tensor", name.Name).Suggest(name.Name, tensorKinds)
	}
	return TensorKind(name.Name)
}

// kernelFuncs takes "scale {dense -> dense}, scale_sr {selected_rows -> selected_rows}". Real specs leave commas out.
func (p *parser) kernelFuncs() (funcs []KernelFunc) {
	for more := true; more; more = p.token != "" {
		f := KernelFunc{Ident: p.name()}
		if p.take("{") {
			p.list("->", func() { f.Inputs = append(f.Inputs, checkKind(p.name(), p.report)) })
			p.list("}", func() { f.Outputs = append(f.Outputs, checkKind(p.name(), p.report)) })
		}
		p.take(",")
		funcs = append(funcs, f)
	}
	return funcs
}

// choice takes "dtype > x", "x, y" or "complex(x)".
func (p *parser) choice() *Choice {
	c := new(Choice)
	for more := true; more; more = (p.take(">") || p.take(",")) && p.token != "" {
		candidate := Candidate{Ident: p.qualifiedName()}
		if candidate.Name == "complex" && p.take("(") {
			candidate = Candidate{Ident: p.name(), Complex: true}
			p.expect(")")
		}
		c.Candidates, c.Ordered = append(c.Candidates, candidate), c.Ordered || p.token == ">"
	}
	return c
}

// pairs takes "(x -> out), (y -> other)".
func (p *parser) pairs(each func(in, out opgen.Ident)) {
	p.list("", func() {
		bracketed, in := p.take("("), p.name()
		p.expect("->")
		if each(in, p.name()); bracketed {
			p.expect(")")
		}
	})
}

// A Renaming is the name of an op in the specs, and that of its operator.
type Renaming struct{ Op, Operator opgen.Ident }

// renaming takes "add (elementwise_add)", or one name for both.
func (p *parser) renaming() Renaming {
	name := p.name()
	if !p.take("(") {
		return Renaming{name, name}
	}
	legacy := p.name()
	p.expect(")")
	return Renaming{name, legacy}
}
