// Package harness builds a library into a process of its own, which checks or surveys its ops.
package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goopgen/go-opgen/cmd/opgen/internal/build"
	"github.com/goopgen/go-opgen/cmd/opgen/internal/cache"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/project"
	"github.com/goopgen/go-opgen/runtime/opcheck"
)

// A Harness starts such a process.
type Harness struct {
	command []string      // up to its options
	Timeout time.Duration // for one case; zero means none
}

// Build needs the library to be generated. The process is a Go program, unless python or
// references is given, or the library has kernels in Python.
func Build(config *project.Config, python, references string) (*Harness, error) {
	name := config.Name.Name
	_, err := os.Stat(filepath.Join(config.Out, pytarget.KernelsDir(name)))
	if python == "" && references == "" && err != nil {
		program, err := build.CheckingProgram(config.Out)
		return &Harness{command: []string{program, name}}, err
	}
	if python == "" {
		python = "python3"
	}
	interpreter, err := build.FindPython(python)
	if err != nil {
		return nil, err
	}
	out, err := filepath.Abs(config.Out)
	if err != nil {
		return nil, err
	}
	dest, err := cache.Path("packages", out, interpreter.Executable)
	if err != nil {
		return nil, err
	}
	cache.Trim(dest)
	const script = "import importlib, sys; sys.path.insert(0, sys.argv.pop(1)); importlib.import_module(sys.argv.pop(1))._main()"
	command := []string{interpreter.Executable, "-u", "-c", script, dest, name + ".testing", references}
	return &Harness{command: command}, build.Extension(config, interpreter, dest)
}

// Run passes on each event that ends an op. A crash or a hang is that op's failure, and a new process takes up the rest.
func (h *Harness) Run(ops []string, options opcheck.Options, printed io.Writer, finished func(opcheck.Event)) error {
	options.Journal = true
	for len(ops) > 0 {
		var running *opcheck.Failure
		var output bytes.Buffer // since the last event
		err := h.follow(ops, options, &output, func(event opcheck.Event) {
			fmt.Fprint(printed, string(output.Next(output.Len())))
			if running = event.Starting; running == nil {
				ops = ops[1:]
				finished(event)
			}
		})
		if running == nil {
			fmt.Fprint(printed, &output)
			return err
		}
		lastWords, _, _ := strings.Cut(output.String(), "\nPC=") // Go's dump says less than the case
		lastWords, _, _ = strings.Cut(lastWords, "\ngoroutine ")
		if running.Problem = "it ends the process: " + cmp.Or(strings.TrimSpace(lastWords), fmt.Sprint(err)); errors.Is(err, context.Canceled) {
			running.Problem = fmt.Sprintf("it has not returned after %v", h.Timeout)
		}
		finished(opcheck.Event{Report: &opcheck.Report{Op: ops[0], Failure: running}})
		ops = ops[1:]
	}
	return nil
}

func (h *Harness) follow(ops []string, options opcheck.Options, printed io.Writer, each func(opcheck.Event)) error {
	encoded, err := json.Marshal(options)
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancel(context.Background())
	defer kill()
	watchdog := time.AfterFunc(math.MaxInt64, kill)
	defer watchdog.Stop()
	cmd := exec.CommandContext(ctx, h.command[0], slices.Concat(h.command[1:], []string{string(encoded)}, ops)...)
	output, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	for lines := bufio.NewReader(output); ; {
		line, readErr := lines.ReadString('\n')
		text, event, parseErr := opcheck.ParseEvent(line)
		if fmt.Fprint(printed, text); event != (opcheck.Event{}) && parseErr == nil {
			if each(event); h.Timeout > 0 {
				watchdog.Reset(h.Timeout)
			}
		}
		if err = errors.Join(err, parseErr); readErr != nil {
			return errors.Join(cmd.Wait(), ctx.Err(), err)
		}
	}
}
