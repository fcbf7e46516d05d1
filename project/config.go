package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/goopgen/go-opgen/emit/gotarget"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// ConfigName is the file that the command reads when it is given no specs.
const ConfigName = yamlfile.ConfigName

const (
	configFormat = 1
	maxShards    = 1000
)

// A Config says what to generate, and where. Its paths are as the process sees them.
type Config struct {
	Name    opgen.Ident // of the library, its Python package and its C++ namespace
	Package string      // of the Go package; empty means Name
	Specs   []string    // files or folders
	Out     string
	Imports []opgen.Ident // Go packages of other libraries, whose ops formulas may call
	Bundle  []opgen.Ident // and of those that share its Python extension
	Select  opgen.Selection
	Kernels []string // C++ and CUDA files, or folders
	CXX     []string // further flags for compiling C++
	NVCC    []string // and CUDA
	Shards  int      // zero means emit.DefaultShards
	Strict  bool     // warnings are errors

	Dir string // the config's folder, where the compiler runs
}

// ReadConfig reads a config file. What is wrong within it goes to r.
func ReadConfig(path string, r *opgen.Report) (*Config, error) {
	file, err := yamlfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := &Config{Dir: filepath.Dir(path)}
	// A slip here would send files to the wrong place, so each is an error.
	defer func(strict bool) { r.Strict = strict }(r.Strict)
	r.Strict = true
	documents, ok := yamlfile.Parse(file, r)
	if len(documents) != 1 {
		if ok {
			r.Errorf(opgen.Pos{File: file, Line: 1, Col: 1}, "the config must be one YAML document, not %d", len(documents)).
				Hintf("it needs at least the keys name and specs")
		}
		return c, nil
	}

	fields := documents[0].Fields("format", "name", "package", "specs", "out", "imports", "bundle", "include", "exclude",
		"kernels", "cxxflags", "nvccflags", "shards", "strict")
	if format := fields.Get("format"); format.Exists() && format.String() != strconv.Itoa(configFormat) {
		r.Errorf(format.Pos(), "this opgen reads only format %d", configFormat).Hintf("upgrade it")
	}
	c.Name, _ = fields.Require("name").Text()
	if name, ok := fields.Get("package").Text(); ok {
		if c.Package = name.Name; !gotarget.IsPackageName(c.Package) {
			r.Errorf(name.Pos, "a Go package cannot be named %q", name.Name).Hintf("use letters, digits and underscores")
		}
	}
	c.Specs = c.paths(fields.Require("specs"), r)
	c.Out = c.resolve(cmp.Or(fields.Get("out").String(), "."))
	if out := fields.Get("out"); out.IsScalar() && strings.HasPrefix(out.String(), "~") {
		r.Errorf(out.Pos(), "only a shell expands ~").Hintf("write a path that is relative to the config")
	}
	c.Imports = fields.Get("imports").Texts()
	c.Bundle = fields.Get("bundle").Texts()
	c.Select = opgen.Selection{Include: fields.Get("include").Names(), Exclude: fields.Get("exclude").Names()}
	c.Kernels = c.paths(fields.Get("kernels"), r)
	c.Strict = fields.Get("strict").Bool(false)
	c.CXX, c.NVCC = flags(fields.Get("cxxflags")), flags(fields.Get("nvccflags"))
	if shards, ok := fields.Get("shards").Text(); ok {
		if c.Shards, _ = strconv.Atoi(shards.Name); c.Shards < 1 || c.Shards > maxShards {
			r.Errorf(shards.Pos, "shards cannot be %s", shards.Name).Hintf("write a number from 1 to %d", maxShards)
		}
	}
	return c, nil
}

func flags(node yamlfile.Node) []string {
	if node.IsScalar() {
		return strings.Fields(node.String())
	}
	return opgen.Names(node.Texts())
}

func (c *Config) paths(node yamlfile.Node, r *opgen.Report) (paths []string) {
	for _, text := range node.Texts() {
		path := c.resolve(text.Name)
		if _, err := os.Stat(path); err != nil {
			r.Errorf(text.Pos, "%s: %v", node.Key.Name, err).Hintf("name a file or folder, relative to the config")
		}
		paths = append(paths, path)
	}
	return paths
}

func (c *Config) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, filepath.FromSlash(path))
}
