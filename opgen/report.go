package opgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A Diagnostic is one problem in the input.
type Diagnostic struct {
	Pos     Pos
	Warning bool // generation can go on
	Message string
	Hint    string // how to fix it
}

// A Report gathers the diagnostics of one run. It is safe for concurrent use.
type Report struct {
	Strict bool // warnings count as errors
	Quiet  bool // warnings are left out of the text
	JSON   bool // the text is a line of JSON for each diagnostic

	mu   sync.Mutex
	list []*Diagnostic
}

// Errorf reports an error.
func (r *Report) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return r.add(&Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports a slip that does not stop generation, unless r is strict.
func (r *Report) Warnf(pos Pos, format string, args ...any) *Diagnostic {
	return r.add(&Diagnostic{Pos: pos, Warning: !r.Strict, Message: fmt.Sprintf(format, args...)})
}

func (r *Report) add(d *Diagnostic) *Diagnostic {
	const longest = 1000 // a message may quote a spec's text
	if text := d.Message; len(text) > longest && d.Pos.File != nil {
		d.Message = strings.ToValidUTF8(text[:longest/2]+" ... "+text[len(text)-longest/4:], "")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = append(r.list, d)
	return d
}

// Diagnostics returns all that was reported, in the order of the input.
func (r *Report) Diagnostics() []*Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := slices.SortedFunc(slices.Values(r.list), func(a, b *Diagnostic) int {
		return cmp.Or(a.Pos.Compare(b.Pos), strings.Compare(a.Message, b.Message))
	})
	// What a YAML alias repeats is reported once.
	return slices.CompactFunc(list, func(a, b *Diagnostic) bool { return *a == *b })
}

// Errors returns the number of diagnostics that are not warnings.
func (r *Report) Errors() int {
	return len(slices.DeleteFunc(r.Diagnostics(), func(d *Diagnostic) bool { return d.Warning }))
}

// String returns all diagnostics, as the command prints them.
func (r *Report) String() string {
	var text strings.Builder
	for _, d := range r.Diagnostics() {
		switch {
		case d.Warning && r.Quiet:
		case r.JSON:
			text.WriteString(d.jsonLine())
		default:
			text.WriteString(d.String())
		}
	}
	return text.String()
}

// Hintf says how to fix the problem.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// Suggest hints at the choice that word is nearest to, or else lists the choices
// if they are few.
func (d *Diagnostic) Suggest(word string, choices []string) *Diagnostic {
	const mostListed = 24
	switch near := NearMiss(word, choices); {
	case near != "":
		return d.Hintf("did you mean %q?", near)
	case len(choices) > 0 && len(choices) <= mostListed:
		return d.Hintf("expected one of: %s", strings.Join(choices, ", "))
	case len(choices) > 0:
		return d.Hintf("the nearest is %q", nearest(word, choices))
	}
	return d
}

// String returns "file:line:col: error: message", then the source line with the
// place marked and the hint.
func (d *Diagnostic) String() string {
	head := fmt.Sprintf("%v: %s: %s\n", d.Pos, d.severity(), printable(d.Message))
	var line []rune
	if d.Pos.File != nil {
		line = []rune(printable(d.Pos.File.Line(d.Pos.Line)))
	}
	if len(line) == 0 {
		if d.Hint == "" {
			return head
		}
		return head + "      " + printable(d.Hint) + "\n"
	}

	const context = 100 // characters shown on each side, should the line be huge
	col := min(max(d.Pos.Col-1, 0), len(line))
	start := max(col-context, 0)
	line = line[start:min(col+context, len(line))]
	col -= start
	number := fmt.Sprintf("%5s", strconv.Itoa(d.Pos.Line))
	marker := strings.Repeat(" ", col) + strings.Repeat("^", max(min(d.Pos.Width, len(line)-col), 1))
	return fmt.Sprintf("%s%s | %s\n%*s | %s\n", head, number, string(line), len(number), "",
		strings.TrimRight(marker+" "+printable(d.Hint), " "))
}

func (d *Diagnostic) severity() string {
	if d.Warning {
		return "warning"
	}
	return "error"
}

func (d *Diagnostic) jsonLine() string {
	fields := map[string]any{"severity": d.severity(), "message": d.Message, "hint": d.Hint}
	if p := d.Pos; p.File != nil {
		fields["file"], fields["line"], fields["column"], fields["end_column"] = p.File.Path, p.Line, p.Col, p.Col+max(p.Width, 1)
	}
	line, _ := json.Marshal(fields) // it has only strings and ints
	return string(line) + "\n"
}

// printable keeps a spec's text from moving the terminal's cursor.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
