package opgen

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

// A File is the text of one spec or config file, in UTF-8.
type File struct {
	Path string
	Text []byte

	split sync.Once
	lines [][]byte
}

// Line returns line n, counted from 1, without its line ending.
func (f *File) Line(n int) string {
	f.split.Do(func() { f.lines = bytes.Split(f.Text, []byte("\n")) })
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return strings.TrimSuffix(string(f.lines[n-1]), "\r")
}

// A Pos is a stretch of one line in a file. Lines and columns count from 1, and
// columns and widths count characters.
type Pos struct {
	File             *File
	Line, Col, Width int
}

func (p Pos) String() string {
	if p.File == nil {
		return "opgen"
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Path, p.Line, p.Col)
}

// Compare orders positions by path, line and column.
func (p Pos) Compare(q Pos) int {
	if p.File == nil || q.File == nil {
		return strings.Compare(p.String(), q.String())
	}
	return cmp.Or(strings.Compare(p.File.Path, q.File.Path), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// Slice returns the bytes from start to end of the name, at their own place. If
// the name is folded or escaped in its file, the place stays that of the whole.
func (id Ident) Slice(start, end int) Ident {
	part := Ident{id.Name[start:end], id.Pos}
	if whole := utf8.RuneCountInString(id.Name); id.Pos.Width == whole {
		part.Pos.Col += utf8.RuneCountInString(id.Name[:start])
		part.Pos.Width = utf8.RuneCountInString(part.Name)
	}
	return part
}
