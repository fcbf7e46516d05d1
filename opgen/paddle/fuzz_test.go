package paddle

import (
	"testing"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// FuzzVersions checks that a version either gets an error or has a sound default. The other files' fuzzer is in emit/paddletarget.
func FuzzVersions(f *testing.F) {
	f.Add(`[{op: a, version: [{checkpoint: b, action: [{add_attr: c, comment: d, default: "std::vector<int>{(2 << 3) - 1}"}]}]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		r := new(opgen.Report)
		documents, _ := yamlfile.Parse(&opgen.File{Text: []byte(text)}, r)
		for _, version := range ReadVersions(documents, r) {
			for _, checkpoint := range version.Checkpoints {
				for _, change := range checkpoint.Changes {
					if change.Action == "add_attr" && change.Default == nil && r.Errors() == 0 {
						t.Fatal("accepted with no default")
					}
				}
			}
		}
	})
}
