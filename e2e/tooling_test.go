package e2e

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func (f folder) commit() {
	f.Helper()
	f.run("git", "add", "--all")
	f.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "--quiet", "--message", "test")
}

func TestDiffOfRevisionsAndFolders(t *testing.T) {
	top := newFolder(t)
	f := top.in("lib")
	f.write("opgen.yaml", "name: lib\nspecs: specs\n")
	f.write("specs/ops.yaml", spec("relu", "tanh"))
	top.run("git", "init", "--quiet")
	f.commit()
	f.write("specs/ops.yaml", spec("relu", "tanh", "exp"))
	f.expect(f.run(opgen, "diff", "HEAD"), "compatible  compatible  compatible  exp: added")
	f.commit()
	f.write("specs/ops.yaml", spec("relu", "exp"))
	stdout, stderr := f.exits(1, opgen, "diff", "HEAD~1", "--json")
	f.expect(stdout+stderr, `{"change":"removed","cpp":"breaking","go":"breaking","python":"breaking","subject":"tanh"}`, "1 of 2 changes break callers")
	f.expect(top.run(opgen, "diff", "HEAD~1", "HEAD", "--spec", "lib/specs"), "exp: added")
	f.expect(top.run("git", "status", "--short"), " M lib/specs/ops.yaml")

	top.write("other.yaml", spec("relu", "exp"))
	if output := top.run(opgen, "diff", "lib", "other.yaml"); output != "" {
		t.Error(output)
	}
	_, stderr = f.exits(1, opgen, "diff", "nowhere")
	f.expect(stderr, "nowhere is no file, folder or git revision")
}

func TestDiagnosticsAsJSON(t *testing.T) {
	f := newFolder(t)
	f.write("opgen.yaml", "name: lib\nspecs: ops.yaml\n")
	f.write("ops.yaml", strings.Replace(spec("relu"), "tensor", "tensr", 1))
	stdout, stderr := f.exits(1, opgen, "generate", "--json")
	var d struct {
		File, Severity, Hint string
		Line, Column         int
	}
	f.check(json.Unmarshal([]byte(stdout), &d))
	if d.File != "ops.yaml" || d.Severity != "error" || d.Line != 2 || d.Column != 21 || !strings.Contains(d.Hint, "tensor") || stderr != "" {
		t.Error(stdout, stderr)
	}
	f.write("ops.yaml", spec("relu"))
	stdout, _ = f.exits(1, opgen, "generate", "--json", "--check")
	f.expect(stdout, `"file":"api_library.gen.go"`, `"message":"the output in . is stale`)
}

func TestCompletion(t *testing.T) {
	f := newFolder(t)
	f.write("opgen.yaml", "name: lib\nspecs: ops.yaml\n")
	f.write("ops.yaml", spec("relu", "round", "tanh"))
	f.expect(f.run(opgen, "__complete", "test", "r"), "relu", "round")
	f.expect(f.run(opgen, "__complete", "scaffold", "relu", "--lang", ""), "cuda")
	f.write("completion.bash", f.run(opgen, "completion", "bash"))
	f.run("bash", "-n", "completion.bash")
}

func TestADepfileRerunsOnlyAfterAChange(t *testing.T) {
	f := newLibrary(t)
	f.write("CMakeLists.txt", `cmake_minimum_required(VERSION 3.20)
project(ops NONE)
add_custom_command(OUTPUT ops.d.stamp DEPFILE ops.d COMMENT "running opgen" WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  COMMAND ${OPGEN} generate --depfile ${CMAKE_BINARY_DIR}/ops.d VERBATIM)
add_custom_target(ops ALL DEPENDS ops.d.stamp)
`)
	for _, generator := range []string{"Ninja", "Unix Makefiles"} {
		dir := t.TempDir()
		f.run("cmake", "-G", generator, "-B", dir, "-DOPGEN="+opgen)
		for _, edited := range []string{"opgen.yaml", "specs/answer.yaml", "include/answer #1.h", "specs/" + generator + ".yaml"} {
			if f.has(edited) {
				f.write(edited, f.read(edited)+"\n")
			} else {
				f.write(edited, spec(strings.ToLower(generator[:4])))
			}
			f.expect(edited+f.run("cmake", "--build", dir), "running opgen")
			if output := f.run("cmake", "--build", dir); strings.Contains(output, "running opgen") {
				t.Errorf("%s, after %s, ran it twice", generator, edited)
			}
		}
	}
}

func TestWatch(t *testing.T) {
	f := newFolder(t)
	f.write("opgen.yaml", "name: lib\nspecs: specs\n")
	f.write("specs/ops.yaml", spec("relu"))
	cmd := exec.CommandContext(t.Context(), opgen, "generate", "--watch")
	cmd.Dir = f.dir
	stderr, err := cmd.StderrPipe()
	f.check(err)
	f.check(cmd.Start())
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	lines := bufio.NewScanner(stderr)
	await := func(outcome string, holds func() bool) {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), outcome) && holds() {
				return
			}
		}
		t.Fatalf("it never said %q", outcome)
	}
	await("up to date", func() bool { return f.has("cpp/lib/ops/r.h") })
	f.write("specs/ops.yaml", "relu: [")
	await("failed", func() bool { return true })
	f.write("specs/.swap", spec("exp"))
	f.check(os.Rename(f.dir+"/specs/.swap", f.dir+"/specs/ops.yaml"))
	await("up to date", func() bool { return f.has("cpp/lib/ops/e.h") })
	f.write("specs/new/more.yaml", spec("tanh"))
	await("up to date", func() bool { return f.has("cpp/lib/ops/t.h") })
	f.write("opgen.yaml", "name: lib\nspecs: specs\nout: gen\n")
	await("up to date", func() bool { return f.has("gen/cpp/lib/ops/t.h") })
	f.check(cmd.Process.Signal(os.Interrupt))
	f.check(cmd.Wait())
}
