package cxx

import (
	"cmp"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/project"
)

func isCuda(name string) bool { return filepath.Ext(name) == ".cu" }

var architectureFlag = regexp.MustCompile(`^(-arch|-gencode|--gpu-architecture|--generate-code)(=|$)`)

// newCudaCompiler returns nil if the machine has no nvcc, and none was asked for.
func newCudaCompiler(config *project.Config, includes string) (*compiler, error) {
	named := strings.TrimSpace(os.Getenv("NVCC"))
	command := strings.Fields(cmp.Or(named, "nvcc"))
	path, err := exec.LookPath(command[0])
	if err != nil && named == "" {
		return nil, nil
	}
	flags := slices.Concat([]string{"-std=c++17", "-O3", "-Xcompiler=-fPIC,-fvisibility=hidden", "-I", includes},
		config.NVCC, strings.Fields(os.Getenv("NVCCFLAGS")))
	if !slices.ContainsFunc(flags, architectureFlag.MatchString) {
		flags = append(flags, "-arch=all-major") // nvcc's own default needs a driver as new as itself
	}
	c, err := newCompiler(config, command, flags, "kernels in CUDA need a working nvcc; correct NVCC")
	if err != nil {
		return nil, err
	}

	// The static CUDA runtime loads the driver when it is first used, so the build runs on a machine with none.
	if path, err = filepath.EvalSymlinks(path); err == nil {
		path, err = filepath.Abs(path)
	}
	for _, dir := range []string{"lib64", "lib"} {
		c.libraries = append(c.libraries, "-L", filepath.Join(path, "../..", dir))
	}
	c.libraries = append(c.libraries, "-lcudart_static")
	return c, err
}

var cudaRuntimeSymbol = regexp.MustCompile(`^(cuda[A-Z]|__cuda|libcudart_static_)`)

// renameCudaRuntime keeps an object's copy of the CUDA runtime apart from that of any other library in a program.
func renameCudaRuntime(path, library string) error {
	object, err := elf.Open(path)
	if err != nil {
		return err
	}
	defer object.Close()
	symbols, err := object.Symbols()
	if err != nil {
		return err
	}
	var lines []string
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && cudaRuntimeSymbol.MatchString(symbol.Name) {
			lines = append(lines, symbol.Name+" "+symbol.Name+"_"+library+"\n")
		}
	}
	slices.Sort(lines)
	cmd := exec.Command("objcopy", "--redefine-syms=/dev/stdin", path)
	cmd.Stdin = strings.NewReader(strings.Join(slices.Compact(lines), ""))
	if log, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("objcopy: %w\n%s", err, log)
	}
	return nil
}
