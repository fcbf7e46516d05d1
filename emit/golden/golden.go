// Package golden compares generated output with files kept beside a test.
//
// Run the test with -update to rewrite those files, then review their diff:
//
//	func TestGenerated(t *testing.T) {
//		files, err := project.Generate("opgen.yaml")
//		if err != nil {
//			t.Fatal(err)
//		}
//		golden.Files(t, "testdata/golden", files)
//	}
package golden

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/goopgen/go-opgen/emit"
)

func init() {
	if flag.Lookup("update") == nil { // another golden helper may have the flag already
		flag.Bool("update", false, "rewrite golden files instead of comparing with them")
	}
}

func updating() bool { return flag.Lookup("update").Value.String() == "true" }

const remedy = "run the test with -update to accept"

// Files fails the test unless dir holds just the given generated files. Files in
// dir that opgen did not write are ignored, and -update never touches them.
func Files(t testing.TB, dir string, out emit.Output) {
	t.Helper()
	compare := emit.Diff
	if updating() {
		compare = emit.Write
	}
	changes, err := compare(dir, out)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		switch path := filepath.Join(dir, change.Path); {
		case updating():
			t.Logf("updated %s", path)
		case change.Old == nil:
			t.Errorf("%s is missing; %s it", path, remedy)
		case change.New == nil:
			t.Errorf("%s is no longer generated; %s that", path, remedy)
		default:
			reportDifference(t, path, string(change.Old), string(change.New))
		}
	}
}

// Text fails the test unless the file holds got. A file that is absent stands
// for empty text.
func Text(t testing.TB, path, got string) {
	t.Helper()
	want, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if !updating() {
		reportDifference(t, path, string(want), got)
		return
	}
	if got == "" {
		err = os.RemoveAll(path)
	} else if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = os.WriteFile(path, []byte(got), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func reportDifference(t testing.TB, path, want, got string) {
	t.Helper()
	if diff := cmp.Diff(strings.ReplaceAll(want, "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s differs (-want +got); %s:\n%s", path, remedy, diff)
	}
}
