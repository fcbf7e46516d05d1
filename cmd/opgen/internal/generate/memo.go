package generate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/project"
)

// A memo remembers the last run into an output folder. It holds while the tool,
// the config, the specs and the outputs are all the same, by content. A nil
// memo, as when there is no cache folder, remembers nothing.
type memo struct {
	path, out string
	inputs    func() string
}

func newMemo(config *project.Config, report *opgen.Report, specs []*opgen.File) *memo {
	tool, err := os.Executable()
	if err != nil || len(config.Imports) > 0 { // it would not see their specs change
		return nil
	}
	out, err := filepath.Abs(config.Out)
	if err != nil {
		return nil
	}
	path, err := cache.Path("runs", out)
	if err != nil {
		return nil
	}
	here, err := os.Getwd() // the names of the specs' folders have a meaning
	if err != nil {
		return nil
	}

	settings, err := json.Marshal([]any{config, report.Strict, report.JSON})
	if err != nil {
		return nil
	}
	inputs := []string{here, string(settings), report.String()}
	return &memo{path, out, sync.OnceValue(func() string {
		for _, spec := range specs {
			inputs = append(inputs, spec.Path, cache.Digest(spec.Text))
		}
		return cache.DigestAll(append(inputs, new(cache.Digests).Of(tool)))
	})}
}

// upToDate reports whether a run would change nothing, and what it would print.
func (m *memo) upToDate() (log string, ok bool) {
	if m == nil {
		return "", false
	}
	if _, err := os.Stat(filepath.Join(m.out, emit.ManifestName)); err != nil || emit.WasInterrupted(m.out) {
		return "", false // with no need to hash anything
	}
	entry := cache.Load(m.path, m.inputs(), new(cache.Digests))
	if entry == nil {
		return "", false
	}
	return entry.Log, true
}

func (m *memo) save(out emit.Output, log string) {
	if m == nil {
		return
	}
	entry := cache.Entry{Inputs: m.inputs(), Files: map[string]string{}, Log: log}
	for _, file := range append(out.Files, out.Manifest()) {
		entry.Files[filepath.Join(m.out, file.Path)] = cache.Digest(file.Content)
	}
	_ = entry.Save(m.path) // without it, the next run is only slower
	cache.Trim(m.path)
}
