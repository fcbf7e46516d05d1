package opgen

import "strings"

// MaxNameLength bounds every name in a spec.
const MaxNameLength = 200

// IsIdentifier reports whether name can be made a name in every output
// language: ASCII letters, digits and underscores, with a letter first or
// after one underscore.
func IsIdentifier(name string) bool {
	rest := strings.TrimPrefix(name, "_")
	return rest != "" && isLetter(rune(rest[0])) && len(name) <= MaxNameLength &&
		!strings.ContainsFunc(rest, func(r rune) bool { return !isAlphanumeric(r) && r != '_' })
}

func isLetter(r rune) bool       { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isAlphanumeric(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' }

// Words splits a name or value at every run of characters that are not ASCII
// letters or digits.
func Words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !isAlphanumeric(r) })
}

// UpperCamel joins the [Words] of name, each with a capital first letter.
func UpperCamel(name string) string {
	var joined strings.Builder
	joined.Grow(len(name))
	for _, word := range Words(name) {
		joined.WriteString(strings.ToUpper(word[:1]))
		joined.WriteString(word[1:])
	}
	return joined.String()
}

// ClassName returns the class of an op. It keeps a final underscore, so that add and add_ stay apart.
func ClassName(op string) string {
	return UpperCamel(strings.ToLower(op)) + op[len(strings.TrimRight(op, "_")):]
}

// A Speller says how one output language names the parts of an op, so that the
// model can refuse a library in which two of them would collide.
type Speller struct {
	Language string
	// Spell calls declare for each name that op takes in the language.
	Spell func(op *Op, declare func(Spelling))
	// SpellAPI does the same for an API. It may be nil.
	SpellAPI func(api *API, declare func(Spelling))
}

// A Spelling is one name in an output language.
type Spelling struct {
	Scope string // where the name must be unique within its op; "" means across the library
	Name  string
	Of    Ident // what it stands for in the spec
}

// CheckSpellings reports each pair of names that a language cannot tell apart.
func (l *Library) CheckSpellings(r *Report, spellers ...Speller) {
	type slot struct{ scope, name string }
	reported := map[Pos]bool{}
	for _, speller := range spellers {
		global, local := make(map[slot]Ident, 4*len(l.Ops)), map[slot]Ident{}
		declare := func(s Spelling) {
			taken := local
			if s.Scope == "" {
				taken = global
			}
			first, clash := taken[slot{s.Scope, s.Name}]
			if !clash {
				taken[slot{s.Scope, s.Name}] = s.Of
			} else if !reported[s.Of.Pos] {
				reported[s.Of.Pos] = true
				r.Errorf(s.Of.Pos, "%q and %q at %v are both spelled %s in %s", s.Of.Name, first.Name, first.Pos, s.Name, speller.Language).
					Hintf("rename one of them")
			}
		}
		for _, op := range l.Callable() {
			if !op.misnamed {
				clear(local)
				speller.Spell(op, declare)
			}
		}
		for i := 0; speller.SpellAPI != nil && i < len(l.APIs); i++ {
			clear(local)
			speller.SpellAPI(l.APIs[i], declare)
		}
	}
}
