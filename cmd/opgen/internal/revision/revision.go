// Package revision puts a git revision of the current folder on disk.
package revision

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Checkout writes the repository as of a revision into an empty scratch folder, and returns
// the current folder's place there. It changes nothing in the repository, not even its index.
func Checkout(revision, scratch string) (string, error) {
	git := func(dir string, args ...string) (string, error) {
		var stderr bytes.Buffer
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(cmd.Environ(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
		output, err := cmd.Output()
		if err != nil {
			return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
		}
		return strings.TrimSuffix(string(output), "\n"), nil
	}
	tree, err := git("", "rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return "", fmt.Errorf("%s is no file, folder or git revision (%w)", revision, err)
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
