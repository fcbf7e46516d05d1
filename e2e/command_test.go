package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExitStatus(t *testing.T) {
	f := newFolder(t)
	f.write("good.yaml", spec("relu"))
	f.write("bad.yaml", "relu:\n  args: 3\n  returns: {}\n")
	f.write("slip.yaml", spec("relu")+"  novelty: 1\n")
	for line, want := range map[string]struct {
		status int
		stderr string
	}{
		"nonsense":                     {2, "unknown command"},
		"generate --nonsense":          {2, "unknown flag"},
		"generate":                     {2, "there is no opgen.yaml here"},
		"generate --spec good.yaml":    {2, "--spec needs --out and --name"},
		"init --name class":            {2, "cannot be named class"},
		"ir --spec nowhere":            {1, "nowhere"},
		"ir --spec bad.yaml":           {1, "bad.yaml:2:9: error: "},
		"ir --spec slip.yaml":          {0, "slip.yaml:4:3: warning: "},
		"ir --spec slip.yaml --strict": {1, "slip.yaml:4:3: error: "},
		"generate --spec bad.yaml --out out --name lib":                 {1, "bad.yaml:2:9: error: "},
		"build --spec good.yaml --out out --name lib --python /nothing": {1, "does not run as Python"},
	} {
		_, stderr := f.exits(want.status, append([]string{opgen}, strings.Fields(line)...)...)
		f.expect(stderr, want.stderr)
	}
	if entries, _ := os.ReadDir(f.dir); len(entries) != 3 {
		t.Errorf("a failed run wrote something: %v", entries)
	}
}

func TestCheckAndTheCacheNoticeEveryChange(t *testing.T) {
	f := newFolder(t)
	f.write("opgen.yaml", "name: lib\nspecs: specs\nout: gen\n")
	f.write("specs/a.yaml", spec("relu")+"  novelty: 1\n")
	f.exits(1, opgen, "generate", "--check")
	if f.has("gen") {
		t.Error("--check wrote something")
	}
	if first, cached := f.run(opgen, "generate"), f.run(opgen, "generate", "-v"); first == "" || cached != first {
		t.Errorf("the first run said %q, and the second %q", first, cached)
	}

	for want, change := range map[string]func(){
		"-// edited":      func() { f.write("gen/api_library.gen.go", f.read("gen/api_library.gen.go")+"// edited\n") },
		"missing: cpp":    func() { f.check(os.RemoveAll(filepath.Join(f.dir, "gen/cpp"))) },
		"+    \"tanh\",":  func() { f.write("specs/b.yaml", spec("tanh")) },
		"+package pkg":    func() { f.write("opgen.yaml", f.read("opgen.yaml")+"package: pkg\n") },
		"missing: .opgen": func() { f.check(os.Remove(filepath.Join(f.dir, "gen/.opgen-manifest"))) },
	} {
		change()
		diff, _ := f.exits(1, opgen, "generate", "--check")
		f.expect(diff, strings.Trim(want, "+ ,"))
		f.run(opgen, "generate")
		f.run(opgen, "generate", "--check")
	}
}

func TestOutputIsTheSameFromAnyFolder(t *testing.T) {
	f := newFolder(t)
	f.write("specs/deprecated/old.yaml", spec("old"))
	f.write("specs/new.yaml", spec("relu", "tanh"))
	f.run(opgen, "generate", "--spec", "specs", "--out", "gen", "--name", "lib")
	f.in("specs/deprecated").run(opgen, "generate", "--check", "--spec", ".", "--spec", f.dir+"/specs", "--out", "../../gen", "--name", "lib")
}
