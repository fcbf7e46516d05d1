package opcheck

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A case is drawn from a list of choices, in which 0 is always the simplest. So the
// list names the case, and to shrink a case of any op is to shrink its list.

type choices struct {
	given  []int
	random *rand.Rand // for those beyond; nil means 0
	made   []int
}

func (c *choices) restart() *choices { return &choices{given: c.given, random: c.random} }

func (c *choices) below(n int) (choice int) {
	if i := len(c.made); i < len(c.given) {
		choice = min(c.given[i], n-1)
	} else if c.random != nil {
		choice = c.random.IntN(n)
	}
	c.made = append(c.made, choice)
	return choice
}

func pick[T any](c *choices, among ...T) T { return among[c.below(len(among))] }

// significant leaves out the zeros at the end, which go without saying.
func (c *choices) significant() []int {
	made := c.made
	for len(made) > 0 && made[len(made)-1] == 0 {
		made = made[:len(made)-1]
	}
	return made
}

func formatChoices(list []int) string {
	parts := make([]string, len(list))
	for i, choice := range list {
		parts[i] = strconv.Itoa(choice)
	}
	return cmp.Or(strings.Join(parts, "."), "0")
}

func parseChoices(text string) (list []int, err error) {
	for part := range strings.SplitSeq(text, ".") {
		choice, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return nil, rt.ErrValue.Errorf("%q is not a case: copy one from a failure, as in 0.3.1", text)
		}
		list = append(list, int(choice))
	}
	return list, nil
}

// shrink returns the smallest case that it finds to fail the same check.
func (c *checker) shrink(best verdict) verdict {
	budget := 5000
	improves := func(list []int) bool {
		if budget--; budget < 0 || c.ctx.Err() != nil {
			return false
		}
		v := c.try(&choices{given: list})
		if v.failure == nil || v.failure.Check != best.failure.Check ||
			cmp.Or(v.elements-best.elements, len(v.choices)-len(best.choices), slices.Compare(v.choices, best.choices)) >= 0 {
			return false
		}
		best = v
		return true
	}
	for improved := true; improved; {
		improved = false
		for i := 0; i < len(best.choices); i++ {
			improved = slices.ContainsFunc(simpler(best.choices, i), improves) || improved
		}
	}
	return best
}

// simpler returns lists with a lower choice at i. One that lowers a rank must also drop the choice of a size.
func simpler(list []int, i int) (candidates [][]int) {
	const mostTried = 16
	for lower := range min(list[i], mostTried) {
		lowered := slices.Concat(list[:i], []int{lower}, list[i+1:])
		candidates = append(candidates, lowered)
		for drop := i + 1; drop < min(i+4, len(list)); drop++ {
			candidates = append(candidates, slices.Concat(lowered[:drop], lowered[drop+1:]))
		}
	}
	return append(candidates, slices.Concat(list[:i], list[i+1:]))
}
