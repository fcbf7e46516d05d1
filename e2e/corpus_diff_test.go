//go:build slow

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestCorpusDiffWithEdits(t *testing.T) {
	f, corpus := newFolder(t), sharedDir(t)+"/corpus"
	for _, dialect := range []string{"mindspore", "paddle"} {
		if output := f.run(opgen, "diff", corpus+"/"+dialect, corpus+"/"+dialect); output != "" {
			t.Errorf("%s differs from itself:\n%s", dialect, output)
		}
	}
	f.check(os.CopyFS(f.dir, os.DirFS(corpus+"/mindspore")))
	edit := func(file, old, replacement string) {
		path := strings.TrimSpace(f.run("find", ".", "-name", file))
		f.write(path, strings.Replace(f.read(path), old, replacement, 1))
	}
	f.write("new.yaml", spec("brand_new"))
	edit("softmax_op.yaml", "default: -1", "default: 0")
	edit("cos_op.yaml", "input:", "x:")
	edit("elu_op.yaml", "  returns:", "    extra: {dtype: int, default: 1}\n  returns:")
	stdout, _ := f.exits(1, opgen, "diff", corpus+"/mindspore", ".")
	if want := `Go          C++         Python      Change
compatible  compatible  compatible  brand_new: added
compatible  compatible  breaking    cos: arg input is renamed to x
compatible  compatible  compatible  elu: arg extra is added
compatible  compatible  compatible  elu: its kernels need another signature
breaking    breaking    breaking    softmax: the default of arg axis changes from -1 to 0
`; stdout != want {
		t.Error(stdout)
	}
}
