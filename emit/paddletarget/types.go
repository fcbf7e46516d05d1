package paddletarget

import (
	"strings"

	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// heldAs is the one table of the C++ types that operators store attributes as.
var heldAs = map[paddle.Type]cpp.Name{
	"bool": cpp.Bool, "int": intType, "int64_t": name("int64_t"), "float": name("float"), "double": cpp.Double, "str": stdString,
	"Scalar": name("float"), "Scalar(float)": name("float"), "Scalar(double)": cpp.Double,
	"Scalar(bool)": cpp.Bool, "Scalar(int)": intType, "Scalar(int64_t)": name("int64_t"),
	paddle.DataType: intType, paddle.DataLayout: intType, paddle.Place: intType,
}

// itemType returns the C++ type of t, or of its items if it is a list.
func itemType(t paddle.Type) (item cpp.Name, isList bool) {
	switch item, isList := t.Item(); {
	case t == paddle.IntArray:
		return heldAs["int64_t"], true
	case isList && item.IsScalar():
		return name("paddle::experimental::Scalar"), true
	default:
		return heldAs[item], isList
	}
}

func attrType(t paddle.Type) cpp.Type {
	item, isList := itemType(t)
	if isList {
		return of(stdVector, item)
	}
	return item
}

// attrValue returns a constant as an attribute of a declared type holds it.
func attrValue(e *paddle.Expr, declared, held paddle.Type) cpp.Expr {
	member, _ := e.Member(declared)
	switch {
	case declared == paddle.DataType && member == "UNDEFINED":
		return cpp.Int(-1)
	case declared == paddle.DataType:
		return cast(intType, protoType(member))
	case declared == paddle.DataLayout:
		return cast(intType, name("phi::DataLayout::"+member))
	case declared == paddle.Place:
		place := name("phi::Place")
		if e.Text != "" {
			place = name("phi::" + strings.TrimPrefix(e.Text, "phi::"))
		}
		return cast(intType, dot(call(place, exprs(e.Args)...), "GetType"))
	case e.Form == paddle.BracesForm && e.Text == "":
		return &cpp.Construct{Type: attrType(held), Braced: true, Args: exprs(e.Args)}
	case e.Form == paddle.StringForm: // as a pointer, it would become a bool
		return call(stdString, cpp.Str(e.Text))
	case held == "str" && declared != held:
		return call(stdString, cpp.Str(e.Source.Name))
	}
	return expr(e)
}

func protoType(member string) cpp.Expr {
	return call(conversion("framework::TransToProtoVarType"), name("phi::DataType::"+member))
}

var operators = map[string]cpp.Operator{"+": cpp.Plus, "-": cpp.Minus, "*": cpp.Times, "/": cpp.Divide, "%": cpp.Modulo, "<<": cpp.ShiftLeft}

// expr lowers an expression for which IsFixed holds.
func expr(e *paddle.Expr) cpp.Expr {
	switch args := exprs(e.Args); {
	case e.Form == paddle.IntForm && e.Suffixed:
		return cpp.Long(e.Int)
	case e.Form == paddle.IntForm:
		return cpp.Int(e.Int)
	case e.Form == paddle.FloatForm && e.Suffixed:
		return cpp.Float(e.Float)
	case e.Form == paddle.FloatForm:
		return cpp.Real(e.Float)
	case e.Form == paddle.StringForm:
		return cpp.Str(e.Text)
	case e.Form == paddle.NameForm:
		return name(e.Text)
	case e.Form == paddle.UnaryForm && e.Text == "+":
		return args[0]
	case e.Form == paddle.UnaryForm:
		return &cpp.Unary{Op: cpp.Negate, Of: args[0]}
	case e.Form == paddle.BinaryForm:
		return &cpp.Binary{Left: args[0], Op: operators[e.Text], Right: args[1]}
	case e.Text == "":
		return cpp.Braces(args)
	default:
		return &cpp.Construct{Type: typeNamed(e), Braced: e.Form == paddle.BracesForm, Args: args}
	}
}

func exprs(list []*paddle.Expr) (lowered []cpp.Expr) {
	for _, e := range list {
		lowered = append(lowered, expr(e))
	}
	return lowered
}

func typeNamed(e *paddle.Expr) cpp.Type {
	if e.TypeArgs == nil {
		return name(e.Text)
	}
	template := &cpp.Template{Of: name(e.Text)}
	for _, arg := range e.TypeArgs {
		template.Args = append(template.Args, typeNamed(arg))
	}
	return template
}
