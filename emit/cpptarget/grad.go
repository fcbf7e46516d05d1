package cpptarget

import (
	"cmp"
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
)

var gradSlotType = runtimeName("GradSlot")

// gradMembers declares the signature of op's gradient functions, and the slot that holds them.
func gradMembers(op *opgen.Op) []cpp.Decl {
	if op.IsComm() {
		return nil
	}
	params := []cpp.Param{deviceParam}
	for _, arg := range op.Args {
		params = append(params, cpp.Param{Type: argType(op, arg, false), Name: paramName(arg.Name)})
	}
	for _, r := range op.Returns {
		params = append(params, cpp.Param{Type: paramType(r.Type, kinds[r.Type.Kind].arg, r.Optional), Name: paramName(op.ParamName(r))})
	}
	for _, r := range op.TensorResults() {
		params = append(params, cpp.Param{Type: paramType(r.Type, kinds[r.Type.Kind].arg, r.Optional), Name: paramName(op.GradName(r))})
	}
	var grads []cpp.Type
	for _, arg := range op.TensorArgs() {
		grads = append(grads, holding(arg.Type, runtimeName("Gradient")))
	}
	return []cpp.Decl{
		&cpp.Using{TypeParams: []string{deviceTypeParam}, Name: gradAlias, Type: &cpp.FuncType{Params: params, Result: oneOrTuple(grads)}},
		&cpp.Var{Static: true, Type: gradSlotType, Name: cpp.Name{Name: gradSlotName}},
	}
}

func gradSlotDefinition(op *opgen.Op) []cpp.Decl {
	if op.IsComm() {
		return nil
	}
	return []cpp.Decl{&cpp.Var{Type: gradSlotType, Name: cpp.Name{Name: structName(op) + "::" + gradSlotName}}}
}

// indexHeader numbers the ops that have a gradient slot. It changes with every
// new op, so no other generated file includes it.
func indexHeader(lib *opgen.Library) *cpp.File {
	ops := slices.DeleteFunc(lib.Callable(), (*opgen.Op).IsComm)
	slices.SortStableFunc(ops, func(a, b *opgen.Op) int { return cmp.Compare(uint(a.AutogradIndex), uint(b.AutogradIndex)) })
	enum := &cpp.Enum{Doc: "Each op's autograd_index. Ops with no dispatch block have none, and follow.", Name: indexEnum}
	for _, op := range ops {
		enum.Members = append(enum.Members, "k"+op.Class.Name)
	}
	return &cpp.File{Comment: emit.Header, Header: true, Decls: []cpp.Decl{&cpp.Namespace{Name: lib.Name, Decls: []cpp.Decl{enum}}}}
}
