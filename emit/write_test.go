package emit_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/goopgen/go-opgen/emit"
)

const header = "// " + emit.Header + "\n"

// files makes generated files from "path=text" pairs.
func files(pairs ...string) emit.Output {
	var list []emit.File
	for _, pair := range pairs {
		path, text, _ := strings.Cut(pair, "=")
		list = append(list, emit.File{Path: path, Content: []byte(header + text)})
	}
	return emit.Output{Library: "lib", Files: list}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

func write(t *testing.T, dir string, pairs ...string) {
	t.Helper()
	_, err := emit.Write(dir, files(pairs...))
	must(t, err)
}

// expectTree compares all files but the manifest, in the form that files takes.
func expectTree(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != emit.ManifestName {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, name))
			got = append(got, name+"="+strings.TrimPrefix(string(text), header))
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWriteTouchesOnlyWhatChanged(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a=1", "b=1", "gone/deep/c=1")
	before, _ := os.Stat(filepath.Join(dir, "a"))
	write(t, dir, "a=1", "b=2")
	expectTree(t, dir, "a=1", "b=2")
	if after, _ := os.Stat(filepath.Join(dir, "a")); !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		t.Error("an unchanged file was rewritten")
	}
	if _, err := os.Stat(filepath.Join(dir, "gone")); err == nil {
		t.Error("an emptied folder was left")
	}
}

func TestWriteNeverReplacesAUsersFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a=1", "b=1")
	put(t, dir, "b", "mine now")
	put(t, dir, "c", "")
	_, err := emit.Write(dir, files("a=2", "b=2", "c=2"))
	if err == nil || strings.Count(err.Error(), "was not written by opgen") != 2 {
		t.Errorf("got %v", err)
	}
	expectTree(t, dir, "a=1", "b=mine now", "c=")
}

func TestWriteNeverRemovesAUsersFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "sub/a=1", "sub/b=1")
	put(t, dir, "sub/b", "mine now")
	put(t, dir, "sub/c", "mine")
	write(t, dir, "d=1")
	expectTree(t, dir, "d=1", "sub/b=mine now", "sub/c=mine")
}

func TestWriteRecoversFromADamagedManifest(t *testing.T) {
	for name, manifest := range map[string]string{
		"lost":     "",
		"garbage":  "\x00\x01",
		"conflict": "# " + emit.Header + "\nformat 1\n<<<<<<< ours\nsub/a\n=======\nsub/mine\n>>>>>>> theirs\n",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, "old=1", "sub/a=1", "sub/old=1")
			write(t, filepath.Join(dir, "sub/another"), "b=theirs")
			put(t, dir, "sub/mine", "mine")
			put(t, dir, "sub/a", "<<<<<<< ours\n"+header)
			if must(t, os.Remove(filepath.Join(dir, emit.ManifestName))); manifest != "" {
				put(t, dir, emit.ManifestName, manifest)
			}
			write(t, dir, "sub/a=2")
			expectTree(t, dir, "sub/a=2", "sub/another/b=theirs", "sub/mine=mine")
			if changes, err := emit.Diff(dir, files("sub/a=2")); len(changes) != 0 || err != nil {
				t.Errorf("still stale: %v, %v", changes, err)
			}
		})
	}
}

func TestWriteRefusesANewerManifest(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, emit.ManifestName, "# "+emit.Header+"\nformat 2\n")
	if _, err := emit.Write(dir, files("a=1")); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestWriteStaysInItsFolder(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	put(t, parent, "outside/a", header+"1")
	put(t, dir, emit.ManifestName, "# "+emit.Header+"\nformat 1\n../outside/a\n"+filepath.Join(parent, "outside/a")+"\n")
	must(t, os.Symlink("../outside", filepath.Join(dir, "folder")))
	must(t, os.Symlink("../outside/a", filepath.Join(dir, "link")))
	for _, pair := range []string{"../outside/a=2", "folder/a=2", "folder/b=2", "link=2"} {
		if _, err := emit.Write(dir, files(pair)); err == nil {
			t.Errorf("%s was accepted", pair)
		}
	}
	write(t, dir, "b=1")
	expectTree(t, parent, "out/b=1", "outside/a=1")
}

func TestWritersTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for _, name := range strings.Fields("a b c d e f") {
		group.Go(func() {
			if _, err := emit.Write(dir, files(name+"=1")); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("got %v, want one writer's file and the manifest", entries)
	}
}

func TestDiffFindsEveryKindOfChange(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "changed=1\n", "orphan=1")
	changes, err := emit.Diff(dir, files("changed=2\n", "new=1"))
	must(t, err)
	var diff string
	for _, change := range changes {
		diff += change.Unified()
	}
	for _, want := range []string{"-1\n+2\n", "missing: new", "left over: orphan"} {
		if !strings.Contains(diff, want) {
			t.Errorf("no %q in:\n%s", want, diff)
		}
	}
	expectTree(t, dir, "changed=1\n", "orphan=1")
}

func TestWriteLeavesAnotherLibraryAlone(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a=1")
	if _, err := emit.Write(dir, emit.Output{Library: "second"}); err == nil || !strings.Contains(err.Error(), "holds the library lib") {
		t.Errorf("got %v", err)
	}
	expectTree(t, dir, "a=1")
}
