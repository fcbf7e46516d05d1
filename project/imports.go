package project

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/goopgen/go-opgen/internal/command"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// loadImports reads the specs of the libraries whose ops formulas may call. It
// reports false if one cannot be read.
func (c *Config) loadImports(r *opgen.Report) (libs []*opgen.Library, ok bool) {
	for _, path := range c.Imports {
		lib, err := c.loadImport(path.Name)
		if err == nil && (lib.Name == c.Name.Name || slices.ContainsFunc(libs, func(l *opgen.Library) bool { return l.Name == lib.Name })) {
			err = fmt.Errorf("another library here is named %s too", lib.Name)
		}
		if err != nil {
			r.Errorf(path.Pos, "cannot import %s: %v", path.Name, err).Hintf("name the Go package of an op library that go.mod requires")
			continue
		}
		libs = append(libs, lib)
	}
	return libs, len(libs) == len(c.Imports)
}

// Other returns the config of another op library, by the Go package that it generates.
func (c *Config) Other(goPackage string) (*Config, error) {
	cmd := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", "--", goPackage)
	cmd.Dir = c.Dir
	dir, err := command.Output(cmd)
	if err != nil {
		return nil, err
	}
	var report opgen.Report
	config, err := findConfig(dir, &report)
	if err == nil && report.Errors() > 0 {
		err = errors.New("its config has errors")
	}
	return config, err
}

func (c *Config) loadImport(path string) (*opgen.Library, error) {
	config, err := c.Other(path)
	if err != nil {
		return nil, err
	}
	specs, err := yamlfile.Read(config.Specs...)
	if err != nil {
		return nil, err
	}
	var report opgen.Report // its warnings are its authors' concern
	lib := loadSpecs(config.Name.Name, specs, &report)
	if report.Errors() > 0 {
		return nil, errors.New("its specs have errors")
	}
	return lib, nil
}

// findConfig returns the config that generates into out, from there or a folder above.
func findConfig(out string, r *opgen.Report) (*Config, error) {
	for dir := out; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ConfigName)); err != nil {
			continue
		}
		if config, err := ReadConfig(filepath.Join(dir, ConfigName), r); err != nil || config.Out == out {
			return config, err
		}
	}
	return nil, fmt.Errorf("no %s generates into %s", ConfigName, out)
}
