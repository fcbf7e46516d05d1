package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/opgen/mindspore"
)

func irCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "ir",
		Short:   "Print the model of a library as JSON",
		Example: "  opgen ir --spec ops",
		Args:    cobra.NoArgs,
	}
	input := addInputFlags(command, false)
	command.RunE = func(*cobra.Command, []string) error {
		run, err := input.run()
		if err != nil {
			return err
		}
		lib, err := run.Load()
		if err != nil {
			return err
		}
		return mindspore.WriteJSON(os.Stdout, lib)
	}
	return command
}
