package paddletarget

import (
	"strings"

	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

const shortNamespace = "ops"

func declaredIn(header string) func(name string) cpp.Name {
	include := `"paddle/` + header + `.h"`
	return func(name string) cpp.Name { return cpp.Name{Name: name, Include: include} }
}

// Paddle's names, by the header that brings them.
var (
	registry   = declaredIn("fluid/framework/op_registry")
	conversion = declaredIn("fluid/framework/convert_utils")
	inference  = declaredIn("fluid/framework/infershape_utils")
	inferMeta  = declaredIn("phi/core/infermeta_utils")
	versioning = declaredIn("fluid/framework/op_version_registry")
	keyFuncs   = declaredIn("fluid/operators/generator/get_expected_kernel_func")
	composites = declaredIn("fluid/prim/api/composite_backward/composite_backward_api")
	descMaker  = declaredIn("fluid/prim/utils/static/composite_grad_desc_maker")
	descTensor = declaredIn("fluid/prim/utils/static/desc_tensor")
	compat     = declaredIn("phi/core/compat/op_utils")
	extraInfo  = declaredIn("fluid/operators/ops_extra_info")
)

var (
	intType   = name("int")
	stdString = cpp.Name{Name: "std::string", Include: "<string>"}
	stdVector = cpp.Name{Name: "std::vector", Include: "<vector>"}
	ctx       = name("ctx")
)

// className joins the operator's name and a role, as in MatmulV2OpMaker.
func className(o *paddle.Operator, role string) string {
	return opgen.UpperCamel(strings.ToLower(o.Name)) + role
}

func name(text string) cpp.Name { return cpp.Name{Name: text} }

func call(function cpp.Name, args ...cpp.Expr) cpp.Expr { return &cpp.Call{Func: function, Args: args} }

func dot(of cpp.Expr, method string, args ...cpp.Expr) cpp.Expr {
	return &cpp.MethodCall{Of: of, Name: method, Args: args}
}

func arrow(of cpp.Expr, method string, args ...cpp.Expr) cpp.Expr {
	return &cpp.MethodCall{Of: of, Arrow: true, Name: method, Args: args}
}

func of(template cpp.Name, arg cpp.Type) cpp.Type {
	return &cpp.Template{Of: template, Args: []cpp.Type{arg}}
}

func cast(to cpp.Type, value cpp.Expr) cpp.Expr {
	return &cpp.TemplateCall{Func: name("static_cast"), TypeArgs: []cpp.Type{to}, Args: []cpp.Expr{value}}
}

func constRef(to cpp.Type) cpp.Type { return cpp.Ref{To: cpp.Const{Of: to}} }

func macro(macro cpp.Name, args ...cpp.Expr) cpp.Decl { return &cpp.Macro{Call: call(macro, args...)} }

func do(e cpp.Expr) cpp.Stmt { return cpp.Do{Value: e} }

func assign(to, value cpp.Expr) cpp.Stmt {
	return do(&cpp.Binary{Left: to, Op: cpp.Assign, Right: value})
}

func local(variable cpp.Name, value cpp.Expr) cpp.Stmt {
	return &cpp.Var{Type: cpp.Auto, Name: variable, Value: value}
}

func when(condition cpp.Expr, then ...cpp.Stmt) cpp.Stmt {
	return &cpp.If{Condition: condition, Then: then}
}

// join puts an operator between two conditions, of which the first may be nil.
func join(left cpp.Expr, operator cpp.Operator, right cpp.Expr) cpp.Expr {
	if left == nil {
		return right
	}
	return &cpp.Binary{Left: left, Op: operator, Right: right}
}
