// Package progress shows on a terminal what a long step is doing. A quick step, and a log that is no terminal, show nothing.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	interval  = 500 * time.Millisecond
	clearLine = "\r\x1b[K"
)

// A Step is shown until it ends. Nothing else may write to its log until then.
type Step struct {
	done atomic.Int64
	End  func()
}

// Start begins a step of so many parts, or 0 if they cannot be counted.
func Start(log io.Writer, title string, parts int) *Step {
	if file, ok := log.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return &Step{End: func() {}}
	}
	var showing sync.WaitGroup
	stop := make(chan struct{})
	s := &Step{End: sync.OnceFunc(func() { close(stop); showing.Wait() })}
	showing.Go(func() { s.show(log, title, parts, stop) })
	return s
}

// Advance counts one part as done.
func (s *Step) Advance() { s.done.Add(1) }

func (s *Step) show(log io.Writer, title string, parts int, stop <-chan struct{}) {
	start, ticks := time.Now(), time.Tick(interval)
	for {
		select {
		case <-stop:
			fmt.Fprint(log, clearLine)
			return
		case <-ticks:
			count := ""
			if parts > 0 {
				count = fmt.Sprintf(" %d/%d", s.done.Load(), parts)
			}
			fmt.Fprintf(log, "%s%s%s, %v", clearLine, title, count, time.Since(start).Truncate(time.Second))
		}
	}
}
