package e2e

import (
	"bytes"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	opgen    string // the binary under test
	checkout string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "opgen-e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if checkout, err = filepath.Abs(".."); err != nil {
		log.Panic(err)
	}
	opgen = filepath.Join(dir, "opgen")
	if output, err := exec.Command("go", "build", "-o", opgen, "../cmd/opgen").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	if err := os.Setenv("OPGEN_CACHE", filepath.Join(dir, "cache")); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// skipOrFail skips a test for want of a tool or a corpus, except in CI.
func skipOrFail(t *testing.T, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// needTools checks for a C++ compiler, and a python with NumPy, as make provides.
func needTools(t *testing.T) {
	t.Helper()
	for _, command := range [][]string{{"c++", "--version"}, {"python", "-c", "import numpy"}} {
		if err := exec.Command(command[0], command[1:]...).Run(); err != nil {
			skipOrFail(t, "%s: %v; use make test", strings.Join(command, " "), err)
		}
	}
}

// A folder is where a test runs commands, outside the checkout.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	t.Helper()
	f := folder{t, filepath.Join(t.TempDir(), "a folder")}
	f.check(os.Mkdir(f.dir, 0o777))
	return f
}

func (f folder) in(name string) folder { return folder{f.T, filepath.Join(f.dir, name)} }

func (f folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, text string) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

func (f folder) read(name string) string {
	f.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	f.check(err)
	return string(text)
}

func (f folder) has(name string) bool {
	_, err := os.Stat(filepath.Join(f.dir, name))
	return err == nil
}

// exits runs a command, checks its status, and returns its two outputs.
func (f folder) exits(status int, command ...string) (stdout, stderr string) {
	f.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = f.dir, &out, &errOut
	cmd.Env = append(cmd.Environ(), "PYTHONPATH="+filepath.Join(f.dir, "build"))
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		f.Fatalf("%s: %v, want status %d\n%s%s", strings.Join(command, " "), err, status, &out, &errOut)
	}
	return out.String(), errOut.String()
}

// run returns all that a successful command printed.
func (f folder) run(command ...string) string {
	f.Helper()
	stdout, stderr := f.exits(0, command...)
	return stdout + stderr
}

func (f folder) expect(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// listed returns the files that opgen -v says it wrote, or compiled.
func listed(verb, log string) (paths []string) {
	for line := range strings.Lines(log) {
		if path, ok := strings.CutPrefix(strings.TrimSpace(line), verb+" "); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func spec(names ...string) (text string) {
	for _, name := range names {
		text += name + ":\n  args: {x: {dtype: tensor}}\n  returns: {out: {dtype: tensor, shape: x}}\n"
	}
	return text
}
