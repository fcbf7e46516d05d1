package pytarget

import (
	"strconv"
	"strings"

	"github.com/goopgen/go-opgen/emit/internal/layout"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

func native(name string) py.Symbol { return py.Symbol{Module: "._native", Name: name} }

var (
	primitive  = py.Symbol{Module: "._primitive", Name: "Primitive"}
	tensorLike = py.Symbol{Module: "._tensor", Name: "TensorLike"}
)

// The package's public modules. The last two are the user's.
const (
	devicesModule    = "devices"
	functionalModule = "functional"
	extModule        = "ext"
	innerModule      = "inner_prim"
	testingModule    = "testing"
	fallbacksModule  = "fallbacks"
	kernelsModule    = "kernels"
)

// ElementName follows NumPy and MindSpore, where bool_ leaves the builtin alone.
func ElementName(e opgen.Element) string {
	if py.IsBuiltin(string(e)) {
		return string(e) + "_"
	}
	return string(e)
}

// runtimeExports lists what every package offers beside its ops.
func runtimeExports() []*py.Export {
	names := []string{"CommHandle", "DType", "Tensor", "from_dlpack"}
	for _, element := range opgen.Elements {
		names = append(names, ElementName(element))
	}
	return []*py.Export{
		{From: native("").Module, Names: names},
		{From: primitive.Module, Names: []string{primitive.Name}},
		{From: "._autograd", Names: []string{"enable_grad", "grad", "no_grad"}},
		{From: "._cell", Names: []string{"Cell"}},
		{From: "._device", Names: []string{"default_device", "emulate_device"}},
		{From: "._dispatch", Names: []string{"call_op", "load_kernels", "register_fallback"}},
		{From: "._handles", Names: []string{"RemovableHandle"}},
		{From: "._register", Names: []string{"Layout", "register_bprop", "register_kernel"}},
		{From: "._signature", Names: []string{"Abstract", "PrimType", "Signature"}},
		{From: tensorLike.Module, Names: []string{tensorLike.Name, "tensor"}},
	}
}

var packageNames = func() map[string]bool {
	names := map[string]bool{
		devicesModule: true, functionalModule: true, extModule: true, innerModule: true,
		testingModule: true, fallbacksModule: true, kernelsModule: true,
	}
	for _, export := range runtimeExports() {
		for _, name := range export.Names {
			names[name] = true
		}
	}
	return names
}()

// primitiveMembers are the attributes of the base class of primitives, and the
// methods that it looks for.
var primitiveMembers = layout.Set(`_aim _bind _handle _op _start add_prim_attr attrs bprop bprop_cls_name check clone compute
	const_input_indexes const_prim copy_hook del_prim_attr get_bprop has_compute hook identity infer infer_value
	instance_name name prim_type run_check run_compute run_hook run_infer run_infer_value set_hook set_signatures
	signatures vm_impl`)

// tensorMembers are what every Tensor has.
var tensorMembers = layout.Set(`backward detach device dtype grad is_contiguous is_leaf item ndim register_hook
	requires_grad requires_grad_ shape strides to tolist`)

// standardModules are those that an op library might be named after.
var standardModules = layout.Set(`abc array builtins cmath code collections copy ctypes decimal enum fractions functools
	inspect io itertools json logging math numbers operator os platform queue random re select signal site statistics
	string struct sys test time token trace types typing wave`)

// free returns name, with an underscore if it is a keyword or taken.
func free(name string, taken bool) string {
	if taken || py.IsKeyword(name) {
		return name + "_"
	}
	return name
}

func className(op *opgen.Op) string  { return free(op.Class.Name, packageNames[op.Class.Name]) }
func handleName(op *opgen.Op) string { return "_" + op.Class.Name }

// functionName also steers clear of the op's class, and of our private modules.
func functionName(op *opgen.Op) string {
	name := op.Function.Name
	name = free(name, packageNames[name] || strings.HasPrefix(name, "_"))
	return free(name, !op.NoClass && name == className(op))
}

// extName returns the op's name in the module of shorthands, or "" if it is not there.
func extName(op *opgen.Op) string {
	const suffix = "_ext"
	name, short := strings.CutSuffix(op.Function.Name, suffix)
	if name == "" || !short && !strings.HasSuffix(op.Name, suffix) {
		return ""
	}
	return free(name, strings.HasPrefix(name, "_"))
}

func apiName(api *opgen.API, asMethod bool) string {
	return free(api.Name, asMethod && tensorMembers[api.Name])
}

func paramName(op *opgen.Op, name string) string {
	return free(name, name == string(self) || name[0] == '_' && name == handleName(op))
}

func fieldName(op *opgen.Op, arg *opgen.Arg) string {
	return free(paramName(op, arg.Name), primitiveMembers[arg.Name])
}

func publicNames(op *opgen.Op) (names []string) {
	if op.Function.Name != "" {
		names = append(names, functionName(op))
	}
	if !op.NoClass {
		names = append(names, className(op))
	}
	return names
}

// Speller implements [emit.Checker].
func (Target) Speller() opgen.Speller {
	return opgen.Speller{Language: "Python", Spell: spell, SpellAPI: spellAPI}
}

func spellAPI(api *opgen.API, declare func(opgen.Spelling)) {
	for i, scope := range []string{functionalModule, "Tensor"} {
		if asMethod := i == 1; len(api.Offered(asMethod)) > 0 {
			declare(opgen.Spelling{Name: scope + "." + apiName(api, asMethod), Of: opgen.Ident{Name: api.Name, Pos: api.Pos}})
		}
	}
	for i, overload := range api.Overloads {
		for _, arg := range overload.Op.Args {
			if opgen.IsIdentifier(arg.Name) {
				declare(opgen.Spelling{Scope: strconv.Itoa(i), Name: paramName(overload.Op, arg.Name), Of: opgen.Ident{Name: arg.Name, Pos: arg.Pos}})
			}
		}
	}
}

func spell(op *opgen.Op, declare func(opgen.Spelling)) {
	if op.Function.Name != "" {
		declare(opgen.Spelling{Name: functionName(op), Of: opgen.Ident{Name: op.Name, Pos: op.Function.Pos}})
	}
	if name := extName(op); name != "" {
		declare(opgen.Spelling{Name: extModule + "." + name, Of: opgen.Ident{Name: op.Name, Pos: op.Function.Pos}})
	}
	class := opgen.Ident{Name: op.Name, Pos: op.Class.Pos}
	declare(opgen.Spelling{Name: handleName(op), Of: class})
	if !op.NoClass {
		declare(opgen.Spelling{Name: className(op), Of: class})
	}
	for _, arg := range op.Args {
		of := opgen.Ident{Name: arg.Name, Pos: arg.Pos}
		declare(opgen.Spelling{Scope: "params", Name: paramName(op, arg.Name), Of: of})
		if arg.PrimInit {
			declare(opgen.Spelling{Scope: "fields", Name: fieldName(op, arg), Of: of})
		}
	}
}
