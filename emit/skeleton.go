package emit

import (
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// What the kernel skeletons of all languages share.

// Unwritten is the error with which a skeleton fails.
const Unwritten = "this kernel is not written yet"

// SkeletonElements returns the element types that a new kernel starts with, or nil if none picks it.
func SkeletonElements(op *opgen.Op) []opgen.Element {
	switch {
	case op.View || op.Key == nil && op.Elements == nil:
		return nil
	case op.Elements != nil:
		return op.Elements
	case op.Key.Elements != nil:
		return op.Key.Elements
	}
	return []opgen.Element{"float32", "float64"}
}

// KernelDuties says what a kernel in Go or C++ is given, and what it must do. The function name spells a parameter.
func KernelDuties(op *opgen.Op, name func(string) string) string {
	var duties []string
	say := func(duty string, names []string) {
		if names != nil {
			duties = append(duties, strings.Replace(duty, "%", strings.Join(names, ", "), 1))
		}
	}
	named := func(origin opgen.Origin) (names []string) {
		for _, r := range op.Results(origin) {
			names = append(names, name(op.ParamName(r)))
		}
		return names
	}
	var written []string
	for _, arg := range op.Args {
		if arg.Written {
			written = append(written, name(arg.Name))
		}
	}
	say("Write every element of %, which the runtime has allocated.", named(opgen.Filled))
	say("Make and return %.", named(opgen.Returned))
	say("Return the layout of %, and read no element.", named(opgen.Viewed))
	say("Change % in place.", written)
	args, results := OperandDocs(op, "  - ", name)
	return Paragraphs(op.Summary(), strings.Join(duties, " "), strings.Trim(args+"\n"+results, "\n"))
}
