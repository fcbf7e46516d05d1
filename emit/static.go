package emit

import (
	"io/fs"
	"path"
	"slices"

	"github.com/goopgen/go-opgen/opgen"
)

// Static is a [Target] that copies hand-written sources, which are the same for
// every library, so that the output folder is complete by itself.
type Static struct {
	Files   fs.FS
	Dir     string // where they go, within the output folder
	Comment string // what starts a line comment in their language
}

// Jobs implements [Target].
func (s Static) Jobs(*opgen.Library) []Job {
	var jobs []Job
	// The callback passes errors on to a job, so the walk has none to return.
	_ = fs.WalkDir(s.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			jobs = append(jobs, Job{path.Join(s.Dir, name), func() ([]byte, error) {
				content, err := fs.ReadFile(s.Files, name)
				return slices.Concat([]byte(s.Comment+" "+Header+"\n\n"), content), err
			}})
		}
		return nil
	})
	return jobs
}
