package golden_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/golden"
)

type recorder struct {
	testing.TB
	errors string
}

func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format, args...) }

func TestUpdateThenCompare(t *testing.T) {
	dir := t.TempDir()
	run := func(update, path, text string) string {
		r := &recorder{TB: t}
		if err := flag.Set("update", update); err != nil {
			t.Fatal(err)
		}
		golden.Files(r, dir, emit.Output{Library: "lib", Files: []emit.File{{Path: path, Content: []byte("# " + emit.Header + "\n" + text)}}})
		golden.Text(r, filepath.Join(dir, "notes.txt"), text)
		return r.errors
	}
	if got := run("true", "a", "one") + run("false", "a", "one"); got != "" {
		t.Errorf("got %s", got)
	}
	for _, c := range [][3]string{{"a", "two", "a differs"}, {"a", "two", "notes.txt differs"}, {"b", "one", "b is missing"}, {"b", "one", "a is no longer"}} {
		if got := run("false", c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
