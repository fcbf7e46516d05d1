// Command opgen generates Go, C++ and Python for tensor ops from YAML specs.
//
// It exits with 0 on success, 1 if the input is at fault, and 2 on a wrong call.
// See docs/command.md, or run "opgen help".
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
)

// A usageError is a wrong call.
type usageError struct{ error }

func main() {
	deferCollection()
	root := &cobra.Command{
		Use:           "opgen",
		Short:         "Generate Go, C++ and Python for tensor ops from YAML specs",
		Version:       gotool.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(initCommand(), generateCommand(), scaffoldCommand(), testCommand(), buildCommand(), wheelCommand(),
		diffCommand(), docsCommand(), schemaCommand(), envCommand(), irCommand(), paddleCommand())

	started := false // cobra has accepted the call
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteC()
	_, wrongCall := errors.AsType[usageError](err)
	switch {
	case err == nil && command == root && len(os.Args) == 1:
		os.Exit(2)
	case err == nil:
	case wrongCall || !started:
		fmt.Fprintf(os.Stderr, "opgen: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		os.Exit(2)
	case errors.Is(err, generate.ErrReported):
		os.Exit(1)
	default:
		fmt.Fprintf(os.Stderr, "opgen: error: %v\n", err)
		os.Exit(1)
	}
}
