//go:build slow

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// Each set, with how each op that is corrected on purpose must differ from upstream's.
var paddleSets = []struct {
	name, files string
	count       int
	corrections map[string]string
}{
	{"main", "generated_op?.cc ops_signature/generated_sig.cc", 653, map[string]string{
		"abs_double_grad":      `kernel_type_for_var/grad_x@GRAD: expected nothing, got "place(var), layout(var), dtype(var)"`,
		"data":                 `faults: expected ["kernel_type: uses missing input place"], got nothing`,
		"full_int_array":       `faults: expected ["kernel_type: uses missing input place"], got nothing`,
		"scale":                `grad/if has_input(BiasTensor): expected {"input BiasTensor": "Input(BiasTensor)"}, got nothing`,
		"take_along_axis_grad": `composite/arg 2: expected "attr(axis)", got "attr(Axis)"`,
	}},
	{"static", "generated_static_op.cc ops_signature/generated_static_sig.cc", 138, map[string]string{
		"remainder_grad": `kernel_type: expected "ALL_BACKEND, ALL_LAYOUT, UNDEFINED", got nothing`,
	}},
	{"fused", "generated_fused_op.cc ops_signature/generated_fused_sig.cc", 90, nil},
	{"sparse", "generated_sparse_op.cc ops_signature/generated_sparse_sig.cc", 94, map[string]string{
		"sparse_fused_attention": "signature/kernel/has_input(attn_mask)=no & has_input(key_padding_mask)=no",
	}},
	{"extra", "ops_extra_info.cc", 301, nil},
}

func TestCorpusOfPaddleRegistersWhatUpstreamDoes(t *testing.T) {
	shared := sharedDir(t)
	needTools(t)
	f, corpus := newFolder(t), shared+"/corpus/paddle"
	f.expect(f.run(opgen, "paddle", "--yaml-dir", corpus, "--out", "raw", "--parsed-dir", "parsed"),
		"op_version.yaml:1:8: warning: these versions are not registered", "warning: this entry has no effect here")

	for _, set := range paddleSets {
		probe := fmt.Sprintf(`python "$0/paddle-probe/probe" --against "$0/expected/paddle/%s.json.gz" %s`, set.name, set.files)
		report, _ := f.in("raw").exits(min(len(set.corrections), 1), "sh", "-c", probe, shared)
		f.expect(report, fmt.Sprintf("%d of %d ops match", set.count-len(set.corrections), set.count))
		for op, difference := range set.corrections {
			f.expect(report, op+":\n  "+difference)
		}
		if faults := regexp.MustCompile(`faults: .*got \[`).FindString(report); faults != "" {
			t.Errorf("a correction brings %s", faults)
		}
	}

	// Parsed specs, with the flags of Paddle's scripts, must give the very files that were probed.
	notes := []string{"--op_compat_yaml_path", corpus + "/op_compat.yaml", "--op_version_yaml_path", corpus + "/op_version.yaml"}
	generate := func(specs, backwardFlag, prefix string, rest ...string) {
		f.run(slices.Concat([]string{opgen, "paddle", "--ops_yaml_path", "parsed/" + specs + "ops.parsed.yaml", backwardFlag, "parsed/" + specs + "backward.parsed.yaml",
			"--output_arg_map_path", "again/ops_signature/generated_" + prefix + "sig.cc", "--output_op_path"}, rest)...)
	}
	generate("", "--backward_yaml_path", "", slices.Concat([]string{
		"again/generated_op1.cc", "again/generated_op2.cc", "again/generated_op3.cc", "again/generated_op4.cc",
		"--ops_exclude_yaml_path", corpus + "/legacy/ops_exclude.yaml", "--backward_exclude_yaml_path", corpus + "/legacy/backward_exclude.yaml",
	}, notes)...)
	generate("legacy/static_", "--backward_yaml_path", "static_", append([]string{"again/generated_static_op.cc"}, notes...)...)
	generate("fused_", "--backward_yaml_path", "fused_", append([]string{"again/generated_fused_op.cc"}, notes...)...)
	generate("sparse_", "--backward_ops_yaml_path", "sparse_", "again/generated_sparse_op.cc")
	f.run(opgen, "paddle", notes[0], notes[1], "--ops_extra_info_path", "again/ops_extra_info.cc")
	f.run("diff", "-r", "raw", "again")
}

func TestCorpusOfPaddleAsALibrary(t *testing.T) {
	corpus := filepath.Join(sharedDir(t), "corpus", "paddle")
	needTools(t)
	f := newFolder(t)
	f.run(opgen, "init", "--name", "pd_ops")
	f.run("rm", "-r", "scale.go", "scale_test.go", "specs")
	f.check(os.CopyFS(f.dir, os.DirFS("testdata/paddle")))
	f.write("opgen.yaml", "name: pd_ops\nspecs: "+corpus+"\nkernels: kernels\ncxxflags: -Wall -Wextra -Werror\n")
	f.run(opgen, "build", "--python", "python")
	checkGenerated(f, "pd_ops")
	f.run(opgen, "paddle", "--yaml-dir", corpus, "--out", "static", "--parsed-dir", "parsed")
	t.Log(f.run("pytest", "-q", "-s"))
}
