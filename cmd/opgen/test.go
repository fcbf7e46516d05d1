package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/harness"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/runtime/opcheck"
)

func testCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "test [op...]",
		Short: "Test kernels against their specs, with no test code",
		Long: `Test kernels against their specs, with no test code.

It makes seeded inputs from each op's types, shape rules and bounds, and checks that a kernel
gives the declared results, changes no input, writes all of its outputs and nothing else, and
minds no strides. It checks gradients against finite differences, and devices against each other.
A failure prints the smallest case that was found, and the command that repeats it.`,
		Example: `  opgen test
  opgen test matmul --cases 5000 --seed 7
  opgen test --reference reference.py  # has def matmul(a, b): return a @ b`,
	}
	input, flags := addInputFlags(command, true), command.Flags()
	command.ValidArgsFunction = input.completeOps
	var options opcheck.Options
	flags.IntVar(&options.Cases, "cases", opcheck.DefaultCases, "the `number` of cases for each op")
	flags.Uint64Var(&options.Seed, "seed", 0, "a `number` that picks the cases")
	flags.StringVar(&options.Case, "case", "", "run only this `case`, as a failure has printed it")
	flags.StringSliceVar(&options.Devices, "device", nil, "the `devices` to run on (default: the first of each kind here)")
	flags.BoolVar(&options.Random, "random", false, "take the ops for random, and check no values")
	timeout := flags.Duration("timeout", time.Minute, "the longest that one case may take; 0 means no limit")
	references := flags.String("reference", "", "a Python `file` whose functions, named after ops, give the right results")
	python := flags.String("python", "", "run in this Python `executable` (default: in Go, or python3 where Python is needed)")

	command.RunE = func(_ *cobra.Command, names []string) error {
		if options.Case != "" && len(names) != 1 {
			return usageError{errors.New("--case needs one op")}
		} else if options.Cases < 1 {
			return usageError{errors.New("--cases must be at least 1")}
		}
		if _, err := os.Stat(*references); *references != "" && err != nil {
			return err
		}
		run, lib, err := input.loadQuietly()
		if err != nil {
			return err
		}
		ops, err := opsNamed(lib, names)
		if err != nil {
			return err
		}
		if err := run.Generate(); err != nil {
			return err
		}
		h, err := harness.Build(run.Config, *python, *references)
		if err != nil {
			return err
		}
		h.Timeout = *timeout
		var passed, failed int
		err = h.Run(opgen.OpNames(ops), options, os.Stdout, func(event opcheck.Event) {
			event.Report.Command = repeatCommand(flags)
			if fmt.Println(event.Report); event.Report.Failure != nil {
				failed++
			} else if event.Report.Skipped == "" {
				passed++
			}
		})
		switch {
		case err != nil:
			return fmt.Errorf("the checks did not finish: %w", err)
		case failed > 0:
			return fmt.Errorf("%d of %d ops failed", failed, passed+failed)
		case passed == 0:
			return errors.New("no op was tested")
		}
		return nil
	}
	return command
}

// goToolPath matches where the go command has just built a module's tool, or has cached it.
var goToolPath = regexp.MustCompile(`/go-build\d+/|/[0-9a-f]{64}-d/`)

// repeatCommand keeps the flags that say what to test, and where.
func repeatCommand(flags *pflag.FlagSet) string {
	words := []string{shellQuoted(os.Args[0]), "test"}
	if goToolPath.MatchString(filepath.ToSlash(os.Args[0])) {
		words[0] = "go tool opgen"
	}
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if !slices.Contains([]string{"case", "cases", "seed"}, flag.Name) {
				words = append(words, "--"+flag.Name+"="+shellQuoted(value))
			}
		}
	})
	return strings.Join(words, " ")
}
