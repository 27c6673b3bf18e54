package mdlimit

import (
	"strings"
	"testing"
)

func TestTooDeep(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want bool
	}{
		"quotes at the limit": {strings.Repeat(">", MaxNesting) + " x", false},
		"quotes over it":      {"Text.\n\n" + strings.Repeat(">", MaxNesting+1), true},
		"mixed markers":       {strings.Repeat("> 1. * ", 40) + "x", true},
		"many deep lines":     {strings.Repeat(strings.Repeat(">", 90)+"\n\n", 1000), true},
		"a long mail thread":  {strings.Repeat("> > > - point\n", 100_000), false},
		"a spaced rule":       {strings.Repeat("- ", 200), false},
		"signs within a line": {"x " + strings.Repeat(">", 1000), false},
	} {
		if got := TooDeep(c.text); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
