package mindspore

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// readGrads keeps the text of each formula, which can be checked only once all ops are known.
func (o *opReader) readGrads(node yamlfile.Node) {
	entries := node.Entries()
	if len(entries) > 0 && o.op.NonDifferentiable {
		o.report.Errorf(node.Key.Pos, "%s has a gradient, but is declared non-differentiable", o.op.Name).Hintf("remove one of the two")
	}
	var covered []*opgen.Arg
	for _, entry := range entries {
		grad, names := new(opgen.Grad), yamlfile.SplitNames(entry.Key)
		if entry.IsNull() {
			o.report.Errorf(entry.Key.Pos, "%s has no formula", entry.Key.Name).Hintf("write one, or None for zero; inside { }, quote a key or formula that has commas")
			continue
		}
		for _, name := range names {
			switch arg := o.arg("grad", name); {
			case arg == nil || arg.Type.Kind == 0:
			case arg.Type.Kind != opgen.TensorKind:
				o.report.Errorf(name.Pos, "%s is %v, so it has no gradient", arg.Name, arg.Type).Hintf("only tensors have one")
			case slices.Contains(covered, arg):
				o.report.Errorf(name.Pos, "%s has two formulas", arg.Name).Hintf("remove one")
			default:
				grad.For, covered = append(grad.For, arg), append(covered, arg)
			}
		}
		var ok bool
		if grad.Source, ok = entry.Text(); ok && len(names) > 0 && len(grad.For) == len(names) {
			o.op.Grads = append(o.op.Grads, grad)
		}
	}
}
