package build

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/progress"
)

// mainDir is where the main package seems to be, within the
// library's folder, so that it may import even an internal package.
const mainDir = "opgen_extension"

// A flavor is what sets one kind of shared library apart.
type flavor struct {
	name        string // its key in the cache
	file        string
	packages    []string // beside the library: the edge through which C enters, and any bundled libraries
	tag         string
	env         []string
	linkerFlags []string
}

// A builder links a generated Go package and an edge into a shared library.
// It changes nothing in the user's module: the main package and an edited go.mod
// lie in a scratch folder, and reach the go command as an overlay.
type builder struct {
	gotool.Go
	scratch string
	overlay map[string]string
	flags   []string
}

// newBuilder holds the flavor's scratch folder until unlock is called.
func newBuilder(out string, f flavor) (b *builder, unlock func(), err error) {
	if out, err = filepath.Abs(out); err != nil {
		return nil, nil, err
	}
	scratch, err := cache.Path("extensions", out, f.name)
	if err != nil {
		return nil, nil, err
	}
	if unlock, err = lockScratch(scratch); err != nil {
		return nil, nil, err
	}
	b = &builder{Go: gotool.Go{Dir: out, Env: f.env}, scratch: scratch, overlay: map[string]string{}}
	tags, err := b.Tags(f.tag)
	b.flags = []string{"-overlay", b.path("overlay.json"), tags, "-buildvcs=false"}
	if err := errors.Join(err, b.prepareModule()); err != nil {
		unlock()
		return nil, nil, err
	}
	return b, unlock, nil
}

// link returns the library under the flavor's file name, and any that must lie beside it.
func link(out string, f flavor) (map[string][]byte, error) {
	f.env = append(f.env, "CGO_ENABLED=1")
	b, unlock, err := newBuilder(out, f)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := b.prepareMain(f.packages); err != nil {
		return nil, err
	}
	files, err := b.build("c-shared", "library.so", f.linkerFlags)
	if err == nil {
		files[f.file], err = os.ReadFile(b.path("library.so"))
	}
	return files, err
}

// build links the main package in the scratch folder, and returns the libraries that must lie beside it.
func (b *builder) build(mode, output string, flags []string) (beside map[string][]byte, err error) {
	defer progress.Start(os.Stderr, "building with Go", 0).End()
	kernels, err := b.stageKernels(mode == "c-shared")
	if err != nil {
		return nil, err
	}
	linker, err := b.Run("env", "CC")
	if err != nil {
		return nil, err
	}
	beside = map[string][]byte{}
	for _, name := range kernels {
		defer os.Remove(b.path(name))
		if filepath.Ext(name) == ".o" {
			linker += " -l:" + name // it must come before the libraries that it needs, and flags come after them
			continue
		}
		flags = append(flags, "-l:"+name, "-Wl,-rpath,$ORIGIN")
		if beside[name], err = os.ReadFile(b.path(name)); err != nil {
			return nil, err
		}
	}
	b.Env = append(b.Env, "LIBRARY_PATH="+strings.TrimSuffix(b.scratch+":"+os.Getenv("LIBRARY_PATH"), ":"))
	ldflags := fmt.Sprintf("-ldflags=-w '-extld=%s' '-extldflags=%s'", linker, strings.Join(flags, " "))
	_, err = b.run("build", "-buildmode="+mode, ldflags, "-o", b.path(output), "./"+mainDir)
	return beside, err
}

func (b *builder) path(name string) string { return filepath.Join(b.scratch, name) }

func (b *builder) run(verb string, args ...string) (string, error) {
	overlay, err := json.Marshal(map[string]any{"Replace": b.overlay})
	if err == nil {
		err = os.WriteFile(b.path("overlay.json"), overlay, 0o666)
	}
	if err != nil {
		return "", err
	}
	return b.Run(slices.Concat([]string{verb}, b.flags, args)...)
}

// prepareModule lets the go command add what the edge needs to a copy of go.mod.
func (b *builder) prepareModule() error {
	path, err := b.EnclosingModule()
	if err != nil {
		return err
	}
	if inWorkspace, err := b.InWorkspace(); err != nil || path != "" && inWorkspace {
		return err // a workspace allows no copy, and has the whole module graph anyway
	}

	goMod, goSum := gotool.NewModule("opgen.invalid/library"), []byte(nil)
	if path == "" {
		b.overlay[filepath.Join(b.Dir, "go.mod")] = b.path("go.mod")
	} else {
		if goMod, err = os.ReadFile(path); err != nil {
			return err
		}
		if goSum, err = os.ReadFile(strings.TrimSuffix(path, ".mod") + ".sum"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if goMod, err = gotool.Require(goMod); err != nil {
		return err
	}
	b.Env = append(b.Env, "GOWORK=off")
	b.flags = append(b.flags, "-mod=mod", "-modfile", b.path("go.mod"))
	return errors.Join(os.WriteFile(b.path("go.mod"), goMod, 0o666), os.WriteFile(b.path("go.sum"), goSum, 0o666))
}

func (b *builder) prepareMain(packages []string, body ...jen.Code) error {
	importPath, err := b.run("list", "-find", ".")
	if err != nil {
		return err
	}
	main := jen.NewFile("main")
	main.Anon(append(packages, importPath)...)
	main.Func().Id("main").Params().Block(body...)
	b.overlay[filepath.Join(b.Dir, mainDir, "main.go")] = b.path("main.go")
	return main.Save(b.path("main.go"))
}
