package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/golden"
)

const paddleCases = "../testdata/paddle"

func newPaddleFolder(t *testing.T) folder {
	t.Helper()
	f := newFolder(t)
	f.check(os.CopyFS(f.dir, os.DirFS(paddleCases)))
	return f
}

func paddleCommand(flags string) []string {
	return append([]string{opgen, "paddle"}, strings.Fields(flags)...)
}

func TestPaddleStep(t *testing.T) {
	f := newPaddleFolder(t)
	f.write("out/generated_op1.cc", "from Paddle's own generator")
	f.write("out/generated_op2.cc", "from a run with more files")
	f.write("out/generated_fused_op.cc", "its ops are gone")
	warnings := f.run(paddleCommand("--yaml-dir yaml --out out --split 1 --parsed-dir parsed")...)
	golden.Text(t, filepath.Join(paddleCases, "warnings.txt"), warnings)

	out := emit.Output{Library: "paddle"}
	for _, path := range strings.Fields(f.run("find", "out", "parsed/ops.parsed.yaml", "parsed/backward.parsed.yaml", "-type", "f")) {
		out.Files = append(out.Files, emit.File{Path: path, Content: []byte(f.read(path))})
	}
	golden.Files(t, filepath.Join(paddleCases, "want"), out)

	f.run("touch", "-d", "2001-01-01", "out/generated_op1.cc")
	f.run(paddleCommand(`--ops_yaml_path parsed/ops.parsed.yaml --backward_yaml_path parsed/backward.parsed.yaml
		--op_compat_yaml_path yaml/op_compat.yaml --op_version_yaml_path yaml/op_version.yaml --ops_exclude_yaml_path yaml/legacy/ops_exclude.yaml
		--output_op_path out/generated_op1.cc --output_arg_map_path out/ops_signature/generated_sig.cc`)...)
	if f.run("find", "out", "-name", "generated_op1.cc", "-mtime", "+1") == "" {
		t.Error("parsed specs gave other bytes, or the same were written again")
	}
}

func TestPaddleKeepsEachChainInOneOfAnyNumberOfFiles(t *testing.T) {
	f := newPaddleFolder(t)
	f.run(paddleCommand(`--ops_yaml_path yaml/ops.yaml --output_op_path 1.cc 2.cc 3.cc 4.cc 5.cc 6.cc 7.cc
		--backward_yaml_path yaml/backward.yaml --output_arg_map_path sig.cc`)...)
	forward, backward := f.run("grep", "-rl", "class StretchOp ", "--include", "?.cc"), f.run("grep", "-rl", "class StretchGradOp ", "--include", "?.cc")
	if forward != backward || strings.Count(forward, "\n") != 1 || !f.has("7.cc") {
		t.Errorf("the forward op is in %q, and the backward one in %q", forward, backward)
	}
}

func TestPaddleWritesNothingOnAFault(t *testing.T) {
	f := newPaddleFolder(t)
	f.write("op.cc", "old")
	_, stderr := f.exits(1, paddleCommand(`--ops_yaml_path errors/ops.yaml --backward_yaml_path errors/backward.yaml
		--op_compat_yaml_path errors/op_compat.yaml --output_op_path op.cc --output_arg_map_path sig.cc`)...)
	golden.Text(t, filepath.Join(paddleCases, "errors", "diagnostics.txt"), stderr)

	const sparse = "--ops_yaml_path yaml/sparse_ops.yaml --output_op_path op.cc --output_arg_map_path "
	for flags, want := range map[string]struct {
		status int
		stderr string
	}{
		sparse + "yaml/sparse_ops.yaml":             {1, "is also an input"},
		sparse + "op.cc":                            {1, "another output"},
		sparse + "sig.cc yaml/op_compat.yaml":       {2, "no flag takes yaml/op_compat.yaml"},
		sparse + "yaml":                             {1, "not a regular file"},
		"--yaml-dir yaml --out . --strict":          {1, "error: this entry has no effect"},
		"--yaml-dir nowhere --out .":                {1, "nowhere"},
		"--yaml-dir yaml":                           {2, "pass --yaml-dir and --out"},
		"--yaml-dir yaml --out . --split 0":         {2, "--split must be"},
		"--yaml-dir yaml --out . --ops_yaml_path x": {2, "not both"},
		"--ops_yaml_path yaml/ops.yaml stray":       {2, "takes several values"},
	} {
		_, stderr := f.exits(want.status, paddleCommand(flags)...)
		f.expect(stderr, want.stderr)
	}
	if left := f.run("find", ".", "-maxdepth", "1", "-type", "f", "!", "-name", "warnings.txt"); left != "./op.cc\n" || f.read("op.cc") != "old" {
		t.Errorf("a failed run left %q, with %q", left, f.read("op.cc"))
	}
}
