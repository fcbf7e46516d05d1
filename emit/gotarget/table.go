package gotarget

import (
	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// fields are those of a struct literal, in order.
type fields []jen.Code

func (f *fields) set(name string, value jen.Code) { *f = append(*f, jen.Id(name).Op(":").Add(value)) }

func (f *fields) setArg(name string, arg *opgen.Arg) {
	if arg != nil {
		f.set(name, jen.Lit(arg.Name))
	}
}

func (f *fields) setList(name string, elem jen.Code, items []jen.Code) {
	if len(items) > 0 {
		f.set(name, jen.Index().Add(elem).Values(items...))
	}
}

func (f *fields) setFlag(name string, on bool) {
	if on {
		f.set(name, jen.True())
	}
}

func (f *fields) setDevices(name string, listed func(opgen.Device) bool) {
	var devices []jen.Code
	for _, device := range opgen.Devices {
		if listed(device) {
			devices = append(devices, rt(device.String()))
		}
	}
	f.setList(name, rt("Device"), devices)
}

func (f *fields) setShape(e *opgen.Expr) {
	if e != nil {
		f.set("Shape", shapeRule(e))
	}
}

// literal keeps a short struct on one line.
func (f fields) literal() jen.Code {
	const mostOnOneLine = 4
	if len(f) > mostOnOneLine {
		return rows(f...)
	}
	return jen.Values(f...)
}

// declareTable declares what the runtime knows of op.
func declareTable(f *jen.File, op *opgen.Op) {
	var table fields
	table.set("Name", jen.Lit(op.Name))
	table.set("Class", jen.Lit(op.Class.Name))
	if table.setFlag("LeftOut", op.LeftOut); !op.LeftOut {
		table.describe(op)
	}
	f.Line().Var().Id(tableName(op)).Op("=").Op("&").Add(rt("Op"), rows(table...))
}

func (f *fields) describe(op *opgen.Op) {
	f.setArg("Key", op.Key)
	f.setList("Elements", rt("DType"), lists.Map(op.Elements, elementCode))
	f.setList("Groups", jen.Index().String(), lists.Map(op.Groups, func(group []*opgen.Arg) jen.Code {
		return jen.Values(lists.Map(group, func(arg *opgen.Arg) jen.Code { return jen.Lit(arg.Name) })...)
	}))
	f.setDevices("Unsupported", func(d opgen.Device) bool { return !op.Supports(d) })
	f.setFlag("Infer", op.Infer)
	f.setFlag("View", op.View)
	f.setFlag("Comm", op.IsComm())
	f.setList("Labels", rt("Attr"), lists.Map(op.Labels, func(label opgen.Label) jen.Code {
		return jen.Values(jen.Id("Name").Op(":").Lit(label.Name), jen.Id("Value").Op(":").Add(constant(label.Value)))
	}))
	f.setFlag("NonDifferentiable", op.NonDifferentiable)
	f.set("Args", jen.Index().Add(rt("Arg")).Add(rows(lists.Map(op.Args, argRow)...)))
	f.set("Returns", jen.Index().Add(rt("Return")).Add(rows(lists.Map(op.Returns, returnRow)...)))
	if op.Body != nil {
		f.set("Body", gradFormula(op.Body))
	}
	if op.AclnnCall != nil {
		f.set("Ascend", ascendKernel(op.AclnnCall))
	}
	if op.Grads != nil {
		f.set("Grads", jen.Index().Add(rt("Grad"), rows(lists.Map(op.Grads, gradRow)...)))
	}
}

var handlerNames = map[opgen.Handler]string{opgen.Pair: "Pair", opgen.LastPair: "LastPair", opgen.FoldCase: "FoldCase"}

func argRow(arg *opgen.Arg) jen.Code {
	var row fields
	row.set("Name", jen.Lit(arg.Name))
	row.set("Type", typeCode(arg.Type))
	row.setList("Casts", rt("Type"), lists.Map(arg.Casts, typeCode))
	if arg.Handler != 0 {
		row.set("Handler", rt(handlerNames[arg.Handler]))
	}
	row.setList("Values", jen.String(), lists.Map(arg.Values, func(v opgen.Ident) jen.Code { return jen.Lit(v.Name) }))
	if arg.Default != nil {
		row.set("Default", constant(arg.Default))
	}
	if arg.Access == opgen.Read || arg.Access == opgen.Ref {
		row.set("Access", rt(opgen.UpperCamel(string(arg.Access))))
	}
	row.setFlag("Written", arg.Written)
	row.setList("Elements", rt("DType"), lists.Map(arg.Elements, elementCode))
	row.setArg("Like", arg.Like)
	row.setShape(arg.Shape)
	if arg.Bounds != nil {
		row.set("Bounds", jen.Op("&").Index(jen.Lit(2)).Add(rt("Bound")).Values(lists.Map(arg.Bounds, boundRow)...))
	}
	return row.literal()
}

func boundRow(b opgen.Bound) jen.Code {
	if b.Size != nil {
		return jen.Values(jen.Id("Size").Op(":").Add(shapeRule(b.Size)))
	}
	return jen.Values(jen.Id("Number").Op(":").Lit(b.Number))
}

func returnRow(r *opgen.Return) jen.Code {
	var row fields
	row.set("Name", jen.Lit(r.Name))
	row.set("Type", typeCode(r.Type))
	row.setArg("InPlace", r.InPlace)
	if r.Element != "" {
		row.set("Element", elementCode(r.Element))
	}
	row.setArg("Like", r.Like)
	row.setShape(r.Shape)
	row.setFlag("Optional", r.Optional)
	row.setFlag("Constant", r.Constant)
	return row.literal()
}

// shapeRule lowers a rule to the constructors of runtime/shape.
func shapeRule(e *opgen.Expr) jen.Code {
	shape := func(name string, args ...jen.Code) jen.Code { return jen.Qual(shapePath, name).Call(args...) }
	switch e.Form {
	case opgen.ConstForm:
		return shape("Const", jen.Lit(int(e.Int)))
	case opgen.DimForm:
		return shape("Dim", jen.Lit(e.Name))
	case opgen.BroadcastForm:
		return shape("Broadcast", jen.Lit(e.Name))
	case opgen.ExactForm:
		return shape("Exact", jen.Lit(e.Name))
	case opgen.ListForm:
		return shape("List", lists.Map(e.Args, shapeRule)...)
	case opgen.CallForm:
		return shape(opgen.UpperCamel(e.Name), lists.Map(e.Args, shapeRule)...)
	}
	if e.Sort == opgen.SizeSort || e.Sort == opgen.FlagSort {
		return shape("Int", jen.Lit(e.Arg.Name))
	}
	return shape("Of", jen.Lit(e.Arg.Name))
}
