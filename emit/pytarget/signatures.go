package pytarget

import (
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

// Signatures returns what a caller in Python sees of op: its function, its class, and the overloads that run it.
func Signatures(lib *opgen.Library, op *opgen.Op) string {
	module := &py.Module{Excerpt: true}
	if op.Function.Name != "" {
		module.Body = append(module.Body, &py.Func{Name: functionName(op), Params: params(op, op.Args), Result: resultType(op)})
	}
	if !op.NoClass {
		primitive := class(op, false)
		primitive.Doc, primitive.Body = "", primitive.Body[1:]
		for _, method := range primitive.Body {
			method.(*py.Func).Body = nil
		}
		module.Body = append(module.Body, primitive)
	}
	for i, owner := range []string{functionalModule, "Tensor"} {
		scope, asMethod := &py.Class{Name: owner}, i == 1
		for _, api := range lib.APIs {
			for _, overload := range api.Offered(asMethod) {
				if overload.Op == op {
					scope.Body = append(scope.Body, stubs(api, overload, asMethod)[0])
				}
			}
		}
		if scope.Body != nil {
			module.Body = append(module.Body, scope)
		}
	}
	return string(module.Bytes())
}
