package opcheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A tally finds the faults that no one case shows: a kernel may refuse an input, or give NaN for one, but not for all of a kind.
type tally struct {
	accepted  map[string]bool      // by trait
	refused   map[string][]verdict // by the kernel
	lastError error                // of any refusal
	firstNaN  *Failure
	hasNumber bool
}

// enoughRefusals is how many make it no chance that none of a kind was accepted.
const enoughRefusals = 20

// traits describe the choices in a case that the spec promises to be sound.
func traits(d *drawing) (list []string) {
	if d.op.Elements != nil {
		list = append(list, "of "+d.key.String())
	}
	for i, spec := range d.op.Args {
		switch a := d.args[i]; {
		case spec.Default.Type() == rt.NoneType && a.tensors == nil && a.value.IsNone():
			list = append(list, "with no "+spec.Name)
		case spec.Values != nil:
			list = append(list, fmt.Sprintf("with %s = %v", spec.Name, a.value))
		}
	}
	return list
}

func (t *tally) add(v verdict, report *Report) {
	if t.accepted == nil {
		t.accepted, t.refused = map[string]bool{}, map[string][]verdict{}
	}
	if v.refusal != nil {
		if t.lastError = v.refusal; v.refused == nil {
			return
		}
		report.Refused, report.Refusal = report.Refused+1, cmp.Or(report.Refusal, lastLine(v.refusal))
		for _, trait := range v.traits {
			t.refused[trait] = append(t.refused[trait], v)
		}
		return
	}
	report.Cases++
	report.add(v.notes)
	for _, trait := range v.traits {
		t.accepted[trait] = true
	}
	if t.hasNumber = t.hasNumber || v.hasNumber; v.nan != nil {
		report.WithNaN, t.firstNaN = report.WithNaN+1, cmp.Or(t.firstNaN, v.nan)
	}
}

// lastLine leaves out a traceback.
func lastLine(err error) string { return err.Error()[strings.LastIndexByte(err.Error(), '\n')+1:] }

const adviceOnInputs = "\nIf its inputs must be of a certain kind, say so with shape, element or bounds in its spec."

func (t *tally) failure(report *Report) *Failure {
	if report.Cases == 0 {
		return &Failure{Check: Accepts, Problem: "it refuses every input, as in: " + cmp.Or(report.Refusal, lastLine(t.lastError)) + adviceOnInputs}
	}
	for _, trait := range slices.Sorted(maps.Keys(t.refused)) {
		if refused := t.refused[trait]; len(refused) >= enoughRefusals && len(refused) >= report.Refused/10 && !t.accepted[trait] && report.Cases >= enoughRefusals {
			smallest := slices.MinFunc(refused, func(a, b verdict) int { return a.elements - b.elements })
			smallest.refused.Problem = fmt.Sprintf("it refuses every input %s, as in: %s", trait, lastLine(smallest.refusal))
			return smallest.refused
		}
	}
	if !t.hasNumber && report.WithNaN >= enoughRefusals {
		t.firstNaN.Problem += adviceOnInputs
		return t.firstNaN
	}
	return nil
}
