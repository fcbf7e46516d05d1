// Package project is the generator as a library: it takes a config to the files
// that "opgen generate" would write. Tests and custom tools start here.
package project

import (
	"errors"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpptarget"
	"github.com/goopgen/go-opgen/emit/gotarget"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/mindspore"
	"github.com/goopgen/go-opgen/opgen/paddle"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
	"github.com/goopgen/go-opgen/pybridge/python"
	"github.com/goopgen/go-opgen/runtime/include"
)

// Generate returns the files for the config at path, and writes nothing. If the
// input is at fault, the error has every diagnostic.
func Generate(path string) (emit.Output, error) {
	config, lib, err := Open(path)
	if err != nil {
		return emit.Output{}, err
	}
	return emit.Generate(lib, config.Targets()...)
}

// Open returns the config at path and its library, for a target of your own. Its errors are those of [Generate].
func Open(path string) (*Config, *opgen.Library, error) {
	var report opgen.Report
	config, err := ReadConfig(path, &report)
	if err != nil {
		return nil, nil, err
	}
	if report.Errors() == 0 {
		specs, err := yamlfile.Read(config.Specs...)
		if err != nil {
			return nil, nil, err
		}
		if lib := config.Load(specs, &report); lib != nil {
			return config, lib, nil
		}
	}
	return nil, nil, errors.New(strings.TrimSpace(report.String()))
}

// Load returns the library in the specs, checked for every target, or nil if r
// then has errors.
func (c *Config) Load(specs []*opgen.File, r *opgen.Report) *opgen.Library {
	r.Strict = r.Strict || c.Strict
	lib := loadSpecs(c.Name.Name, specs, r)
	lib.Pos = c.Name.Pos
	if imports, ok := c.loadImports(r); ok {
		lib.LinkGrads(imports, r)
	}
	if r.Errors() == 0 {
		lib.Select(c.Select, r)
	}
	if emit.Check(lib, r, c.Targets()...); r.Errors() > 0 {
		return nil
	}
	return lib
}

// loadSpecs reads specs in either dialect.
func loadSpecs(name string, specs []*opgen.File, r *opgen.Report) *opgen.Library {
	return mindspore.Load(name, paddle.EagerOnly(specs), func(lists []yamlfile.Node) []*opgen.Op {
		before := r.Errors()
		if ops := paddle.ReadOps(lists, r); r.Errors() == before { // or a name that is missing may prove nothing
			return paddle.Lower(ops, r)
		}
		return nil
	}, r)
}

// Targets returns the built-in targets. The slowest comes first, to start first.
func (c *Config) Targets() []emit.Target {
	return []emit.Target{
		c.GoTarget(),
		pytarget.Target{Shards: c.Shards},
		cpptarget.Target{},
		emit.Static{Files: python.Sources(), Dir: pytarget.Dir(c.Name.Name), Comment: "#"},
		emit.Static{Files: include.Headers, Dir: cpptarget.Dir, Comment: "//"},
	}
}

// GoTarget returns the first of [Config.Targets].
func (c *Config) GoTarget() gotarget.Target {
	return gotarget.Target{
		Package: c.Package, Shards: c.Shards, Native: len(c.Kernels) > 0,
		Imports: opgen.Names(c.Imports), Bundle: opgen.Names(c.Bundle),
	}
}
