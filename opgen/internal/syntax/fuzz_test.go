package syntax

import "testing"

// FuzzParse checks that every place that the parser gives lies within its text, since diagnostics slice by them.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"[*batch, ...d, (h + 2 * p[0]) // -s % 3]", `f(a.b, k='\u00e9\x41') if n == 1e-5 else (None,)`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check := func(start, end int) {
			if start < 0 || start > end || end > len(text) {
				t.Fatalf("%d to %d is not within %q", start, end, text)
			}
		}
		root, err := Parse(text)
		if err != nil {
			check(err.Start, err.End)
			return
		}
		for nodes := []*Node{root}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Args...) {
			check(nodes[0].Start, nodes[0].End)
		}
	})
}
