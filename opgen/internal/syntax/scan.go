package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	numberToken
	stringToken
	nameToken
	symbolToken
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
}

func (t token) String() string {
	if t.kind == endToken {
		return "the end"
	}
	return strconv.Quote(t.text)
}

type scanner struct {
	text     string
	token    token // the one to be taken next
	consumed int   // where the last one taken ends
}

func (s *scanner) failf(format string, args ...any) {
	panic(&Error{s.token.start, s.token.end, fmt.Sprintf(format, args...)})
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isWord(c byte) bool  { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// next takes the current token and scans the one after it.
func (s *scanner) next() token {
	taken := s.token
	s.consumed = taken.end
	rest := strings.TrimLeft(s.text[taken.end:], " \t\r\n")
	start := len(s.text) - len(rest)
	kind, n := symbolToken, 0
	switch {
	case rest == "":
		kind = endToken
	case rest[0] == '\'' || rest[0] == '"':
		s.token = token{kind: stringToken, start: start, end: len(s.text)}
		s.scanString(rest)
		return taken
	case isDigit(rest[0]) || len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]):
		kind, n = numberToken, numberLength(rest)
	case isWord(rest[0]):
		for kind = nameToken; n < len(rest) && isWord(rest[n]); {
			n++
		}
	case strings.HasPrefix(rest, "..."):
		n = 3
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "!="):
		n = 2
	default:
		_, n = utf8.DecodeRuneInString(rest)
	}
	s.token = token{kind, rest[:n], start, start + n}
	return taken
}

func numberLength(text string) int {
	hex := strings.HasPrefix(strings.ToLower(text[:min(2, len(text))]), "0x")
	for n := 1; n < len(text); n++ {
		exponentSign := (text[n] == '-' || text[n] == '+') && text[n-1]|0x20 == 'e' && !hex
		if !isWord(text[n]) && text[n] != '.' && !exponentSign {
			return n
		}
	}
	return len(text)
}

func (s *scanner) scanString(text string) {
	var value strings.Builder
	for quote, rest := text[0], text[1:]; rest != ""; {
		if rest[0] == quote {
			s.token.text, s.token.end = value.String(), len(s.text)-len(rest)+1
			return
		}
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		switch {
		case err == nil:
		case strings.HasPrefix(rest, `\'`) || strings.HasPrefix(rest, `\"`):
			r, tail = rune(rest[1]), rest[2:]
		case len(rest) > 1 && strings.ContainsRune("01234567xuUN\n", rune(rest[1])):
			s.failf("a string has a malformed or unsupported escape at %s", rest[:2])
		default: // as in Python, an unknown escape keeps its backslash
			r, tail = '\\', rest[1:]
		}
		value.WriteRune(r)
		rest = tail
	}
	s.failf("a string is not closed")
}

// number takes a number token, with the sign that came before it.
func (p *parser) number(start int, sign string) *Node {
	text := p.token.text
	n := &Node{Kind: Int, Start: start, End: p.token.end}
	var err error
	if n.Int, err = strconv.ParseInt(sign+text, 0, 64); errors.Is(err, strconv.ErrRange) {
		p.failf("%s does not fit 64 bits", text)
	}
	if digits := strings.Trim(text, "0123456789_"); digits == "" && text[0] == '0' && strings.Trim(text, "0_") != "" {
		p.failf("%s starts with a zero, so it may be meant as octal", text)
	}
	if err != nil {
		n.Kind = Float
		if n.Float, err = strconv.ParseFloat(sign+text, 64); err != nil {
			p.failf("%s is not a number that a float can hold", text)
		}
	}
	p.next()
	return n
}
