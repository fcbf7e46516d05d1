package project

import (
	"path"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/frameworktarget"
	"github.com/goopgen/go-opgen/frameworks"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/runtime/include"
)

// CustomOps returns the sources of a library's package for a framework, whose target must have checked it.
func CustomOps(lib *opgen.Library, framework frameworktarget.Framework) (emit.Output, error) {
	cpp, python := frameworks.Sources()
	out, err := emit.Generate(lib,
		frameworktarget.Target{Framework: framework},
		emit.Static{Files: python, Comment: "#"},
		emit.Static{Files: cpp, Comment: "//"},
		emit.Static{Files: include.Headers, Dir: "csrc", Comment: "//"},
	)
	out.Files = slices.DeleteFunc(out.Files, func(file emit.File) bool {
		stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file.Path), "_"), ".")
		owner := frameworktarget.Framework(stem)
		return owner != framework && slices.Contains(frameworktarget.Frameworks, owner)
	})
	return out, err
}
