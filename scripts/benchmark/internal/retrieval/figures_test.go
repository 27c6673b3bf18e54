package retrieval

import (
	"fmt"
	"strings"
	"testing"
)

func TestFigures(t *testing.T) {
	for _, c := range []struct{ ranking, relevant, want string }{
		{"a b", "b a a", "1.000 1.000 1.000 1.000"},
		{"x x a", "a", "1.000 1.000 0.500 0.333"},
		{"x a", "a b", "0.500 0.500 0.387 0.500"},
		{"x x x a", "a", "0.000 1.000 0.431 0.250"},
		{"x x x x x x x x x x a", "a", "0.000 0.000 0.000 0.000"},
		{"", "a", "0.000 0.000 0.000 0.000"},
	} {
		var f figures
		f.add(strings.Fields(c.ranking), strings.Fields(c.relevant))
		if got := fmt.Sprintf("%.3f %.3f %.3f %.3f", f.shallowRecall, f.recall, f.ndcg, f.reciprocalRank); got != c.want {
			t.Errorf("%q against %q: both recalls, nDCG and MRR are %s, want %s", c.ranking, c.relevant, got, c.want)
		}
	}
}
