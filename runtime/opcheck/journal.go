package opcheck

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// "opgen test" runs kernels in a process of their own, and follows its journal. So it can name a case that crashes.

// An Event is a line of the journal. One field is set.
type Event struct {
	Starting *Failure  `json:",omitempty"` // what to report if the process ends now
	Report   *Report   `json:",omitempty"`
	Coverage *Coverage `json:",omitempty"`
}

// marker tells an event from what a kernel prints.
const marker = "\x1eopcheck "

func (c *checker) journal(event Event) {
	if c.options.Journal {
		line, _ := json.Marshal(event) // it has only strings and numbers
		fmt.Printf("%s%s\n", marker, line)
	}
}

// ParseEvent splits a line of a checking process's output into what a kernel has printed, and an event.
func ParseEvent(line string) (printed string, event Event, err error) {
	printed, text, found := strings.Cut(line, marker)
	if found {
		err = json.Unmarshal([]byte(text), &event)
	}
	return printed, event, err
}

// Main is the body of such a process. Its args are a library, [Options] as JSON, and ops.
func Main() {
	var options Options
	err := json.Unmarshal([]byte(os.Args[2]), &options)
	for _, name := range os.Args[3:] {
		var op *rt.Op
		if err == nil {
			op, err = rt.FindOp(os.Args[1], name)
		}
		if err == nil {
			_, err = Op(context.Background(), op, options)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
