package opcheck

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A verdict is what came of one case. With neither a failure nor a refusal, it has passed.
type verdict struct {
	choices       []int
	elements      int
	failure       *Failure
	refusal       error
	reachedKernel bool
	notes         notes
}

// A trial runs every check on one case. A check that fails panics with a *Failure.
type trial struct {
	*checker
	verdict
	args     []*arg
	device   rt.Device
	baseline []result // on that device, in the plain setting
}

func (t *trial) plain() setting { return setting{device: t.device, around: nans, within: nans} }

func (c *checker) try(source *choices) (v verdict) {
	d, err := draw(c.op, c.dtypes, source)
	if err != nil {
		return verdict{refusal: err}
	}
	t := &trial{checker: c, args: d.args, verdict: verdict{choices: source.significant()}}
	for _, a := range d.args {
		for _, tensor := range a.tensors {
			t.elements += tensor.len()
		}
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Failure:
			t.failure = cause
		default:
			t.failure = t.describe(Runs, fmt.Sprint(cause))
		}
		v = t.verdict
	}()
	t.checkDevices(d.key)
	return t.verdict
}

func (t *trial) fail(check Check, format string, args ...any) {
	panic(t.describe(check, fmt.Sprintf(format, args...)))
}

func (t *trial) describe(check Check, problem string) *Failure {
	f := &Failure{Check: check, Problem: problem, Device: t.device.String(), Case: formatChoices(t.choices)}
	for i, a := range t.args {
		spec := &t.op.Args[i]
		if a.tensors == nil {
			f.Args = append(f.Args, fmt.Sprintf("%s = %v", spec.Name, a.value))
		}
		for j, tensor := range a.tensors {
			f.Args = append(f.Args, strings.TrimSpace(fmt.Sprintf("%s = %v %s", itemName(spec.Name, spec.Type, j), tensor.array, tensor.layout)))
		}
	}
	return f
}

func (t *trial) checkDevices(key rt.DType) {
	var first *run
	var want []result
	for _, t.device = range t.devices {
		if t.op.CanRun(t.device, key) != nil {
			continue
		}
		if t.options.Journal {
			t.journal(Event{Starting: t.describe(Runs, "")})
		}
		r, err := t.attempt(t.args, t.plain())
		defer r.release()
		if err != nil && first == nil {
			t.refusal, t.reachedKernel = err, r.reached
			return
		} else if err != nil {
			t.fail(Devices, "it runs on %v, but here: %v", first.device, err)
		}

		t.baseline = r.effects()
		if t.checkWritten(r); t.repeats(1) {
			t.checkReads()
			t.checkReference(r)
			if first != nil {
				t.failUnlessRandom(Devices, "", difference(t.baseline, want, "on "+first.device.String()))
			}
			t.checkGradients()
		}
		if first == nil {
			first, want = r, t.baseline
		}
	}
}

// attempt makes a call, and checks all that it can tell alone. The error is a refusal.
func (t *trial) attempt(args []*arg, s setting) (*run, error) {
	r := newRun(t.op, args, s)
	switch err := r.call(rt.NoGrad(t.ctx)); {
	case errors.Is(err, rt.ErrBadResult):
		t.fail(Declared, "%v", err)
	case err != nil && !isRefusal(err):
		t.fail(Runs, "%v", err)
	case err != nil:
		return r, err
	}
	inspect := func(a *arena, written bool) {
		switch element, outside := a.changes(); {
		case outside != "":
			t.fail(Overrun, "it writes %s %s", outside, a.name)
		case element >= 0 && !written:
			t.fail(Inputs, "it changes %s%s, which its spec does not declare", a.name, (&array{dims: a.tensor.Shape()}).subscript(element))
		}
	}
	for i, arenas := range r.inputs {
		for _, a := range arenas {
			inspect(a, t.op.Args[i].Written)
		}
	}
	for _, a := range r.outputs {
		inspect(a, true)
	}
	return r, nil
}

// again runs a case that has been accepted once.
func (t *trial) again(check Check, s setting) []result {
	r, err := t.attempt(t.args, s)
	defer r.release()
	if err != nil {
		t.fail(check, "it accepts these values at first, but not here: %v", err)
	}
	return r.effects()
}

// checkWritten looks for an element that is left as it was under both poisons.
func (t *trial) checkWritten(r *run) {
	s := r.setting
	s.within = giants
	other := t.again(Written, s)
	for n, a := range t.baseline[:min(len(t.baseline), len(other))] {
		if !slices.ContainsFunc(r.outputs, func(out *arena) bool { return out.tensor == a.tensor }) {
			continue
		}
		for i := range a.values {
			if bytes.Equal(a.bytesAt(i), nans.bytes(a.dtype, 1)) && bytes.Equal(other[n].bytesAt(i), giants.bytes(a.dtype, 1)) {
				t.fail(Written, "it does not write %s%s", a.name, a.subscript(i))
			}
		}
	}
}

// repeats reports whether the op gives the same so many more times. A random one has no values to check.
func (t *trial) repeats(times int) bool {
	for ; times > 0 && !t.notes.Random; times-- {
		t.notes.Random = t.report.Random || difference(t.again(Runs, t.plain()), t.baseline, "") != ""
	}
	return !t.notes.Random
}

// failUnlessRandom does nothing if there is no problem. A random op may well have repeated itself once.
func (t *trial) failUnlessRandom(check Check, condition, problem string) {
	if problem != "" && t.repeats(30) {
		t.fail(check, "%s%s", condition, problem)
	}
}

func (t *trial) checkReads() {
	vary := func(check Check, s setting, condition string) {
		t.failUnlessRandom(check, condition, difference(t.again(check, s), t.baseline, "otherwise"))
	}
	vary(Stale, setting{t.device, false, nans, giants}, "if its outputs hold something else at first, ")
	vary(Overread, setting{t.device, false, giants, nans}, "if the memory around its inputs holds something else, ")
	strided := func(t *input) bool { return t.layout != dense }
	if slices.ContainsFunc(t.args, func(a *arg) bool { return slices.ContainsFunc(a.tensors, strided) }) {
		vary(Layouts, setting{t.device, true, nans, nans}, "if its inputs are not contiguous, ")
	}
}

func (t *trial) checkReference(r *run) {
	reference := t.options.References[t.op.Name]
	if reference == nil {
		return
	}
	fresh := newRun(t.op, t.args, setting{around: nans})
	defer fresh.release()
	want, err := reference.Call(rt.NoGrad(t.ctx), fresh.args...)
	if errors.Is(err, rt.ErrNoKernel) {
		return
	} else if err != nil {
		t.fail(Reference, "the reference failed: %v", err)
	}
	defer want.Release()
	t.failUnlessRandom(Reference, "", difference(r.returned(), flattened("", want), "in the reference"))
	t.notes.Referenced = true
}

// difference returns "" if there is none.
func difference(got, want []result, where string) string {
	if len(got) != len(want) {
		return fmt.Sprintf("there are %d results, but %d %s", len(got), len(want), where)
	}
	for n, a := range got {
		if !slices.Equal(a.dims, want[n].dims) {
			return fmt.Sprintf("%s is %s, but %s %s", a.name, a.describe(), want[n].describe(), where)
		}
		if i := firstDifference(a.array, want[n].array); i >= 0 {
			return fmt.Sprintf("%s%s is %s, but %s %s", a.name, a.subscript(i), a.textAt(i), want[n].textAt(i), where)
		}
	}
	return ""
}
