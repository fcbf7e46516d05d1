package emit_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/goopgen/go-opgen/emit"
)

// FuzzManifest checks that no manifest makes the writer remove a user's file.
func FuzzManifest(f *testing.F) {
	out := emit.Output{Library: "lib", Files: []emit.File{{Path: "a/b.h", Content: []byte("// " + emit.Header)}}}
	f.Add(string(out.Manifest().Content) + "own.go\n../own.go\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, manifest string) {
		for name, text := range map[string]string{"own.go": "package lib", emit.ManifestName: manifest} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		_, _ = emit.Write(dir, out) // it may refuse another library's folder
		if text, err := os.ReadFile(filepath.Join(dir, "own.go")); string(text) != "package lib" {
			t.Fatal(err)
		}
	})
}
