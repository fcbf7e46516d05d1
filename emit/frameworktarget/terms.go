package frameworktarget

import (
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// A term is a node of a shape rule or a formula, as the tables in both languages have it.
type term struct {
	form  string
	name  string
	args  []term
	value opgen.Value // of a constant; nil is an arg that is left out
}

var ruleForms = map[opgen.Form]string{
	opgen.DimForm: "dim", opgen.BroadcastForm: "broadcast", opgen.ExactForm: "exact", opgen.ListForm: "list", opgen.CallForm: "function",
}

func ruleTerm(e *opgen.Expr) term {
	switch {
	case e.Form == opgen.ConstForm:
		return term{form: "const", value: opgen.Int(e.Int)}
	case e.Form != opgen.ArgForm:
		return term{form: ruleForms[e.Form], name: e.Name, args: lists.Map(e.Args, ruleTerm)}
	case e.Sort == opgen.SizeSort || e.Sort == opgen.FlagSort:
		return term{form: "int_arg", name: e.Arg.Name}
	}
	return term{form: "arg", name: e.Arg.Name}
}

var formulaForms = map[opgen.FormulaForm]string{
	opgen.Constant: "const", opgen.ArgValue: "arg", opgen.NeedsGrad: "needs", opgen.ResultValue: "out", opgen.ResultGrad: "grad",
	opgen.OpCall: "call", opgen.Attribute: "attribute", opgen.Item: "item", opgen.Operation: "binary",
	opgen.Conditional: "if", opgen.TupleValue: "tuple", opgen.ShapeValue: "size",
}

func formulaTerm(f *opgen.Formula) term {
	if f == nil {
		return term{form: "const"}
	}
	t := term{formulaForms[f.Form], f.Name, lists.Map(f.Args, formulaTerm), f.Value}
	switch {
	case f.Arg != nil:
		t.name = f.Arg.Name
	case f.Return != nil:
		t.name = f.Return.Name
	case f.Op != nil:
		t.name = f.Op.Name
	case f.Shape != nil:
		if t.args = []term{ruleTerm(f.Shape)}; f.Type.IsSequence() {
			t.form = "sizes"
		}
	}
	return t
}
