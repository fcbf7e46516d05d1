package cpptarget

import (
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
)

const opHeader = `"opgen/op.h"`

func runtimeName(name string) cpp.Name { return cpp.Name{Name: "opgen::" + name, Include: opHeader} }

var (
	mutableTensor = runtimeName("MutableTensor")
	span          = runtimeName("Span")
	stdOptional   = cpp.Name{Name: "std::optional", Include: "<optional>"}
	stdTuple      = cpp.Name{Name: "std::tuple", Include: "<tuple>"}
	stdVector     = cpp.Name{Name: "std::vector", Include: "<vector>"}
)

// kinds is the one table of how spec types are spelled in C++.
var kinds = map[opgen.Kind]struct {
	arg    cpp.Name
	result cpp.Name // if it must own what an arg only borrows
	code   string
}{
	opgen.TensorKind:  {arg: runtimeName("Tensor"), code: "kTensor"},
	opgen.BoolKind:    {arg: cpp.Bool, code: "kBool"},
	opgen.IntKind:     {arg: cpp.Int64, code: "kInt"},
	opgen.FloatKind:   {arg: cpp.Double, code: "kFloat"},
	opgen.NumberKind:  {arg: runtimeName("Scalar"), code: "kNumber"},
	opgen.ElementKind: {arg: runtimeName("DType"), code: "kDType"},
	opgen.AnyKind:     {arg: runtimeName("Value"), code: "kAny"},
	opgen.StringKind: {
		arg:    cpp.Name{Name: "std::string_view", Include: "<string_view>"},
		result: cpp.Name{Name: "std::string", Include: "<string>"},
		code:   "kString",
	},
}

func of(template cpp.Name, arg cpp.Type) cpp.Type {
	return &cpp.Template{Of: template, Args: []cpp.Type{arg}}
}

func argType(op *opgen.Op, arg *opgen.Arg, written bool) cpp.Type {
	item := kinds[arg.Type.Kind].arg
	switch {
	case arg.Values != nil:
		item = cpp.Name{Name: enumName(op, arg)}
	case written:
		item = mutableTensor
	}
	return paramType(arg.Type, item, arg.Optional())
}

func paramType(t opgen.Type, item cpp.Type, optional bool) cpp.Type {
	if t.IsSequence() {
		item = of(span, item)
	}
	if optional {
		item = of(stdOptional, item)
	}
	return item
}

func resultType(t opgen.Type) cpp.Type {
	item := kinds[t.Kind].result
	if item.Name == "" {
		item = kinds[t.Kind].arg
	}
	return holding(t, item)
}

// holding returns item, or a vector of such if t is a sequence.
func holding(t opgen.Type, item cpp.Type) cpp.Type {
	if t.IsSequence() {
		return of(stdVector, item)
	}
	return item
}

// TypeCode returns the constant for t in an op's definition.
func TypeCode(t opgen.Type) cpp.Expr {
	code := runtimeName(kinds[t.Kind].code)
	switch t.Container {
	case opgen.InTuple:
		return &cpp.Binary{Left: runtimeName("kTupleOf"), Op: cpp.BitOr, Right: code}
	case opgen.InList:
		return &cpp.Binary{Left: runtimeName("kListOf"), Op: cpp.BitOr, Right: code}
	}
	return code
}
