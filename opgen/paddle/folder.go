package paddle

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// The files of Paddle's folder paddle/phi/ops/yaml that are not lists of ops.
const (
	CompatFile          = "op_compat.yaml"
	VersionFile         = "op_version.yaml"
	OpsExcludeFile      = "legacy/ops_exclude.yaml"
	BackwardExcludeFile = "legacy/backward_exclude.yaml"
)

// The files of that folder that have forward ops, each with that of their backward ops.
var (
	MainFiles    = [2]string{"ops.yaml", "backward.yaml"}
	DygraphFiles = [2]string{"inconsistent/dygraph_ops.yaml", "inconsistent/dygraph_backward.yaml"}
	StaticFiles  = [2]string{"legacy/static_ops.yaml", "legacy/static_backward.yaml"}
	FusedFiles   = [2]string{"fused_ops.yaml", "fused_backward.yaml"}
	SparseFiles  = [2]string{"sparse_ops.yaml", "sparse_backward.yaml"}
)

// EagerOnly drops, of any whole folder of Paddle's among the files, those that its eager API does not use.
func EagerOnly(files []*opgen.File) []*opgen.File {
	var folders []string
	for _, file := range files {
		if filepath.Base(file.Path) == CompatFile {
			folders = append(folders, filepath.Dir(file.Path))
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *opgen.File) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			name, err := filepath.Rel(folder, file.Path)
			return err == nil && isStaticOnly(filepath.ToSlash(name))
		})
	})
}

func isStaticOnly(name string) bool {
	return name == CompatFile || name == VersionFile || name == "strings_ops.yaml" || strings.HasPrefix(name, "legacy/") ||
		strings.HasPrefix(name, "inconsistent/") && !slices.Contains(DygraphFiles[:], name)
}

// isIn reports whether an op comes from one of the files, raw or parsed.
func (op *Op) isIn(files [2]string) bool {
	return slices.Contains(files[:], strings.Replace(filepath.Base(op.Pos.File.Path), ".parsed.", ".", 1))
}

// ReadNames returns the items of an exclude list.
func ReadNames(documents []yamlfile.Node, r *opgen.Report) (list []opgen.Ident) {
	for _, entry := range entries(documents, r) {
		if name := readName(entry, r); name.Name != "" {
			list = append(list, name)
		}
	}
	return list
}
