package paddlestep

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/goopgen/go-opgen/opgen/paddle"
)

// MaxSplit is the most files that the main set can be split over.
const MaxSplit = 1000

// Whole returns all of Paddle's step, for its YAML folder and its folder of operators.
// The main set is split over so many files. The folder for parsed specs may be "".
func Whole(yamlDir, out, parsedDir string, split int) *Step {
	step := &Step{Whole: true, Extras: filepath.Join(out, "ops_extra_info.cc"), Parsed: map[string]string{}}
	input := func(name string) string { return filepath.Join(yamlDir, filepath.FromSlash(name)) }
	specs := func(names [2]string) (paths []string) {
		for _, name := range names {
			if paths = append(paths, input(name)); parsedDir != "" {
				step.Parsed[input(name)] = filepath.Join(parsedDir, filepath.FromSlash(strings.TrimSuffix(name, ".yaml")+".parsed.yaml"))
			}
		}
		return paths
	}
	set := func(prefix string, names [2]string) Set {
		return Set{
			Specs:     specs(names),
			Sparse:    names == paddle.SparseFiles,
			Operators: []string{filepath.Join(out, "generated_"+prefix+"op.cc")},
			Mappings:  filepath.Join(out, "ops_signature", "generated_"+prefix+"sig.cc"),
		}
	}

	main := set("", paddle.MainFiles)
	main.Related, main.Operators = specs(paddle.DygraphFiles), nil
	main.Excludes = []string{input(paddle.OpsExcludeFile), input(paddle.BackwardExcludeFile)}
	for i := range MaxSplit {
		if path := filepath.Join(out, "generated_op"+strconv.Itoa(i+1)+".cc"); i < split {
			main.Operators = append(main.Operators, path)
		} else if _, err := os.Lstat(path); err == nil {
			step.Obsolete = append(step.Obsolete, path)
		} else {
			break
		}
	}
	step.Sets = []Set{main, set("static_", paddle.StaticFiles), set("fused_", paddle.FusedFiles), set("sparse_", paddle.SparseFiles)}
	step.Compat, step.Version = input(paddle.CompatFile), input(paddle.VersionFile)
	return step
}
