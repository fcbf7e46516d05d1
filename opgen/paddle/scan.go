package paddle

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goopgen/go-opgen/opgen"
)

// Limits on the text of one key.
const (
	maxText  = 64 << 10
	maxDepth = 100
)

// A parser reads the C++-like text of one YAML value, a token ahead.
type parser struct {
	text   opgen.Ident
	report *opgen.Report

	token      string // empty at the end
	start, end int    // of the token
	previous   int    // the end of the one before
	depth      int
}

type syntaxError struct {
	at      opgen.Ident
	message string
}

// parse runs read over all of text. If that is malformed, it reports why, with an example, and returns false.
func parse(text opgen.Ident, example string, r *opgen.Report, read func(*parser)) (ok bool) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case syntaxError:
			r.Errorf(fault.at.Pos, "%s", fault.message).Hintf("write it like %s", example)
		default:
			panic(fault)
		}
	}()
	if text.Pos.File == nil { // it is absent or no text, which has been reported if it is wrong
		return false
	}
	p := &parser{text: text, report: r}
	if len(text.Name) > maxText {
		p.fail("this is longer than the limit of %d KiB", maxText>>10)
	}
	p.next()
	if read(p); p.token != "" {
		p.unexpected("the end")
	}
	return true
}

func (p *parser) fail(format string, args ...any) {
	panic(syntaxError{p.text.Slice(p.start, p.end), fmt.Sprintf(format, args...)})
}

func (p *parser) unexpected(wanted string) {
	if p.token == "" {
		p.fail("expected %s, but the text ends", wanted)
	}
	p.fail("expected %s, not %+q", wanted, p.token)
}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isNameStart(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// next moves on by one token. A name with its namespaces is one.
func (p *parser) next() {
	rest := strings.TrimLeftFunc(p.text.Name[p.end:], unicode.IsSpace)
	p.previous, p.start = p.end, len(p.text.Name)-len(rest)
	p.token = rest[:tokenLength(rest)]
	p.end = p.start + len(p.token)
}

func tokenLength(s string) (n int) {
	switch {
	case s == "":
	case isNameStart(s[0]):
		for n < len(s) && (isNameStart(s[n]) || isDigit(s[n])) {
			if n++; len(s) > n+2 && s[n:n+2] == "::" && isNameStart(s[n+2]) {
				n += 2
			}
		}
	case isDigit(s[0]) || s[0] == '.' && len(s) > 1 && isDigit(s[1]):
		for n < len(s) && (isDigit(s[n]) || isNameStart(s[n]) || s[n] == '.' || (s[n] == '-' || s[n] == '+') && s[n-1]|0x20 == 'e') {
			n++
		}
	case s[0] == '"':
		for n = 1; n < len(s) && s[n] != '"'; n++ {
			if s[n] == '\\' {
				n++
			}
		}
		return min(n+1, len(s))
	default:
		for _, pair := range [...]string{"->", "<<", "<=", ">=", "==", "!=", "&&", "||"} {
			if strings.HasPrefix(s, pair) {
				return len(pair)
			}
		}
		_, n = utf8.DecodeRuneInString(s)
	}
	return n
}

// since returns the text from an offset up to the last token that was taken.
func (p *parser) since(start int) opgen.Ident { return p.text.Slice(start, max(start, p.previous)) }

func (p *parser) take(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.unexpected(fmt.Sprintf("%q", token))
	}
}

func (p *parser) atName() bool { return p.token != "" && isNameStart(p.token[0]) }

// qualifiedName takes a name that may have namespaces.
func (p *parser) qualifiedName() opgen.Ident {
	if !p.atName() {
		p.unexpected("a name")
	}
	if len(p.token) > opgen.MaxNameLength {
		p.fail("this name is longer than the limit of %d", opgen.MaxNameLength)
	}
	start := p.start
	p.next()
	return p.since(start)
}

func (p *parser) name() opgen.Ident {
	if strings.Contains(p.token, "::") {
		p.unexpected("a plain name")
	}
	return p.qualifiedName()
}

// list takes items between commas, up to and with a closing token. The empty one is the end of the text.
func (p *parser) list(closing string, item func()) {
	for count := 0; p.token != closing; count++ {
		if count == opgen.MaxArgs {
			p.fail("this list is longer than the limit of %d", opgen.MaxArgs)
		}
		if item(); !p.take(",") {
			break
		}
	}
	if closing != "" && !p.take(closing) {
		p.unexpected(fmt.Sprintf(`"," or %q`, closing))
	}
}
