package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/generate"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/watch"
	"github.com/goopgen/go-opgen/opgen"
)

type generateFlags struct {
	*inputFlags
	check, watch, json bool
	depfile            string
}

func generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate",
		Short: "Write the Go, C++ and Python for a library, and compile its C++ kernels",
		Example: `  opgen generate                  # reads opgen.yaml
  opgen generate --check
  opgen generate --watch --json
  opgen generate --spec ops --out gen --name my_ops`,
		Args: cobra.NoArgs,
	}
	g, flags := generateFlags{inputFlags: addInputFlags(command, true)}, command.Flags()
	flags.BoolVar(&g.check, "check", false, "write nothing; exit 1 with a diff if the output is stale")
	flags.BoolVar(&g.watch, "watch", false, "generate again after each change to an input, until interrupted")
	flags.BoolVar(&g.json, "json", false, "print each diagnostic as a line of JSON, on standard output")
	flags.StringVar(&g.depfile, "depfile", "", "list the inputs in this `file`, as those of FILE.stamp, and touch that")
	command.RunE = func(*cobra.Command, []string) error {
		if g.check && (g.watch || g.depfile != "") {
			return usageError{errors.New("--check writes nothing, so it takes no --watch or --depfile")}
		}
		if !g.watch {
			_, err := g.once()
			return err
		}
		if _, err := g.run(); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
		defer stop()
		return watch.Repeat(ctx, g.watched)
	}
	return command
}

// once also returns the inputs to watch, as far as it came to know them.
func (g *generateFlags) once() (inputs []string, err error) {
	run, err := g.run()
	if err == nil {
		if g.json {
			run.Report.JSON, run.Diagnostics = true, os.Stdout
		}
		if g.check {
			err = run.Check(os.Stdout)
		} else if err = run.Generate(); err == nil && g.depfile != "" {
			err = generate.WriteDepfile(g.depfile, slices.Concat(g.configPath(), run.Inputs()))
		}
		if g.watch {
			inputs = run.Inputs()
		}
	}
	if _, wrongCall := errors.AsType[usageError](err); g.json && err != nil && !wrongCall && !errors.Is(err, generate.ErrReported) {
		report := opgen.Report{JSON: true}
		report.Errorf(opgen.Pos{}, "%v", err)
		fmt.Print(&report)
		err = generate.ErrReported
	}
	return slices.Concat(g.configPath(), inputs), err
}

func (g *generateFlags) watched() (inputs []string) {
	inputs, err := g.once()
	outcome := "up to date"
	if err != nil {
		if outcome = "failed"; !errors.Is(err, generate.ErrReported) {
			fmt.Fprintf(os.Stderr, "opgen: error: %v\n", err)
		}
	}
	fmt.Fprintf(os.Stderr, "opgen: %s at %s; watching\n", outcome, time.Now().Format(time.TimeOnly))
	return inputs
}
