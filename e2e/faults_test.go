package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A faulted folder has two sets of specs, which share few output files, and a user's files amid the output.
type faulted struct {
	folder
	want map[string]string // the whole output folder, by set
}

func newFaulted(t *testing.T) faulted {
	t.Helper()
	f := faulted{newFolder(t), map[string]string{}}
	for set, initials := range map[string]string{"a": "abcdefgh", "b": "ghijklmn"} {
		var names []string
		for _, initial := range initials {
			names = append(names, fmt.Sprintf("%c_%s", initial, set))
		}
		f.write(set+".yaml", spec(names...))
		f.check(os.RemoveAll(f.dir + "/out"))
		for _, name := range []string{"kernel.go", "cpp/lib/ops/own.h", "python/lib/fallbacks.py"} {
			f.write("out/"+name, "the user's")
		}
		f.run(f.command(set).Args...)
		f.want[set] = f.contents()
	}
	return f
}

func (f faulted) command(set string) *exec.Cmd {
	cmd := exec.Command(opgen, "generate", "--spec", set+".yaml", "--out", "out", "--name", "lib")
	cmd.Dir = f.dir
	return cmd
}

func (f faulted) contents() string {
	return f.run("sh", "-c", "find out -type f -exec cksum {} + | sort -k 3")
}

func (f faulted) recovers(set string) {
	f.Helper()
	if f.run(f.command(set).Args...); f.contents() != f.want[set] {
		f.Fatalf("got\n%s\nwant\n%s", f.contents(), f.want[set])
	}
}

func TestAKillAtAnyPoint(t *testing.T) {
	f := newFaulted(t)
	start := time.Now()
	f.recovers("a")
	whole, halfway := time.Since(start), 0
	for round := 0; round < 100 || halfway == 0 && round < 2000; round++ {
		sets := strings.Split([]string{"a b", "b a", "a a", "b b"}[rand.IntN(4)], " ")
		cmd := f.command(sets[0])
		f.check(cmd.Start())
		time.Sleep(rand.N(whole))
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		if now := f.contents(); now != f.want["a"] && now != f.want["b"] {
			halfway++
		}
		f.recovers(sets[1])
	}
	if t.Logf("%d kills came halfway", halfway); halfway == 0 {
		t.Fail()
	}
}

func TestADiskThatFillsUp(t *testing.T) {
	f := newFaulted(t)
	f.recovers("a")
	_, stderr := f.exits(1, append([]string{"sh", "-c", `ulimit -f 2 && exec "$@"`, "sh"}, f.command("b").Args...)...)
	if f.expect(stderr, "writing to out", "file too large"); f.contents() != f.want["a"] {
		t.Error("the output has changed")
	}
	f.recovers("b")
}

func TestAFolderThatIsReadOnly(t *testing.T) {
	f := newFaulted(t)
	for _, readOnly := range []string{"out", "out/cpp/lib/ops"} {
		f.recovers("a")
		f.run("chmod", "-R", "a+rwX", filepath.Dir(filepath.Dir(f.dir)))
		f.run("chmod", "a+rx", filepath.Dir(opgen))
		f.run("chmod", "a-w", readOnly)
		cmd := f.command("b")
		if os.Getuid() == 0 { // to whom nothing is read-only
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		output, _ := cmd.CombinedOutput()
		if f.expect(string(output), "writing to out", "permission denied"); f.contents() != f.want["a"] {
			t.Errorf("with %s read-only, the output has changed", readOnly)
		}
		f.run("chmod", "u+w", readOnly)
		f.recovers("b")
	}
}

func TestAManifestThatIsDamaged(t *testing.T) {
	f := newFaulted(t)
	f.recovers("a")
	manifest := f.read("out/.opgen-manifest")
	for _, damaged := range []string{"", manifest[:len(manifest)/2], manifest[:70], "\x00\xff", manifest + "kernel.go\n../a.yaml\n", strings.Replace(manifest, "cpp/lib/ops/a.h\n", "", 1)} {
		f.recovers("a")
		f.write("out/.opgen-manifest", damaged)
		f.recovers("b")
	}
}

func TestGeneratorsAtOnce(t *testing.T) {
	f := newFaulted(t)
	for range 10 {
		var running sync.WaitGroup
		for _, set := range []string{"a", "b", "a", "b"} {
			running.Go(func() {
				if output, err := f.command(set).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			})
		}
		if running.Wait(); f.contents() != f.want["a"] && f.contents() != f.want["b"] {
			t.Fatalf("the output is a mixture:\n%s", f.contents())
		}
	}
}

func TestInputPastTheLimitsUnderAMemoryCap(t *testing.T) {
	f := newFolder(t)
	const size = 15 << 20
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, text := range map[string]string{
		"items":      "a: [" + strings.Repeat("x,", size/2) + "]",
		"lines":      strings.Repeat("-\n", size/2),
		"documents":  strings.Repeat("---\n", size/4),
		"brackets":   strings.Repeat("[", size),
		"aliases":    bomb,
		"expression": "op: {args: {x: {dtype: int, default: '" + strings.Repeat("(", size) + "'}}, returns: {}}",
		"bytes":      strings.Repeat("#", 2*size),
	} {
		f.write("ops.yaml", text)
		// Five seconds of processor time, and 512 MiB of data.
		_, stderr := f.exits(1, "sh", "-c", `ulimit -t 5 && ulimit -d 524288 && exec "$0" ir --spec ops.yaml`, opgen)
		if !strings.Contains(stderr, "limit") || len(stderr) > 2000 {
			t.Errorf("%s: %.2000s", name, stderr)
		}
	}
}
