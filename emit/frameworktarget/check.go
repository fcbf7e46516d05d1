package frameworktarget

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// Check reports each op that the framework cannot have, with the reason.
func (t Target) Check(lib *opgen.Library, r *opgen.Report) {
	for _, op := range lib.Callable() {
		refuse := func(pos opgen.Pos, reason string, args ...any) *opgen.Diagnostic {
			return r.Errorf(pos, "%s cannot be an op of %s: "+reason, append([]any{op.Name, t.Framework}, args...)...)
		}
		switch {
		case op.IsComm():
			refuse(op.Pos, "it is a comm op, whose handle needs Go").Hintf("move it to another library")
		case op.Body != nil:
			refuse(op.Pos, "it runs another op in place of a kernel, which needs Go").Hintf("move it to another library")
		case op.View && isPublic(op):
			refuse(op.Pos, "it is a view, and a custom op cannot return one").Hintf(`add "function: {disable: true}" to keep it for formulas`)
		case len(outputs(op)) == 0:
			refuse(op.Pos, "it neither returns nor writes a tensor").Hintf("move it to another library")
		}
		for _, result := range op.Returns {
			switch {
			case !result.Type.IsTensor():
				refuse(result.Pos, "%s is not one tensor", result.Name).Hintf("return tensors")
			case result.Shape == nil && result.InPlace == nil && !op.View:
				refuse(result.Pos, "%s has no shape rule, and the framework must know its shape before a kernel runs", result.Name).Hintf("give it one")
			}
		}
		t.checkArgs(op, refuse)
		for _, grad := range op.Grads {
			grad.Formula.Walk(func(f, _ *opgen.Formula) {
				if f.Library != nil {
					refuse(f.Pos, "its gradient calls into the library %s, which needs Go", f.Library.Name).Hintf("define %s in this library", f.Op.Name)
				}
			})
		}
	}
}

// maxTensorArgs is the number of bits in which Paddle is told which gradients are needed.
const maxTensorArgs = 63

func (t Target) checkArgs(op *opgen.Op, refuse func(opgen.Pos, string, ...any) *opgen.Diagnostic) {
	for _, arg := range op.Args {
		switch {
		case arg.Type.Kind == opgen.AnyKind:
			refuse(arg.Pos, "%s may be of any type", arg.Name).Hintf("declare one")
		case arg.Written && (!arg.Type.IsTensor() || arg.Optional()):
			refuse(arg.Pos, "%s is written in place, but is not one required tensor", arg.Name).Hintf("make it one")
		case arg.Written && t.Framework == MindSpore && isPublic(op) && !isReturned(op, arg):
			refuse(arg.Pos, "%s is written but not returned, and graph mode follows a write only through its result", arg.Name).Hintf("add a result that is inplace: %s", arg.Name)
		case arg.Type.Kind == opgen.TensorKind && arg.Type.IsSequence() && t.Framework == Paddle && isPublic(op) && !op.NonDifferentiable:
			refuse(arg.Pos, "%s is a list, for which a grad op can have no output", arg.Name).Hintf("declare the op non-differentiable")
		case arg.Type.Kind == opgen.NumberKind && t.Framework == Torch && isPublic(op):
			refuse(arg.Pos, "%s is a number, and the stable ABI has no Scalar", arg.Name).Hintf("declare it as a float or an int")
		}
	}
	if n := len(op.TensorArgs()); t.Framework == Paddle && isPublic(op) && (n == 0 || n > maxTensorArgs) {
		refuse(op.Pos, "it has %d tensor args", n).Hintf("give it from 1 to %d", maxTensorArgs)
	}
}

// gradientReads reports whether some formula needs the elements of an arg or a result.
func gradientReads(op *opgen.Op, arg *opgen.Arg, result *opgen.Return) bool {
	return slices.ContainsFunc(op.Grads, func(grad *opgen.Grad) (reads bool) {
		grad.Formula.Walk(func(f, parent *opgen.Formula) {
			names := f.Form == opgen.ArgValue && f.Arg == arg || f.Form == opgen.ResultValue && f.Return == result
			reads = reads || names && (parent == nil || parent.Form != opgen.Attribute)
		})
		return reads
	})
}
