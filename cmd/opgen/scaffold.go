package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/scaffold"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func scaffoldCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "scaffold OP",
		Short: "Write the skeleton of a kernel",
		Long: `Write the skeleton of a kernel, where the build will find it. It has the op's signature
and registration, and compiles as it is. No file is ever overwritten.`,
		Example: `  opgen scaffold dot                 # C++ if the config has kernels, and else Go
  opgen scaffold dot --device gpu    # CUDA
  opgen scaffold dot --lang python`,
		Args: cobra.ExactArgs(1),
	}
	devices := lists.Map(opgen.Devices[:], opgen.Device.Name)
	input := addInputFlags(command, true)
	command.ValidArgsFunction = input.completeOps
	language := addChoice(command, "lang", "the kernel's language", scaffold.Languages)
	deviceName := addChoice(command, "device", "the device that it runs on (default: cpu, or gpu for CUDA)", devices)
	file := command.Flags().String("file", "", "the `file` to write, or - for standard output")

	command.RunE = func(_ *cobra.Command, names []string) error {
		if language.value == "cuda" && cmp.Or(deviceName.value, "gpu") != "gpu" {
			return usageError{errors.New("a kernel in CUDA runs on the gpu")}
		}
		run, lib, err := input.loadQuietly()
		if err != nil {
			return err
		}
		ops, err := opsNamed(lib, names)
		if err != nil {
			return err
		}
		device := opgen.Devices[max(slices.Index(devices, deviceName.value), 0)]
		switch {
		case language.value == "cuda" || language.value == "" && device == opgen.GPU:
			language.value, device = "cuda", opgen.GPU
		case language.value == "" && len(run.Config.Kernels) > 0:
			language.value = "cpp"
		}
		skeleton, err := scaffold.New(run.Config, lib, ops[0], cmp.Or(language.value, "go"), device)
		if err != nil {
			return err
		}
		if skeleton.Path = cmp.Or(*file, skeleton.Path); skeleton.Path == "-" {
			_, err = os.Stdout.Write(skeleton.Content)
		} else if err = skeleton.Write(); err == nil {
			fmt.Fprintln(os.Stderr, strings.TrimSpace(fmt.Sprintf("Wrote %s. Finish it, then run: opgen test %s\n%s", skeleton.Path, ops[0].Name, skeleton.Advice)))
		}
		return err
	}
	return command
}
