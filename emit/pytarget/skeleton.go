package pytarget

import (
	"cmp"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

// Skeleton returns a module for [KernelsDir] that registers a kernel of op, for its author to finish.
func Skeleton(op *opgen.Op, device opgen.Device) []byte {
	own := func(name string) py.Symbol { return py.Symbol{Module: "..", Name: name} }
	given := func(t opgen.Type, tensor py.Symbol) py.Type {
		item := map[opgen.Kind]py.Symbol{opgen.TensorKind: tensor, opgen.ElementKind: own(kinds[t.Kind].Name)}[t.Kind]
		return holding(t.Container, cmp.Or(item, kinds[t.Kind]))
	}
	kernel := &py.Func{Name: "kernel", Body: []py.Stmt{&py.Raise{Value: &py.Call{Func: py.Builtin("RuntimeError"), Args: []py.Expr{py.Str(emit.Unwritten)}}}}}
	for _, arg := range op.Args {
		t := given(arg.Type, own("Tensor"))
		if arg.Optional() {
			t = py.Union{t, py.None{}}
		}
		kernel.Params = append(kernel.Params, py.Param{Name: paramName(op, arg.Name), Type: t})
	}

	var results []py.Type
	var names []string
	for _, r := range op.Returns {
		switch r.Origin {
		case opgen.Viewed:
			results, names = append(results, given(r.Type, own("Layout"))), append(names, "the layout of "+r.Name)
		case opgen.Filled, opgen.Returned:
			results, names = append(results, given(r.Type, own(tensorLike.Name))), append(names, r.Name)
		}
	}
	if op.IsComm() {
		results, names = append(results, anyType), append(names, "a function that waits for the work")
	}
	kernel.Result = oneOrTuple(results)
	duty := "numpy.from_dlpack(t) gives the elements of a tensor."
	if names != nil {
		duty += " Return " + strings.Join(names, ", ") + "."
	}
	args, returns := emit.OperandDocs(op, "    ", func(name string) string { return paramName(op, name) })
	kernel.Doc = emit.Paragraphs(op.Summary(), duty, emit.Titled("Args:", args), emit.Titled("Returns:", returns))

	register := &py.Call{Func: own("register_kernel"), Args: []py.Expr{py.Str(op.Name), py.Name(kernel.Name)}}
	if device != opgen.CPU {
		register.Args = append(register.Args, py.Keyword{Name: "device", Value: py.Str(device.Name())})
	}
	return (&py.Module{Body: []py.Stmt{kernel, &py.Do{Value: register}}}).Bytes()
}
