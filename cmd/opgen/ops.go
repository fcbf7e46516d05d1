package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/opgen"
)

// Ops as the args of a command.

// opsNamed returns all ops if there are no names.
func opsNamed(lib *opgen.Library, names []string) (ops []*opgen.Op, err error) {
	if len(names) == 0 {
		return lib.Callable(), nil
	}
	for _, name := range names {
		op := lib.Op(name)
		if op == nil || op.Deprecated || op.LeftOut {
			hint := new(opgen.Diagnostic).Suggest(name, opgen.OpNames(lib.Callable())).Hint
			return nil, usageError{fmt.Errorf("%s has no op named %q; %s", lib.Name, name, hint)}
		}
		ops = append(ops, op)
	}
	return ops, nil
}

func (in *inputFlags) completeOps(_ *cobra.Command, _ []string, prefix string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if run, err := in.run(); err == nil {
		run.Diagnostics = io.Discard
		if lib, err := run.Load(); err == nil {
			for _, op := range lib.Callable() {
				if strings.HasPrefix(op.Name, prefix) {
					names = append(names, cobra.CompletionWithDesc(op.Name, strings.Join(strings.Fields(op.Summary()), " ")))
				}
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
