package paddle

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// maxSignatures bounds the list in an argument mapping's comment, which multiplies with each attribute.
const maxSignatures = 1 << 13

// check reports what would not compile or run in Paddle, and finds the operator that o invokes.
func (o *Operator) check(operators map[string]*Operator, r *opgen.Report) {
	op := o.Op
	if op.HasKernel() {
		o.checkKernel(r)
	} else if (op.Kernel == nil) != (op.InferMeta == nil) && op.Invoke == nil && op.Forward == nil {
		r.Warnf(op.Pos, "%s gets no operator, since that needs both kernel and infer_meta", op.Name).Hintf("add the other")
	}
	for _, slots := range [][]*Slot{o.Inputs, o.Outputs} {
		for i, slot := range slots {
			if j := slices.IndexFunc(slots, func(s *Slot) bool { return s.Alias == slot.Alias }); j < i {
				r.Errorf(slot.Pos, "%s and %s of %s both have the legacy name %s", slots[j].Name, slot.Name, op.Name, slot.Alias).Hintf("correct op_compat.yaml")
			}
		}
	}
	if o.Of == nil {
		return
	}
	if op.Invoke != nil {
		o.linkInvoke(operators, r)
	} else if !op.HasKernel() && op.Composite == nil {
		r.Errorf(op.Pos, "%s has nothing to run", op.Name).Hintf("give it a kernel and infer_meta, an invoke, or a composite")
	}
	for _, output := range op.Outputs {
		if role := output.From.Role; role == 0 || role != InputGrad && op.Composite != nil {
			r.Errorf(output.Pos, "%s is not the gradient of an input of %s", output.Name, op.Forward.Name).Hintf("name it after one, with _grad")
		}
	}
	for i := 0; op.Composite != nil && i < len(op.Composite.Args); i++ {
		if arg := op.Composite.Args[i]; op.Arg(arg) == nil && arg.fold() == nil {
			r.Errorf(arg.Source.Pos, "%s is not a param of %s, nor a constant", arg.Source.Name, op.Name).Suggest(arg.Source.Name, names(slices.Concat(op.Args(), op.Outputs)))
		}
	}
}

func (o *Operator) checkKernel(r *opgen.Report) {
	op, signatures := o.Op, len(o.Op.Kernel.Funcs)
	for _, attr := range o.Attrs {
		signatures = min(signatures*len(attr.Sources()), maxSignatures+1)
	}
	if signatures > maxSignatures && !o.ManualSignature {
		r.Errorf(op.Pos, "%s has more than %d kernel signatures", op.Name, maxSignatures).Hintf("give fewer attributes a tensor, or list it under manual_signature")
	}
	for _, name := range o.ComplexPromote {
		if o.Of == nil && !o.hasKey(name) {
			r.Errorf(op.Pos, "complex_promote names %s, which is no input of the operator %s", name, o.Name).Hintf("use the legacy names there")
		}
	}
}

// Sources returns the names under which a kernel may find the attribute, the one that wins first.
func (a *Attribute) Sources() []string {
	return slices.DeleteFunc([]string{a.Tensor, a.Tensors, a.Alias}, func(name string) bool { return name == "" })
}

func (o *Operator) linkInvoke(operators map[string]*Operator, r *opgen.Report) {
	op, call := o.Op, o.Op.Invoke
	invoked := operators[stem(call.Text)]
	if invoked == nil || invoked.Op.Forward != nil || !invoked.Op.HasKernel() {
		r.Errorf(call.Source.Pos, "%s invokes %s, which is no forward operator of its set", op.Name, call.Text).Hintf("exclude %s, or invoke another", op.Name)
		return
	}
	if len(call.Args) < len(invoked.Inputs) || len(invoked.Outputs) > len(o.Outputs) {
		r.Errorf(call.Source.Pos, "%s takes %d tensors and gives %d, but gets %d args and has %d outputs here",
			call.Text, len(invoked.Inputs), len(invoked.Outputs), len(call.Args), len(o.Outputs)).Hintf("pass all, and declare an output for each")
		return
	}
	if extra := len(invoked.Inputs) + len(invoked.Attrs); len(call.Args) > extra {
		r.Warnf(call.Args[extra].Source.Pos, "%s takes only %d args, so this is dropped", call.Text, extra).Hintf("remove it")
	}
	for i, arg := range call.Args {
		switch p := op.Arg(arg); {
		case i < len(invoked.Inputs) && (p == nil || find(op.Inputs, p.Name) != p):
			r.Errorf(arg.Source.Pos, "%s is not an input of %s", arg.Source.Name, op.Name).Suggest(arg.Source.Name, names(op.Inputs))
		case i >= len(invoked.Inputs) && (p == nil && !arg.isConstant() || p != nil && p.Type.IsTensor()):
			r.Errorf(arg.Source.Pos, "%s is not an attribute of %s, nor a constant", arg.Source.Name, op.Name).Suggest(arg.Source.Name, names(op.Attrs))
		}
	}
	o.Invoked = invoked
}
