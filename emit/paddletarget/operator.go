package paddletarget

import (
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// parts are the classes of one operator, and what its registration calls them.
type parts struct {
	decls []cpp.Decl
	types []cpp.Expr
}

func (p *parts) add(class string, decl cpp.Decl) {
	p.decls, p.types = append(p.decls, decl), append(p.types, name(shortNamespace+"::"+class))
}

func (p *parts) addClass(class *cpp.Class) { p.add(class.Name, class) }

// addMakers registers a template of gradient makers for both of Paddle's modes.
func (p *parts) addMakers(template string) {
	for _, mode := range []string{"paddle::framework::OpDesc", "paddle::imperative::OpBase"} {
		p.types = append(p.types, &cpp.Template{Of: name(template), Args: []cpp.Type{registry(mode)}})
	}
}

func (p *parts) registration(o *paddle.Operator) cpp.Decl {
	return macro(registry("REGISTER_OPERATOR"), append([]cpp.Expr{name(o.Name)}, p.types...)...)
}

func operatorParts(o *paddle.Operator, withGradient bool) *parts {
	p, op, isForward := new(parts), o.Op, o.Of == nil
	p.addClass(operatorClass(o))
	if isForward {
		p.addClass(protoMaker(o))
	}

	grad := o.Grad
	if withGradient = withGradient && grad != nil; withGradient && (grad.Op.HasKernel() || grad.Invoked != nil) {
		maker := gradMaker(grad)
		p.decls = append(p.decls, maker)
		p.addMakers(shortNamespace + "::" + maker.Name)
	} else if isForward {
		p.addMakers("paddle::framework::EmptyGradOpMaker")
	}
	if withGradient && grad.Op.Composite != nil {
		p.addClass(compositeMaker(grad))
	}
	if o.VarType != nil {
		p.addClass(varTypeInferer(o))
	}

	if class := className(o, "InplaceInferer"); len(op.InPlace) == 1 { // with several, Paddle's passes take none
		pair := cpp.Braces{key(o, op.InPlace[0].In), key(o, op.InPlace[0].Out)}
		p.add(class, macro(registry("DECLARE_INPLACE_OP_INFERER"), name(class), pair))
	}
	if class := className(o, "NoNeedBufferVarInferer"); op.NoNeedBuffer != nil {
		args := []cpp.Expr{name(class)}
		for _, input := range op.NoNeedBuffer {
			args = append(args, key(o, input))
		}
		p.add(class, macro(registry("DECLARE_NO_NEED_BUFFER_VARS_INFERER"), args...))
	}
	class, function := className(o, "InferShapeFunctor"), call(inferMeta("PD_INFER_META"), name("phi::"+op.InferMeta.Func.Name))
	p.add(class, macro(inference("DECLARE_INFER_SHAPE_FUNCTOR"), name(o.Name), name(class), function))
	return p
}

func key(o *paddle.Operator, p *paddle.Param) cpp.Expr { return cpp.Str(o.Slot(p).Key()) }

var operatorBase = registry("framework::OperatorWithKernel")

func operatorClass(o *paddle.Operator) *cpp.Class {
	class := &cpp.Class{Name: className(o, "Op"), Base: operatorBase, Public: []cpp.Decl{&cpp.Inherit{Base: operatorBase}}}
	for _, method := range []*cpp.Func{expectedKernelType(o), kernelTypeForVar(o)} {
		if method != nil {
			class.Protected = append(class.Protected, method)
		}
	}
	return class
}

func varTypeInferer(o *paddle.Operator) *cpp.Class {
	output, input := cpp.Str(o.VarType.Output), cpp.Str(o.VarType.Input)
	kind := arrow(ctx, "GetInputType", input)
	if attr := o.VarType.RowsIf; attr != "" {
		kind = &cpp.Conditional{
			If:   call(registry("PADDLE_GET_CONST"), cpp.Bool, arrow(ctx, "GetAttr", cpp.Str(attr))),
			Then: name("framework::proto::VarType::SELECTED_ROWS"),
			Else: name("framework::proto::VarType::DENSE_TENSOR"),
		}
	}
	return &cpp.Class{Name: className(o, "InferVarType"), Base: registry("framework::VarTypeInference"), Public: []cpp.Decl{&cpp.Func{
		Name: "operator()", Const: true, Override: true,
		Type: cpp.FuncType{Params: []cpp.Param{{Type: cpp.Pointer{To: registry("framework::InferVarTypeContext")}, Name: ctx.Name}}, Result: cpp.Void},
		Body: []cpp.Stmt{
			do(arrow(ctx, "SetOutputType", output, kind)),
			do(arrow(ctx, "SetOutputDataType", output, arrow(ctx, "GetInputDataType", input))),
		},
	}}}
}

var changeMethods = map[string]string{
	"add_input": "NewInput", "delete_input": "DeleteInput", "modify_input": "ModifyInput",
	"add_output": "NewOutput", "delete_output": "DeleteOutput", "modify_output": "ModifyOutput",
	"add_attr": "NewAttr", "delete_attr": "DeleteAttr", "modify_attr": "ModifyAttr",
	"fix_bug": "BugfixWithBehaviorChanged",
}

func versionRegistration(o *paddle.Operator) []cpp.Decl {
	if o.Checkpoints == nil {
		return nil
	}
	version := call(versioning("REGISTER_OP_VERSION"), name(o.Name))
	for _, checkpoint := range o.Checkpoints {
		changes := call(versioning("paddle::framework::compatible::OpVersionDesc"))
		for _, change := range checkpoint.Changes {
			args := []cpp.Expr{cpp.Str(change.Name), cpp.Str(change.Comment)}
			if change.Action == "fix_bug" {
				args = args[1:]
			} else if change.Default != nil {
				args = append(args, expr(change.Default))
			}
			changes = dot(changes, changeMethods[change.Action], args...)
		}
		version = dot(version, "AddCheckpoint", cpp.Str(checkpoint.Note), changes)
	}
	return []cpp.Decl{&cpp.Macro{Call: version}}
}
