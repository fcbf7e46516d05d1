package gotarget

import (
	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// declareGrad declares the signature of a gradient function, for an op whose
// spec leaves its gradient open.
func declareGrad(f *jen.File, op *opgen.Op) {
	if op.NonDifferentiable || op.View || op.Grads != nil || op.TensorArgs() == nil || op.TensorResults() == nil {
		return
	}
	params := []param{{name: "call", typ: jen.Op("*").Add(rt("Backward"))}}
	for _, arg := range op.Args {
		params = append(params, argParam(op, arg, arg.Optional()))
	}
	for _, r := range op.Returns {
		params = append(params, param{paramName(op, op.ParamName(r)), goType(r.Type), r.Type.IsTensor()})
	}
	for _, r := range op.TensorResults() {
		params = append(params, param{paramName(op, op.GradName(r)), goType(r.Type), r.Type.IsTensor()})
	}
	grads := lists.Map(op.TensorArgs(), func(arg *opgen.Arg) jen.Code { return goType(arg.Type) })

	name := GradientType(op)
	document(f.Group, name+" gives the gradient of each tensor arg of ["+functionName(op)+"].")
	f.Type().Id(name).Func().Add(declareParams(params)).Params(append(grads, jen.Error())...)
	document(f.Group, "Register makes g the op's gradient.")
	f.Func().Params(jen.Id("g").Id(name)).Id("Register").Params().
		Add(registering(op, "RegisterTypedGradient", jen.Id("g")))
}

func gradRow(grad *opgen.Grad) jen.Code {
	var row fields
	row.setList("For", jen.String(), lists.Map(grad.For, func(arg *opgen.Arg) jen.Code {
		if arg == nil {
			return jen.Lit("")
		}
		return jen.Lit(arg.Name)
	}))
	row.set("Formula", gradFormula(grad.Formula))
	return row.literal()
}

// gradFormula lowers a formula to the constructors of runtime/formula.
func gradFormula(f *opgen.Formula) jen.Code {
	if f == nil {
		return jen.Nil()
	}
	formula := func(name string, args ...jen.Code) jen.Code { return jen.Qual(formulaPath, name).Call(args...) }
	args := lists.Map(f.Args, gradFormula)
	switch f.Form {
	case opgen.ArgValue:
		return formula("Arg", jen.Lit(f.Arg.Name))
	case opgen.NeedsGrad:
		return formula("Needs", jen.Lit(f.Arg.Name))
	case opgen.ResultValue:
		return formula("Out", jen.Lit(f.Return.Name))
	case opgen.ResultGrad:
		return formula("Grad", jen.Lit(f.Return.Name))
	case opgen.OpCall:
		for len(args) > 0 && f.Args[len(args)-1] == nil {
			args = args[:len(args)-1]
		}
		if args = append([]jen.Code{jen.Lit(f.Op.Name)}, args...); f.Library != nil {
			return formula("CallIn", append([]jen.Code{jen.Lit(f.Library.Name)}, args...)...)
		}
		return jen.Qual(formulaPath, "Call").Add(parens(args...))
	case opgen.Attribute:
		return formula("Attr", args[0], jen.Lit(f.Name))
	case opgen.Item:
		return formula("Item", args...)
	case opgen.Operation:
		return formula("Binary", args[0], jen.Lit(f.Name), args[1])
	case opgen.Conditional:
		return formula("If", args...)
	case opgen.TupleValue:
		return formula("Tuple", args...)
	case opgen.ShapeValue:
		if f.Type.IsSequence() {
			return formula("Dims", shapeRule(f.Shape))
		}
		return formula("Size", shapeRule(f.Shape))
	}
	if f.Value == (opgen.None{}) {
		return formula("Const", jen.Nil())
	}
	return formula("Const", literal(f.Value))
}
