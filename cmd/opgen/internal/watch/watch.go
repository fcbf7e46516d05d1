// Package watch repeats a step whenever one of its inputs changes.
package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/goopgen/go-opgen/internal/filetree"
)

// settling lets an editor or git finish all its writes.
const settling = 60 * time.Millisecond

var sourceExtensions = []string{".yaml", ".yml", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hpp", ".cuh"}

// Repeat runs step until the context ends. The step returns the files and folders that it has read.
func Repeat(ctx context.Context, step func() []string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	// They only grow, since a step that fails may not have come to know them all.
	inputs, folders := map[string]bool{}, map[string]bool{}
	for due := time.After(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case err := <-watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return err
			}
			due = time.After(settling)
		case event := <-watcher.Events:
			isSource := filetree.IsFolder(event.Name) || slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(event.Name)))
			if isNew := folders[filepath.Dir(event.Name)] && isSource && !strings.HasPrefix(filepath.Base(event.Name), "."); event.Op != fsnotify.Chmod && (inputs[event.Name] || isNew) {
				due = time.After(settling)
			}
		case <-due:
			started := time.Now()
			for _, path := range step() {
				if path, err = filepath.Abs(path); err != nil {
					return err
				}
				inputs[path], folders[path] = true, filetree.IsFolder(path)
				// An editor saves by replacing a file, so only its folder can be watched. One that is gone has no events.
				if _ = watcher.Add(filepath.Dir(path)); folders[path] {
					_ = watcher.Add(path)
				}
				if info, err := os.Stat(path); err == nil && info.ModTime().After(started) && info.ModTime().Before(time.Now()) {
					due = time.After(settling) // it changed before it was watched
				}
			}
		}
	}
}
