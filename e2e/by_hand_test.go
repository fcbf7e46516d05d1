//go:build slow

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFrameworksAgreeWithBindingsByHand(t *testing.T) {
	inEachFramework(t, "../examples/llm", func(f folder, python string) {
		byHand := f.TempDir() // MindSpore cannot compile a file whose path has a space
		f.check(os.CopyFS(byHand, os.DirFS("../bench/by_hand")))
		f.Setenv("PATH", filepath.Dir(python)+string(os.PathListSeparator)+os.Getenv("PATH")) // for its ninja
		f.Setenv("TORCH_EXTENSIONS_DIR", f.TempDir())
		f.Setenv("PADDLE_EXTENSION_DIR", f.TempDir())
		f.Log(f.run(python, "-m", "pytest", "-q", "--disable-warnings", byHand))
		if os.Getenv("HOST") == "mindspore" { // it compiles the file with flags of its own
			f.run("c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", filepath.Join(byHand, "mindspore_ops.cc"))
		}
	})
}
