package build

import (
	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/gotool"
)

// CheckingProgram links a generated Go package with opcheck.Main, and returns the program's path in the cache.
func CheckingProgram(out string) (string, error) {
	b, unlock, err := newBuilder(out, flavor{name: "opcheck"})
	if err != nil {
		return "", err
	}
	defer unlock()
	var drivers []string
	if cgo, err := b.Run("env", "CGO_ENABLED"); err != nil {
		return "", err
	} else if cgo == "1" {
		drivers = []string{gotool.Module + "/runtime/cuda", gotool.Module + "/runtime/ascend"}
	}
	if err := b.prepareMain(drivers, jen.Qual(gotool.Module+"/runtime/opcheck", "Main").Call()); err != nil {
		return "", err
	}
	_, err = b.build("exe", "check.exe", nil)
	return b.path("check.exe"), err
}
