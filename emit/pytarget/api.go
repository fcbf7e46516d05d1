package pytarget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

// The first overload that fits wins, so specs list ones that overlap or that only a
// looser check can reach. The runtime stands in for every body.
const apiHeader = emit.Header + `
mypy: disable-error-code="empty-body, misc, override"
mypy: disable-error-code="overload-cannot-match, overload-overlap"`

const methodsClass = "TensorMethods"

func dispatch(name string) py.Symbol { return py.Symbol{Module: "._dispatch", Name: name} }

func isFunction(api *opgen.API) bool { return len(api.Offered(false)) > 0 }

func functionsModule(lib *opgen.Library) *py.Module {
	return &py.Module{
		Comment: apiHeader,
		Doc:     "The overloaded functions of " + lib.Name + ".",
		Body:    definitions(lib, false),
	}
}

// methodsModule defines the class that type checkers take for the base of Tensor.
func methodsModule(lib *opgen.Library) *py.Module {
	class := &py.Class{Name: methodsClass, Body: definitions(lib, true)}
	for _, api := range lib.APIs {
		if api.Operator != nil && api.Operator.Reflection != "" {
			class.Body = append(class.Body, reflection(api))
		}
	}
	install := &py.Call{Func: dispatch("add_tensor_methods"), Args: []py.Expr{py.Name(methodsClass)}}
	return &py.Module{Comment: apiHeader, Body: []py.Stmt{class, &py.Do{Value: install}}}
}

// definitions returns the APIs on one interface, and then their aliases.
func definitions(lib *opgen.Library, asMethod bool) (body []py.Stmt) {
	var aliases []py.Stmt
	for _, api := range lib.APIs {
		switch target := api.AliasOf; {
		case len(api.Offered(asMethod)) == 0:
		case target == nil || len(target.Offered(asMethod)) == 0:
			body = append(body, overloaded(api, asMethod)...)
		default:
			var value py.Expr = py.Name(apiName(target, asMethod))
			if isBinary(api) || isBinary(target) {
				value = &py.Call{Func: decorator(api, asMethod), Args: []py.Expr{value}}
			}
			aliases = append(aliases, &py.Assign{Target: py.Name(apiName(api, asMethod)), Value: value})
		}
	}
	return append(body, aliases...)
}

func isBinary(api *opgen.API) bool { return api.Operator != nil && api.Operator.Binary }

func decorator(api *opgen.API, asMethod bool) py.Expr {
	way := "as_function"
	if isBinary(api) {
		way = "as_operator"
	} else if asMethod {
		way = "as_method"
	}
	return &py.Call{Func: dispatch(way), Args: []py.Expr{py.Str(api.Name)}}
}

// overloaded returns a stub for each signature, and then the definition, unless there is only one.
func overloaded(api *opgen.API, asMethod bool) (body []py.Stmt) {
	for _, overload := range api.Offered(asMethod) {
		for _, stub := range stubs(api, overload, asMethod) {
			stub.Decorators = []py.Expr{py.Symbol{Module: "typing", Name: "overload"}}
			body = append(body, stub)
		}
	}
	if len(body) > 1 {
		anything := []py.Param{{Name: "args", Kind: py.Variadic, Type: anyType}, {Name: "keywords", Kind: py.Keywords, Type: anyType}}
		body = append(body, &py.Func{Name: apiName(api, asMethod), Params: withReceiver(asMethod, anything), Result: anyType})
	}
	definition := body[len(body)-1].(*py.Func)
	definition.Decorators, definition.Doc = []py.Expr{decorator(api, asMethod)}, apiDoc(api, asMethod)
	return body
}

func stubs(api *opgen.API, overload *opgen.Overload, asMethod bool) (list []*py.Func) {
	for _, signature := range signatures(overload, asMethod) {
		list = append(list, &py.Func{Name: apiName(api, asMethod), Params: withReceiver(asMethod, signature), Result: resultType(overload.Op)})
	}
	return list
}

func withReceiver(asMethod bool, params []py.Param) []py.Param {
	if asMethod {
		return slices.Concat([]py.Param{{Name: string(self)}}, params)
	}
	return params
}

// signatures returns one list of parameters, and a second if the first of them can also be spread out.
func signatures(overload *opgen.Overload, asMethod bool) [][]py.Param {
	args := overload.Params(asMethod)
	plain := params(overload.Op, args)
	for i, arg := range args {
		if slices.Contains(overload.KeywordOnly, arg) {
			plain[i] = keywordOnly(plain[i], arg)
		}
	}
	if len(args) == 0 || args[0] != overload.Variadic || plain[0].Kind != py.Plain {
		return [][]py.Param{plain}
	}
	spread := []py.Param{{Name: plain[0].Name, Kind: py.Variadic, Type: kinds[args[0].Type.Kind]}}
	for i := 1; i < len(args); i++ {
		spread = append(spread, keywordOnly(plain[i], args[i]))
	}
	return [][]py.Param{plain, spread}
}

func keywordOnly(param py.Param, arg *opgen.Arg) py.Param {
	if param.Kind = py.KeywordOnly; arg.Default == nil {
		param.Default = nil
	}
	return param
}

// reflection defines the operator for a number on the left of a tensor.
func reflection(api *opgen.API) py.Stmt {
	methods := api.Offered(true)
	swapped := methods[slices.IndexFunc(methods, func(o *opgen.Overload) bool { return o.Receiver.TakesNumber() })]
	return &py.Func{
		Decorators: []py.Expr{&py.Call{Func: dispatch("as_reflected"), Args: []py.Expr{py.Str(api.Name)}}},
		Name:       api.Operator.Reflection,
		Params:     []py.Param{{Name: string(self)}, {Name: "other", Type: argType(swapped.Receiver)}},
		Result:     resultType(swapped.Op),
	}
}

// apiDoc returns the API's own doc, or else those of its ops.
func apiDoc(api *opgen.API, asMethod bool) string {
	own, overloads := api.FunctionDoc, api.Offered(asMethod)
	if asMethod {
		own = api.MethodDoc
	}
	if len(overloads) == 1 || own != "" {
		return cmp.Or(own, docstring(overloads[0].Op))
	}
	var forms []string
	for _, overload := range overloads {
		var names []string
		for _, param := range signatures(overload, asMethod)[0] {
			names = append(names, param.Name)
		}
		summary := strings.Join(strings.Fields(overload.Op.Summary()), " ")
		forms = append(forms, strings.TrimSpace(api.Name+"("+strings.Join(names, ", ")+")\n    "+summary))
	}
	return emit.Titled("Runs the first of these that takes the args:\n", strings.Join(forms, "\n"))
}
