package cpptarget

import (
	"path"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
)

func callName(name string) cpp.Name {
	return cpp.Name{Name: "opgen::" + name, Include: `"opgen/call.h"`}
}

var leftOut = cpp.Name{Name: "std::nullopt", Include: "<optional>"}

// ConnectSymbol names the C function through which a program reaches a shared library's dispatcher.
func ConnectSymbol(library string) string { return "opgen_connect_" + library }

func functionsHeader(lib *opgen.Library, shard emit.Shard) string {
	return path.Join(lib.Name, "functions", shard.Name+".h")
}

// programHeader has all that a program needs. A kernel includes only the shards that it calls.
func programHeader(lib *opgen.Library, shards []emit.Shard) *cpp.File {
	file := &cpp.File{Comment: emit.Header, Header: true, Includes: []string{`"opgen/tensors.h"`}}
	for _, shard := range shards {
		file.Includes = append(file.Includes, `"`+functionsHeader(lib, shard)+`"`)
	}
	symbol := ConnectSymbol(lib.Name)
	file.Decls = []cpp.Decl{
		&cpp.Func{ExternC: true, Name: symbol, Type: cpp.FuncType{Result: cpp.Pointer{To: cpp.Const{Of: cpp.Name{Name: "OpgenCall"}}}}},
		&cpp.Namespace{Name: lib.Name, Decls: []cpp.Decl{&cpp.Func{
			Doc:    "Returns the first arg of every function, for a program that links the shared library.",
			Inline: true,
			Name:   connectFunction,
			Type:   cpp.FuncType{Result: callName("Caller")},
			Body:   []cpp.Stmt{&cpp.Return{Value: &cpp.Call{Func: callName("Caller"), Args: []cpp.Expr{&cpp.Call{Func: cpp.Name{Name: symbol}}}}}},
		}}},
	}
	return file
}

func shardFunctions(lib *opgen.Library, shard emit.Shard, opsHeader string) *cpp.File {
	namespace := &cpp.Namespace{Name: lib.Name + "::functions"}
	for _, op := range shard.Ops {
		namespace.Decls = append(namespace.Decls, function(lib, op))
	}
	return &cpp.File{Comment: emit.Header, Header: true, Includes: []string{`"` + opsHeader + `"`}, Decls: []cpp.Decl{namespace}}
}

// Signatures returns what a caller in C++ sees of op.
func Signatures(lib *opgen.Library, op *opgen.Op) string {
	declared := function(lib, op)
	declared.Doc, declared.Inline, declared.Body = "", false, nil
	return string((&cpp.File{
		Includes: []string{`"` + functionsHeader(lib, emit.Shard{Name: initial(op)}) + `"`},
		Excerpt:  true,
		Decls:    []cpp.Decl{&cpp.Namespace{Name: lib.Name + "::functions", Decls: []cpp.Decl{declared}}},
	}).Bytes())
}

// function calls op through the dispatcher. Defaults are the runtime's to fill in.
func function(lib *opgen.Library, op *opgen.Op) *cpp.Func {
	params, args := []cpp.Param{{Type: callName("Caller"), Name: deviceParamName}}, cpp.Braces{}
	var defaults []string
	for i, arg := range op.Args {
		param := cpp.Param{Type: callerType(lib, op, arg), Name: paramName(arg.Name)}
		if arg.Default != nil {
			defaults = append(defaults, param.Name+" is "+arg.Source.Default)
		}
		if !slices.ContainsFunc(op.Args[i:], func(later *opgen.Arg) bool { return later.Default == nil }) {
			param.Default = leftOut
		}
		params, args = append(params, param), append(args, cpp.Name{Name: param.Name})
	}
	doc := op.Summary()
	if defaults != nil {
		doc = emit.Paragraphs(doc, "By default, "+strings.Join(defaults, ", ")+".")
	}

	result := callerResult(op)
	call := &cpp.Call{Func: callName("Call"), Args: []cpp.Expr{cpp.Name{Name: deviceParamName}, cpp.Str(lib.Name), cpp.Str(op.Name), args}}
	return &cpp.Func{
		Doc:    doc,
		Inline: true,
		Name:   structName(op),
		Type:   cpp.FuncType{Params: params, Result: result},
		Body:   []cpp.Stmt{&cpp.Return{Value: &cpp.MethodCall{Of: call, Name: "as", TypeArgs: []cpp.Type{result}}}},
	}
}

func callerType(lib *opgen.Library, op *opgen.Op, arg *opgen.Arg) cpp.Type {
	var t cpp.Type = kinds[arg.Type.Kind].arg
	switch {
	case arg.Values != nil:
		t = cpp.Name{Name: "::" + lib.Name + "::" + structName(op) + "::" + enumName(op, arg)}
	case arg.TakesNumber():
		t = callName("Operand")
	case arg.Type.Kind == opgen.AnyKind:
		t = callName("Arg")
	}
	switch {
	case arg.Type.IsSequence():
		t = of(callName("List"), t)
	case arg.Default != nil && arg.Type.Kind != opgen.AnyKind:
		t = of(stdOptional, t)
	}
	if arg.Type.IsSequence() || arg.Type.Kind == opgen.TensorKind || arg.Type.Kind == opgen.AnyKind {
		return cpp.Ref{To: cpp.Const{Of: t}}
	}
	return t
}

func callerResult(op *opgen.Op) cpp.Type {
	var types []cpp.Type
	for _, r := range op.Returns {
		t := resultType(r.Type)
		if r.Type.Kind == opgen.AnyKind {
			t = holding(r.Type, callName("Result"))
		}
		if r.Optional {
			t = of(stdOptional, t)
		}
		types = append(types, t)
	}
	if op.IsComm() {
		types = append(types, callName("Handle"))
	}
	return oneOrTuple(types)
}
