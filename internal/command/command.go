// Package command runs other programs.
package command

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Output returns what a program prints, without its last line end. If it fails, the error has its standard error.
func Output(cmd *exec.Cmd) (string, error) {
	output, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%w\n%s", err, bytes.TrimSpace(failure.Stderr))
	}
	return strings.TrimRight(string(output), "\r\n"), err
}
