package opgen

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// NearMiss returns the choice that word is probably a slip for, or "".
func NearMiss(word string, choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	best := nearest(word, choices)
	allowed := 1
	if len(best) > 5 {
		allowed = 2
	}
	if d := distance(word, best); d > allowed || d >= len(best) {
		return ""
	}
	return best
}

func nearest(word string, choices []string) string {
	best, least := choices[0], distance(word, choices[0])
	for _, choice := range choices[1:] {
		if d := distance(word, choice); d < least {
			best, least = choice, d
		}
	}
	return best
}

// distance counts edits, ignoring letter case. Two swapped letters are one edit.
func distance(a, b string) int {
	if len(a) > MaxNameLength {
		return len(a)
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return d
}
