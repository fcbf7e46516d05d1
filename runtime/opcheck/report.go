package opcheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Check is one thing that must hold of a kernel.
type Check string

// The checks.
const (
	Accepts   Check = "accepts"   // it takes some input that its spec allows
	Runs      Check = "runs"      // it does not panic, crash, or fail but to refuse an input
	Declared  Check = "declared"  // its results have the shapes and types of its spec
	Inputs    Check = "inputs"    // it changes only the args that its spec says
	Written   Check = "written"   // it writes every element of its outputs
	Overrun   Check = "overrun"   // it writes nothing beyond its tensors
	Numbers   Check = "numbers"   // it gives something other than NaN
	Repeats   Check = "repeats"   // it gives the same results each time
	Overread  Check = "overread"  // its results depend on nothing beyond its inputs
	Stale     Check = "stale"     // nor on what its outputs held before
	Layouts   Check = "layouts"   // nor on the strides of its inputs
	Gradient  Check = "gradient"  // its gradients agree with finite differences
	Devices   Check = "devices"   // all devices agree
	Reference Check = "reference" // it agrees with the reference function
)

// A Failure is a case that fails a check.
type Failure struct {
	Check   Check
	Problem string
	Device  string
	Args    []string // as in "axis = 1"
	Case    string   // for [Options]; "" if no one case is at fault
}

// A Report is what came of checking one op.
type Report struct {
	Op              string
	Devices         []string
	Cases           int      // that have passed
	Refused         int      // inputs that fit the spec, and that the kernel refused
	Refusal         string   // the first of its reasons
	WithNaN         int      // cases with one among their results
	Unserved        []string // element types of the spec that no device here has a kernel for
	ReferenceUnused bool
	Random          bool     // so its values were not checked
	Skipped         string   // why nothing was checked, or ""
	Failure         *Failure // the smallest that was found, or nil
	notes

	Command string // repeats a failure, given the op and the case; "" means "opgen test"
}

// notes say which checks a passing op has met.
type notes struct {
	Graded        bool
	Ungraded      []string // args that lack a gradient, where others have one
	Referenced    bool
	VendorRefusal string
}

func (n *notes) add(more notes) {
	n.Graded, n.Referenced = n.Graded || more.Graded, n.Referenced || more.Referenced
	n.VendorRefusal = cmp.Or(n.VendorRefusal, more.VendorRefusal)
	n.Ungraded = slices.Compact(slices.Sorted(slices.Values(append(n.Ungraded, more.Ungraded...))))
}

// String returns a line for an op that passed, and for one that failed, all that is needed to fix it.
func (r *Report) String() string {
	switch {
	case r.Failure != nil:
		return r.failureText()
	case r.Skipped != "":
		return fmt.Sprintf("skip  %s: %s", r.Op, r.Skipped)
	}
	parts := []string{fmt.Sprintf("ok    %s: %d cases on %s", r.Op, r.Cases, strings.Join(r.Devices, ", "))}
	say := func(holds bool, text string) {
		if holds {
			parts = append(parts, text)
		}
	}
	say(r.Graded, "gradients")
	say(r.Ungraded != nil, "no gradient for "+strings.Join(r.Ungraded, ", "))
	say(r.Referenced, "reference")
	say(r.ReferenceUnused, "the reference passed over every case")
	say(r.Unserved != nil, "no kernel for "+strings.Join(r.Unserved, ", "))
	say(r.WithNaN > 0, fmt.Sprintf("%d gave a NaN", r.WithNaN))
	say(r.VendorRefusal != "", "CANN refused some ("+strings.TrimPrefix(r.VendorRefusal, r.Op+": ")+")")
	say(r.Random, "it is random, so no values were checked")
	say(r.Refused > 0, fmt.Sprintf("the kernel refused %d more (%s)", r.Refused, strings.TrimPrefix(r.Refusal, r.Op+": ")))
	return strings.Join(parts, "; ")
}

func (r *Report) failureText() string {
	f := r.Failure
	lines := append([]string{fmt.Sprintf("FAIL  %s [%s]: %s", r.Op, f.Check, f.Problem)}, f.Args...)
	if command := r.Command; f.Case != "" {
		if command == "" {
			command = "opgen test"
		}
		lines = append(lines, "device: "+f.Device, fmt.Sprintf("repeat: %s %s --case %s", command, r.Op, f.Case))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n      ")
}
