package apidiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func (d *differ) op(before, after *opgen.Op) {
	d.value(compiled|Python.when(!before.NoClass), "its class", before.Class.Name, after.Class.Name)
	d.flag(Python, none, "its Python class", "disabled", before.NoClass, after.NoClass)
	d.value(Python.when(before.Function.Name != ""), "its Python function", before.Function.Name, after.Function.Name)
	d.flag(all, all, "it", "a view", before.View, after.View)
	d.flag(all, all, "it", "a comm op", before.IsComm(), after.IsComm())
	d.offers(all, "it", "takes", elementNames(before.Elements), elementNames(after.Elements))
	d.offers(all, "it", "runs on", devices(before), devices(after))
	d.offers(Python.when(!before.NoClass), "it", "has the label", labels(before), labels(after))

	m := d.args(before, after)
	d.offers(all, "it", "promotes", m.before.promotions(), m.after.promotions())
	d.results(m)
	d.gradients(m)
	if m.before.kernelSignature() != m.after.kernelSignature() {
		d.note(none, "its kernels need another signature")
	}
}

// elementNames takes nil for all types.
func elementNames(elements []opgen.Element) []string {
	if elements == nil {
		elements = opgen.Elements
	}
	return lists.Map(elements, func(e opgen.Element) string { return string(e) })
}

func devices(op *opgen.Op) []string {
	return lists.Map(slices.DeleteFunc(slices.Clone(opgen.Devices[:]), func(d opgen.Device) bool { return !op.Supports(d) }), opgen.Device.String)
}

func labels(op *opgen.Op) []string {
	return lists.Map(op.Labels, func(l opgen.Label) string { return l.Name + "=" + constant(l.Value) })
}

// results pairs them by position, which is how every language returns them.
func (d *differ) results(m match) {
	before, after := m.before.Returns, m.after.Returns
	if len(before) != len(after) {
		d.note(all, "it has %d results, not %d", len(after), len(before))
		return
	}
	for i, old := range before {
		if slices.IndexFunc(after, func(r *opgen.Return) bool { return r.Name == old.Name }) > i {
			d.note(all, "its results are in another order")
			return
		}
	}
	for i, old := range before {
		now, who := after[i], "result "+after[i].Name
		d.value(none, "the name of a result", old.Name, now.Name)
		d.value(Python|compiled.when(!sameWhenCompiled(old.Type, now.Type)), "the type of "+who, old.Type.String(), now.Type.String())
		d.flag(all, Cpp, who, "optional", old.Optional, now.Optional)
		d.flag(all, none, who, "non-differentiable", old.Constant, now.Constant)
		d.value(all, "the arg that "+who+" is", m.before.name(old.InPlace), m.after.name(now.InPlace))
		if m.before.rule(old.Shape) != m.after.rule(now.Shape) { // with no rule, the kernel decides, and may do the same
			d.value(all.when(old.Shape != nil && now.Shape != nil), "the shape of "+who, old.Source.Shape, distinct(now.Source.Shape, old.Source.Shape))
		}
		if old.Origin == opgen.Filled && now.Origin == opgen.Filled {
			d.value(all, "the element type of "+who, m.before.element(old), m.after.element(now))
		}
	}
}

func (s side) element(r *opgen.Return) string {
	source := []*opgen.Arg{cmp.Or(r.Like, s.Key)}
	if i := slices.IndexFunc(s.Groups, func(group []*opgen.Arg) bool { return slices.Contains(group, source[0]) }); i >= 0 {
		source = s.Groups[i]
	}
	return cmp.Or(string(r.Element), "that of "+slices.Min(lists.Map(source, s.name)))
}

func (d *differ) gradients(m match) {
	d.flag(all, none, "it", "non-differentiable", m.before.NonDifferentiable, m.after.NonDifferentiable)
	if m.before.NonDifferentiable || m.after.NonDifferentiable || m.before.View && m.after.View {
		return // a view has a gradient with or without formulas
	}
	before, after := m.before.formulas(), m.after.formulas()
	for _, arg := range m.after.Args {
		switch old, now := before[arg.Name], after[arg.Name]; {
		case old == now:
		case old == "":
			d.note(none, "%s now has a gradient formula", arg.Name)
		case now == "":
			d.note(all, "%s no longer has a gradient formula", arg.Name)
		default:
			d.note(none, "the gradient formula of %s changes", arg.Name)
		}
	}
}

func (s side) formulas() map[string]string {
	texts := map[string]string{}
	for _, grad := range s.Grads {
		for _, arg := range grad.For {
			if grad.Formula.Value != (opgen.None{}) { // which gives no gradient
				texts[s.name(arg)] = "=" + strings.Join(strings.Fields(grad.Source.Name), "")
			}
		}
	}
	return texts
}

// promotions lists each two args that are promoted together.
func (s side) promotions() (pairs []string) {
	for _, group := range s.Groups {
		names := slices.Sorted(slices.Values(lists.Map(group, s.name)))
		for i, first := range names {
			for _, second := range names[i+1:] {
				pairs = append(pairs, first+" with "+second)
			}
		}
	}
	return pairs
}

func (s side) kernelSignature() string {
	return fmt.Sprint(
		lists.Map(s.Args, func(a *opgen.Arg) string {
			return fmt.Sprint(a.Type.Kind, a.Type.IsSequence(), a.Optional(), a.Written, a.Values != nil)
		}),
		lists.Map(s.Returns, func(r *opgen.Return) string {
			return fmt.Sprint(r.Type.Kind, r.Type.IsSequence(), r.Optional, r.Origin)
		}),
	)
}
