// Package revision puts a git revision of the current folder on disk.
package revision

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/goopgen/go-opgen/internal/command"
)

// Checkout writes the repository as of a revision into an empty scratch folder, and returns
// the current folder's place there. It changes nothing in the repository, not even its index.
func Checkout(revision, scratch string) (string, error) {
	git := func(dir string, args ...string) (string, error) {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
		return command.Output(cmd)
	}
	tree, err := git("", "rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return "", fmt.Errorf("%s is no file, folder or git revision: %w", revision, err)
	}
	prefix, err := git("", "rev-parse", "--show-prefix")
	if err != nil {
		return "", err
	}
	top, root := "./"+strings.Repeat("../", strings.Count(prefix, "/")), filepath.Join(scratch, "tree")
	if _, err := git(top, "read-tree", tree); err != nil {
		return "", err
	}
	_, err = git(top, "checkout-index", "--all", "--prefix="+root+"/")
	return filepath.Join(root, prefix), err
}
