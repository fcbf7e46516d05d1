package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/goopgen/go-opgen/opgen"
)

// Limits on one document, with its aliases expanded.
const (
	MaxDepth = 64
	MaxNodes = 2_000_000
)

// maxMarks bounds the commas, colons, dashes and opening brackets in a file. Nearly every node needs one, so
// counting them refuses a file before the parser spends 200 bytes on each of millions of nodes.
const maxMarks = 1_000_000

// Parse returns the documents of a file that are not empty. If ok is false, it
// has reported why the file cannot be read.
func Parse(file *opgen.File, r *opgen.Report) (documents []Node, ok bool) {
	if marks := countMarks(file.Text); marks > maxMarks {
		r.Errorf(opgen.Pos{File: file, Line: 1, Col: 1}, "the file has %d commas, colons, dashes and brackets, and the limit is %d", marks, maxMarks).Hintf("split it")
		return nil, false
	}
	decoder := yaml.NewDecoder(bytes.NewReader(file.Text))
	sizer := sizer{anchored: map[*yaml.Node]int{}}
	total := 0
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, true
		} else if err != nil {
			reportSyntax(file, err, r)
			return nil, false
		}
		root := Node{file: file, report: r}.at(document.Content[0])
		if total += sizer.size(document.Content[0], 0); total > MaxNodes {
			r.Errorf(root.Pos(), "this document nests or repeats too much").
				Hintf("the limits are %d levels and %d nodes, with aliases expanded", MaxDepth, MaxNodes)
			return nil, false
		}
		if !root.IsNull() {
			documents = append(documents, root)
		}
	}
}

func countMarks(text []byte) (count int) {
	for _, mark := range []byte(",:-?[{") {
		count += bytes.Count(text, []byte{mark})
	}
	return count
}

// A sizer counts nodes as if aliases were expanded, in time linear in the text.
type sizer struct{ anchored map[*yaml.Node]int }

func (s sizer) size(n *yaml.Node, depth int) int {
	const tooLarge = MaxNodes + 1
	if n.Kind == yaml.AliasNode {
		if size, done := s.anchored[n.Alias]; done {
			return size
		}
		return tooLarge // it is inside its own anchor
	}
	if depth > MaxDepth {
		return tooLarge
	}
	size := 1 + len(n.Value)/64 // long text costs each of its readers too
	for _, child := range n.Content {
		size = min(size+s.size(child, depth+1), tooLarge)
	}
	if n.Anchor != "" {
		s.anchored[n] = size
	}
	return size
}

// yaml.v3 gives the place of a syntax error only as text, and not always.
var (
	linePrefix    = regexp.MustCompile(`^line (\d+): `)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// hardSpace finds a no-break space where YAML needs a plain one.
var hardSpace = regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`)

func reportSyntax(file *opgen.File, err error, r *opgen.Report) {
	message, hint := strings.TrimPrefix(err.Error(), "yaml: "), "check the indentation, colons and quotes from this line on"
	pos := opgen.Pos{File: file, Line: 1, Col: 1}
	if m := linePrefix.FindStringSubmatch(message); m != nil {
		pos.Line, _ = strconv.Atoi(m[1])
		message = message[len(m[0]):]
		if isParserError(message) {
			pos.Line++ // yaml.v3 counts these from zero
		}
		line := file.Line(pos.Line)
		pos.Col += len(line) - len(strings.TrimLeft(line, " "))
	}

	if m := unknownAnchor.FindStringSubmatch(message); m != nil {
		pos = locate(file, bytes.Index(file.Text, []byte("*"+m[1])))
		hint = "put a shape that has a * in quotes"
	} else if offset := firstInvalid(file.Text); offset >= 0 {
		pos, hint = locate(file, offset), "save the file as UTF-8, with no control characters"
	} else if offset := bytes.Index(file.Text, []byte("```")); offset == 0 || offset > 0 && file.Text[offset-1] == '\n' {
		pos, hint = locate(file, offset), "remove Markdown's fences"
	} else if found := hardSpace.FindIndex(file.Text); found != nil {
		pos, hint = locate(file, found[1]-len("\u00a0")), "this is a no-break space: retype it"
	} else if strings.Contains(message, "expected ',' or") {
		hint = "inside { } or [ ], put text that has brackets or commas in quotes"
	} else if strings.HasPrefix(strings.TrimLeft(file.Line(pos.Line), " "), "\t") || strings.Contains(message, "tab character") {
		hint = "indent with spaces, not tabs"
	}
	r.Errorf(pos, "not valid YAML: %s", message).Hintf("%s", hint)
}

// isParserError tells the messages of yaml.v3's parser from those of its scanner.
func isParserError(message string) bool {
	for _, expected := range []string{"key", "node content", "'-' indicator", "',' or", "<document start>"} {
		if strings.HasPrefix(message, "did not find expected "+expected) {
			return true
		}
	}
	return false
}

func firstInvalid(text []byte) int {
	return bytes.IndexFunc(text, func(r rune) bool {
		return r == utf8.RuneError || r == 0x7f || r < ' ' && r != '\t' && r != '\n' && r != '\r'
	})
}

func locate(file *opgen.File, offset int) opgen.Pos {
	before := file.Text[:max(offset, 0)]
	return opgen.Pos{
		File: file,
		Line: 1 + bytes.Count(before, []byte("\n")),
		Col:  1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
	}
}
