package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/paddlestep"
	"github.com/goopgen/go-opgen/opgen"
)

// paddleFlags are for the whole step, or else are those of Paddle's own scripts.
type paddleFlags struct {
	yamlDir, out, parsedDir string
	split                   int

	ops, backward, sparseBackward string
	opsExclude, backwardExclude   string
	step                          paddlestep.Step
	set                           paddlestep.Set
}

func paddleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "paddle",
		Short: "Generate PaddlePaddle's operators, in place of its own scripts",
		Example: `  opgen paddle --yaml-dir paddle/phi/ops/yaml --out paddle/fluid/operators
  opgen paddle --ops_yaml_path ops.yaml --backward_yaml_path backward.yaml \
      --op_compat_yaml_path op_compat.yaml --op_version_yaml_path op_version.yaml \
      --output_op_path op1.cc op2.cc --output_arg_map_path sig.cc`,
	}
	var p paddleFlags
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&p.yamlDir, "yaml-dir", "", "do the whole step, on this `folder` of specs")
	flags.StringVar(&p.out, "out", "", "the `folder` for the whole step's C++")
	flags.StringVar(&p.parsedDir, "parsed-dir", "", "a `folder` for the *.parsed.yaml files, if they are wanted")
	flags.IntVar(&p.split, "split", 4, "the `number` of files for the main set of operators")
	strict := flags.Bool("strict", false, "treat warnings as errors")
	quiet := flags.Bool("no-warnings", false, "print only errors")

	flags.StringVar(&p.ops, "ops_yaml_path", "", "forward ops, raw or parsed (`file`)")
	flags.StringVar(&p.backward, "backward_yaml_path", "", "their backward ops (`file`)")
	flags.StringVar(&p.sparseBackward, "backward_ops_yaml_path", "", "the same, for sparse ops (`file`)")
	flags.StringVar(&p.step.Compat, "op_compat_yaml_path", "", "legacy names (`file`)")
	flags.StringVar(&p.step.Version, "op_version_yaml_path", "", "operator versions (`file`)")
	flags.StringVar(&p.opsExclude, "ops_exclude_yaml_path", "", "forward ops to leave out (`file`)")
	flags.StringVar(&p.backwardExclude, "backward_exclude_yaml_path", "", "backward ops to leave out (`file`)")
	flags.StringArrayVar(&p.set.Operators, "output_op_path", nil, "one or more `files` to split the operators over")
	flags.StringVar(&p.set.Mappings, "output_arg_map_path", "", "the `file` for their argument mappings")
	flags.StringVar(&p.step.Extras, "ops_extra_info_path", "", "the `file` for the extra attributes")

	command.RunE = func(_ *cobra.Command, args []string) error {
		step, err := p.resolve(flags, args)
		if err != nil {
			return usageError{err}
		}
		return step.Run(&opgen.Report{Strict: *strict, Quiet: *quiet}, os.Stderr)
	}
	return command
}

// resolve takes the args for further values of --output_op_path, as argparse would.
func (p *paddleFlags) resolve(flags *pflag.FlagSet, args []string) (*paddlestep.Step, error) {
	var whole, single bool
	flags.Visit(func(flag *pflag.Flag) {
		whole = whole || slices.Contains([]string{"yaml-dir", "out", "parsed-dir", "split"}, flag.Name)
		single = single || strings.HasSuffix(flag.Name, "_path")
	})
	given := func(paths ...string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	}
	switch {
	case !slices.Equal(args, furtherValues("--output_op_path", os.Args)):
		return nil, fmt.Errorf("no flag takes %s: only --output_op_path takes several values, which follow it at once", strings.Join(args, " "))
	case whole && single:
		return nil, errors.New("pass --yaml-dir and its flags, or the flags of Paddle's scripts, not both")
	case !single && (p.yamlDir == "" || p.out == ""):
		return nil, errors.New("pass --yaml-dir and --out, or the flags of Paddle's scripts")
	case whole && (p.split < 1 || p.split > paddlestep.MaxSplit):
		return nil, fmt.Errorf("--split must be from 1 to %d", paddlestep.MaxSplit)
	case whole:
		return paddlestep.Whole(p.yamlDir, p.out, p.parsedDir, p.split), nil
	case p.step.Extras != "" && p.step.Compat == "":
		return nil, errors.New("--ops_extra_info_path needs --op_compat_yaml_path")
	case p.step.Extras != "" && p.ops == "":
		return &p.step, nil
	case p.ops == "" || len(given(p.set.Operators...)) == 0 || p.set.Mappings == "":
		return nil, errors.New("pass --ops_yaml_path, --output_op_path and --output_arg_map_path")
	}
	p.set.Specs, p.set.Sparse = given(p.ops, cmp.Or(p.backward, p.sparseBackward)), p.sparseBackward != ""
	p.set.Excludes, p.set.Operators = given(p.opsExclude, p.backwardExclude), append(p.set.Operators, args...)
	p.step.Sets = []paddlestep.Set{p.set}
	return &p.step, nil
}

// furtherValues returns the words between a flag's first value and the next flag.
func furtherValues(flag string, words []string) (values []string) {
	taken := -1 // of the flag's values, or -1 after another flag
	for _, word := range words {
		switch {
		case word == flag:
			taken = 0
		case strings.HasPrefix(word, flag+"="):
			taken = 1
		case strings.HasPrefix(word, "-"):
			taken = -1
		case taken == 0:
			taken = 1
		case taken > 0:
			values = append(values, word)
		}
	}
	return values
}
