package apidiff

import (
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// Python has the APIs, and Go reaches them by name. C++ has none.

func (d *differ) api(before, after *opgen.API) {
	if before.AliasOf != nil && after.AliasOf != nil && before.AliasOf.Name == after.AliasOf.Name {
		return // its changes are its target's
	}
	d.reach = Go | Python
	defer func() { d.reach = all }()
	for i, interfaceName := range []string{"function", "method"} {
		d.overloads(interfaceName, before.Offered(i == 1), after.Offered(i == 1), i == 1)
	}
}

func indexOf(overloads []*opgen.Overload, op *opgen.Op) int {
	return slices.IndexFunc(overloads, func(o *opgen.Overload) bool { return o.Op.Name == op.Name })
}

func (d *differ) overloads(kind string, before, after []*opgen.Overload, asMethod bool) {
	var places []int
	for _, old := range before {
		if i := indexOf(after, old.Op); i < 0 {
			d.note(all, "its %s no longer has the overload %s", kind, old.Op.Name)
		} else {
			places = append(places, i)
			d.overload(kind+" overload "+old.Op.Name, old, after[i], asMethod)
		}
	}
	if !slices.IsSorted(places) {
		d.note(all, "its %s tries its overloads in another order", kind)
	}
	for i, now := range after {
		if indexOf(before, now.Op) >= 0 {
			continue
		}
		shadowed := slices.IndexFunc(after[i:], func(later *opgen.Overload) bool {
			return indexOf(before, later.Op) >= 0 && mayShareACall(now.Params(asMethod), later.Params(asMethod))
		})
		if shadowed >= 0 {
			d.note(all, "its %s has the new overload %s, which may take calls from %s", kind, now.Op.Name, after[i+shadowed].Op.Name)
		} else {
			d.note(none, "its %s has the new overload %s", kind, now.Op.Name)
		}
	}
}

// mayShareACall reports whether the args that either requires could be given to both.
func mayShareACall(a, b []*opgen.Arg) bool {
	for i := range max(len(a), len(b)) {
		required := i < len(a) && a[i].Default == nil || i < len(b) && b[i].Default == nil
		if required && (i >= len(a) || i >= len(b) || !slices.ContainsFunc(accepted(a[i]), func(t string) bool { return slices.Contains(accepted(b[i]), t) })) {
			return false
		}
	}
	return true
}

func (d *differ) overload(who string, old, now *opgen.Overload, asMethod bool) {
	m := newMatch(old.Op, now.Op)
	if subject := d.subject; old.Op.Deprecated { // it is no op of its own
		d.subject += ", " + who
		d.args(old.Op, now.Op)
		d.subject = subject
	}
	if asMethod {
		d.value(all, "the receiver of its "+who, m.before.name(old.Receiver), m.after.name(now.Receiver))
	}
	for _, arg := range old.Op.Args {
		if same := m.became[arg]; same != nil {
			d.flag(all, none, "in its "+who+", "+same.Name, "keyword-only", slices.Contains(old.KeywordOnly, arg), slices.Contains(now.KeywordOnly, same))
			d.flag(none, all, "in its "+who+", "+same.Name, "variadic", old.Variadic == arg, now.Variadic == same)
		}
	}
	for _, device := range opgen.Devices {
		d.flag(all, none, "on "+device.String()+", its "+who, "run by a fallback", old.UseFallback[device], now.UseFallback[device])
	}
	if slices.Contains(old.UseFallback[:], true) && slices.Contains(now.UseFallback[:], true) {
		d.value(all, "the fallback of its "+who, old.Fallback, now.Fallback)
	}
}
