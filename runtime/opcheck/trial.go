package opcheck

import (
	"bytes"
	"errors"
	"fmt"
	"math/cmplx"
	"slices"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A verdict is what came of one case. With neither a failure nor a refusal, it has passed.
type verdict struct {
	choices   []int
	elements  int
	failure   *Failure
	refusal   error
	refused   *Failure // the case, if it was the kernel that refused
	traits    []string
	nan       *Failure // the case, if a result has one
	hasNumber bool     // some result is no NaN
	notes     notes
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
	t := &trial{checker: c, args: d.args, verdict: verdict{choices: source.significant(), traits: traits(d)}}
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
		switch {
		case err == nil:
		case first == nil:
			if t.refusal = err; r.reached && !errors.Is(err, errTooLarge) {
				t.refused = t.describe(Accepts, "")
				t.checkRefusal(err)
			}
			return
		case t.device.Kind() == rt.Ascend && t.op.Ascend != nil: // what the vendor's operator takes is not the author's choice
			t.notes.VendorRefusal = lastLine(err)
			continue
		default:
			t.fail(Devices, "it runs on %v, but here: %v", first.device, err)
		}

		t.baseline = r.effects()
		overGiants := t.again(Written, setting{t.device, false, nans, giants})
		t.checkWritten(r, overGiants)
		t.noteNaN()
		if !t.report.Random {
			t.checkReads(overGiants)
		}
		// Equal values are ties to a sort, and no spread to a norm, so neither has one right answer there.
		if !t.report.Random && !t.has(func(l layout) bool { return l == repeated }) {
			t.checkReference(r)
			if first != nil {
				t.failIf(Devices, "", difference(t.baseline, want, "on "+first.device.String()))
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
func (t *trial) checkWritten(r *run, other []result) {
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

// failIf does nothing if there is no problem.
func (t *trial) failIf(check Check, condition, problem string) {
	if problem == "" {
		return
	}
	// Chance would show in every other check too, and a case that varies may well repeat itself once.
	for range 10 {
		if varies := difference(t.again(Runs, t.plain()), t.baseline, "the first time"); varies != "" {
			t.fail(Repeats, "called again, %s\nIf it is meant to be random, give it \"labels: {random: true}\", or pass --random.", varies)
		}
	}
	t.fail(check, "%s%s", condition, problem)
}

func (t *trial) checkReads(overGiants []result) {
	vary := func(check Check, s setting, condition string) {
		t.failIf(check, condition, difference(t.again(check, s), t.baseline, "otherwise"))
	}
	vary(Repeats, t.plain(), "called again, ")
	t.failIf(Stale, "if its outputs hold something else at first, ", difference(overGiants, t.baseline, "otherwise"))
	vary(Overread, setting{t.device, false, giants, nans}, "if the memory around its inputs holds something else, ")
	if t.has(func(l layout) bool { return l != dense }) {
		vary(Layouts, setting{t.device, true, nans, nans}, "if its inputs are not contiguous, ")
	}
}

func (t *trial) has(test func(layout) bool) bool {
	return slices.ContainsFunc(t.args, func(a *arg) bool {
		return slices.ContainsFunc(a.tensors, func(tensor *input) bool { return test(tensor.layout) })
	})
}

func (t *trial) noteNaN() {
	for _, out := range t.baseline {
		nans := len(slices.DeleteFunc(slices.Clone(out.values), func(z complex128) bool { return !cmplx.IsNaN(z) }))
		if t.hasNumber = t.hasNumber || nans < len(out.values); nans > 0 && t.nan == nil {
			t.nan = t.describe(Numbers, "it gives only NaN, in every case")
		}
	}
}

// expected runs the reference. Where there is none, the error is [rt.ErrNoKernel].
func (t *trial) expected() ([]result, error) {
	reference := t.options.References[t.op.Name]
	if reference == nil {
		return nil, rt.ErrNoKernel
	}
	fresh := newRun(t.op, t.args, setting{around: nans})
	defer fresh.release()
	want, err := reference.Call(rt.NoGrad(t.ctx), fresh.args...)
	defer want.Release()
	return flattened("", want), err
}

func (t *trial) checkReference(r *run) {
	want, err := t.expected()
	if errors.Is(err, rt.ErrNoKernel) {
		return
	} else if err != nil {
		t.fail(Reference, "the reference failed: %v", err)
	}
	t.failIf(Reference, "", difference(r.returned(), want, "in the reference"))
	t.notes.Referenced = true
}

// checkRefusal minds an element type only if the spec promises it.
func (t *trial) checkRefusal(refusal error) {
	if _, err := t.expected(); err == nil && (t.op.Elements != nil || !errors.Is(refusal, rt.ErrType)) {
		t.fail(Reference, "it refuses what the reference takes: %v\nIf it is right to, give the arg bounds, or have the reference raise too.", refusal)
	}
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
