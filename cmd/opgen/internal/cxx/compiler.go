package cxx

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/project"
)

type compiler struct {
	command   []string
	flags     []string
	libraries []string // the linker's args for what its objects need
	dir       string
	inputs    string // a digest of all that affects an object, apart from files
	digests   cache.Digests
}

func cppCommand() []string { return strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CXX")), "c++")) }

func newCppCompiler(config *project.Config, includes string) (*compiler, error) {
	flags := slices.Concat([]string{"-std=c++17", "-O3", "-fPIC", "-fvisibility=hidden", "-I", includes},
		config.CXX, strings.Fields(os.Getenv("CXXFLAGS")))
	return newCompiler(config, cppCommand(), flags, "kernels in C++ need a compiler; install one, or set CXX")
}

func newCompiler(config *project.Config, command, flags []string, ifAbsent string) (*compiler, error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	c := &compiler{command: command, flags: flags, dir: dir}
	version, err := c.run("--version")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ifAbsent, err)
	}
	inputs := slices.Concat(command, flags, []string{version, dir})
	for _, name := range []string{"CPATH", "CPLUS_INCLUDE_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"} {
		inputs = append(inputs, os.Getenv(name))
	}
	c.inputs = cache.DigestAll(inputs)
	return c, nil
}

func (c *compiler) run(args ...string) (string, error) {
	cmd := exec.Command(c.command[0], slices.Concat(c.command[1:], args)...)
	cmd.Dir = c.dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

type compiled struct {
	object string
	log    string
	read   []string // the source and all that it includes
	fresh  bool     // it was not in the cache
}

func (c *compiler) compile(source string) (compiled, error) {
	stem, err := cache.Path("objects", c.inputs, source)
	if err != nil {
		return compiled{}, err
	}
	result, record, depfile := compiled{object: stem + ".o"}, stem+".json", stem+".d"
	if entry := cache.Load(record, c.inputs, &c.digests); entry != nil {
		delete(entry.Files, result.object)
		result.log, result.read = entry.Log, slices.Collect(maps.Keys(entry.Files))
		return result, nil
	}

	started := time.Now()
	result.fresh = true
	result.log, err = c.run(slices.Concat(c.flags, []string{"-MD", "-MF", depfile, "-MT", "object", "-c", source, "-o", result.object})...)
	rule, readErr := os.ReadFile(depfile) // a compile that fails may leave one too
	result.read = lists.Map(prerequisites(string(rule)), func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(c.dir, path)
	})
	if err != nil {
		return result, fmt.Errorf("compiling %s: %w", source, err)
	} else if readErr != nil {
		return result, readErr
	}
	entry := cache.Entry{Inputs: c.inputs, Log: result.log, Files: map[string]string{result.object: new(cache.Digests).Of(result.object)}}
	for _, path := range result.read {
		entry.Files[path] = c.digests.Of(path)
		if info, err := os.Stat(path); err != nil || info.ModTime().After(started) {
			entry.Files[path] = "" // saved during the compile, so the object may be of either version
		}
	}
	return result, entry.Save(record)
}

var (
	makeWord    = regexp.MustCompile(`(?:\\[ #]|\S)+`)
	makeEscapes = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

// prerequisites reads the one Make rule that -MD writes.
func prerequisites(rule string) (paths []string) {
	_, rule, _ = strings.Cut(rule, ":")
	for _, word := range makeWord.FindAllString(rule, -1) {
		if word != `\` {
			paths = append(paths, makeEscapes.Replace(word))
		}
	}
	return paths
}

// combine links objects into one that is still relocatable, and returns its path.
func (c *compiler) combine(objects []string) (string, error) {
	path, err := cache.Path("objects", c.inputs)
	if err != nil {
		return "", err
	}
	defer cache.Trim(path) // only now, or it might take an object that this run has found there
	if log, err := c.run(slices.Concat([]string{"-r", "-nostdlib", "-o", path}, objects)...); err != nil {
		return "", fmt.Errorf("linking the kernels: %w\n%s", err, log)
	}
	return path, nil
}

// LinkShared makes a shared library of a package's object.
func LinkShared(object, library string) error {
	c := compiler{command: cppCommand()}
	if log, err := c.run("-shared", "-Wl,-Bsymbolic,-soname,"+filepath.Base(library), "-o", library, object, "-ldl", "-lrt", "-pthread"); err != nil {
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}
