package layout

import (
	"strconv"
	"strings"
	"unicode"
)

// CommentLines splits text into lines for line comments, wrapped at width where
// they have spaces. A character that a compiler or editor might take for more
// than text, such as a carriage return or a change of direction, is escaped.
func CommentLines(text string, width int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(escapeUnprintable(strings.TrimRight(line, "\r\n")), " \t")
		body := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(body)]
		hanging := indent
		if indent != "" && strings.HasPrefix(body, "- ") {
			hanging += "  "
		}
		for room := width - len(indent); room > 0 && len(body) > room; room = width - len(indent) {
			cut := strings.LastIndexByte(body[:room+1], ' ')
			if cut <= 0 {
				break
			}
			lines = append(lines, indent+strings.TrimRight(body[:cut], " \t"))
			indent, body = hanging, strings.TrimLeft(body[cut:], " \t")
		}
		lines = append(lines, indent+body)
	}
	return lines
}

func escapeUnprintable(line string) string {
	unprintable := func(r rune) bool { return r != '\t' && !unicode.IsPrint(r) }
	if !strings.ContainsFunc(line, unprintable) {
		return line
	}
	var escaped strings.Builder
	for _, r := range line {
		if unprintable(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
