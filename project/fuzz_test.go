package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

// FuzzSpec checks that any text either gets an error or can be emitted.
func FuzzSpec(f *testing.F) {
	for _, pattern := range []string{"../testdata/*/specs/*.yaml", "../testdata/paddle/*/*.yaml", "../examples/*/specs/*.yaml", "../e2e/fixture/specs/*.yaml"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var report opgen.Report
		config := project.Config{Name: opgen.Ident{Name: "lib"}, Shards: 1}
		lib := config.Load([]*opgen.File{{Path: "ops.yaml", Text: text}}, &report)
		if lib == nil {
			if report.String() == "" {
				t.Fatal("refused with no diagnostic")
			}
		} else if _, err := emit.Generate(lib, config.Targets()...); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzConfig checks that any text either gets an error, or names a library.
func FuzzConfig(f *testing.F) {
	f.Add("name: lib\nspecs: [.]\nshards: 3\ninclude: a*, b\ncxxflags: -O2 -g\nformat: 1\n")
	path := filepath.Join(f.TempDir(), project.ConfigName)
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		var report opgen.Report
		if config, err := project.ReadConfig(path, &report); err == nil && report.String() == "" && config.Name.Pos.File == nil {
			t.Fatal("accepted with no name")
		}
	})
}
