package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/goopgen/go-opgen/schemas"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema spec|paddle|config",
		Short: "Print a JSON Schema, for an editor's completion and checks",
		Long: `Print a JSON Schema, for an editor's completion and checks: that of our own specs and
MindSpore's, that of Paddle's, or that of opgen.yaml.`,
		Example: `  opgen schema spec > spec.schema.json
  # then, atop a spec:  # yaml-language-server: $schema=../spec.schema.json`,
		ValidArgs: []string{"spec", "paddle", "config"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			schema, err := schemas.Files.ReadFile(args[0] + ".json")
			if err == nil {
				_, err = os.Stdout.Write(schema)
			}
			return err
		},
	}
}
