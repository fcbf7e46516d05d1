package runtime

import (
	"cmp"
	"slices"

	"github.com/goopgen/go-opgen/runtime/formula"
)

// bodyKernel runs an op's Body, where no kernel is registered. It copies what the op returns in place.
var bodyKernel *kernel

func init() { bodyKernel = &kernel{run: runBody, strided: true} } // in a declaration, it would be a cycle

func runBody(c *Call) error {
	step := &Backward{ctx: c.Context(), pass: new(pass), node: &node{op: c.op, values: c.args}}
	defer func() { c.temps = append(c.temps, step.temps...) }()
	all := c.op.plan.body(step)
	if len(c.op.Returns) > 1 { // one result may be an arg that another is about to replace
		all = Must(all.MapTensors(func(t *Tensor) (*Tensor, error) {
			if !slices.ContainsFunc(c.op.plan.written, func(i int) bool { return slices.ContainsFunc(c.args[i].appendTensors(nil), t.overlaps) }) {
				return t, nil
			}
			return c.temporary(t.convert(t.dtype))
		}))
	}
	for i, plan := range c.op.plan.returns {
		result := all
		if len(c.op.Returns) > 1 {
			result = all.Index(i)
		}
		if plan.inPlace < 0 {
			c.results[i] = result
		} else if err := copyInto(c.args[plan.inPlace], result); err != nil {
			return argError(c.op.Args[plan.inPlace].Name+" is written in place, so the result", err)
		}
	}
	return nil
}

// canRunFormula takes the ops in a body to be called with the op's own element type.
func (op *Op) canRunFormula(e *formula.Expr, device Device, dtype DType) (err error) {
	if e == nil {
		return nil
	}
	if e.Kind == formula.CallKind {
		var callee *Op
		if callee, err = op.callee(e); err == nil {
			err = callee.CanRun(device, dtype)
		}
	}
	for _, arg := range e.Args {
		err = cmp.Or(err, op.canRunFormula(arg, device, dtype))
	}
	return err
}

// copyInto passes over what is absent on either side.
func copyInto(target, source Value) error {
	if target.IsNone() || source.IsNone() {
		return nil
	}
	if err := checkLike(source, target); err != nil {
		return err
	}
	sources := source.appendTensors(nil)
	for i, t := range target.appendTensors(nil) {
		if err := t.CopyFrom(sources[i]); err != nil {
			return err
		}
	}
	return nil
}
