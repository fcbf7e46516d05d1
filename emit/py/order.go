package py

import (
	"cmp"
	"slices"
	"strings"
)

// All returns the statement that sets __all__, in the order that linters expect.
func All(names []string) Stmt {
	var list List
	for _, name := range sortNames(names, func(name string) string { return name }) {
		list = append(list, Str(name))
	}
	return &Assign{Target: Name("__all__"), Value: list}
}

// A nameKey orders names as isort does: constants, then classes, then the rest.
type nameKey struct {
	rank         int
	folded, name string
}

func keyOf(name string, fold func(string) string) nameKey {
	key := nameKey{2, fold(name), name}
	if len(name) > 1 && name == strings.ToUpper(name) {
		key.rank = 0
	} else if 'A' <= name[0] && name[0] <= 'Z' {
		key.rank = 1
	}
	return key
}

func (a nameKey) compare(b nameKey) int {
	if a.rank != b.rank {
		return a.rank - b.rank
	}
	if order := CompareNatural(a.folded, b.folded); order != 0 {
		return order
	}
	return strings.Compare(a.name, b.name)
}

func sortNames(names []string, fold func(string) string) []string {
	keys := make([]nameKey, len(names))
	for i, name := range names {
		keys[i] = keyOf(name, fold)
	}
	slices.SortFunc(keys, nameKey.compare)
	sorted := make([]string, len(keys))
	for i, key := range keys {
		sorted[i] = key.name
	}
	return sorted
}

// CompareNatural orders runs of digits by their value, so int8 comes before int16.
func CompareNatural(a, b string) int {
	digits := func(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
	for a != "" && b != "" {
		n := 1
		if '1' <= min(a[0], b[0]) && max(a[0], b[0]) <= '9' {
			if n = digits(a); n != digits(b) {
				return cmp.Compare(n, digits(b))
			}
		}
		if a[:n] != b[:n] {
			return strings.Compare(a[:n], b[:n])
		}
		a, b = a[n:], b[n:]
	}
	return strings.Compare(a, b)
}
