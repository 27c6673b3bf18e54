//go:build cgo

package treesitter

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

func waits(parameter string, seconds int) string {
	return fmt.Sprintf("def fetch(%[1]s):\n    return get(%[1]s, timeout=%d)\n", parameter, seconds)
}

func TestSinceBlamesABranchForItsOwnChanges(t *testing.T) {
	inA := func(parameter string, seconds int) edit { return edit{"a.py": waits(parameter, seconds)} }
	for name, c := range map[string]struct {
		// The note says 30, and is anchored between before and after. The branch starts at a nil edit.
		before, after []edit
		want          string
	}{
		"the branch changed it": {nil, []edit{nil, inA("u", 45)}, "[30]"},
		"main changed it":       {nil, []edit{inA("u", 45), nil, inA("url", 45)}, "[]"},
		"main changed the rest": {nil, []edit{inA("url", 30), nil, inA("url", 45)}, "[30]"},
		"main changed it, and both moved it": {
			nil, []edit{{"a.py": "", "b.py": waits("u", 45)}, nil, {"b.py": "", "c.py": waits("url", 45)}}, "[]",
		},
		"anchored, then reverted":                    {[]edit{inA("u", 10), nil, inA("url", 30)}, []edit{inA("u", 10)}, "[30]"},
		"drifted on main, and edited back and forth": {nil, []edit{inA("u", 45), nil, inA("u", 30), inA("u", 45)}, ""},
		"anchored on the branch":                     {[]edit{inA("u", 10), nil, inA("url", 30)}, []edit{inA("url", 45)}, "[30]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newHistory(t, inA("u", 30))
			p.commitOnBranches(c.before)
			empty, err := book.New("b", "b", book.DefaultDepth)
			must(t, err)
			editor := empty.Edit(book.Actor{}, 1)
			_, err = editor.Create(book.Root, 0, book.NewNode{Title: "Waits 30 seconds", Anchors: []book.Anchor{p.anchor("a.py#fetch")}})
			must(t, err)
			p.commitOnBranches(c.after)
			survey, err := code.NewAnchors(p.source).Survey(t.Context(), []*book.Book{editor.Book()}, code.SurveyRequest{Since: "main"})
			must(t, err)
			var got strings.Builder
			for _, d := range survey.Drifts {
				fmt.Fprint(&got, d.Suspect)
			}
			if got.String() != c.want {
				t.Errorf("the suspects are %q, want %q", &got, c.want)
			}
		})
	}
}

// commitOnBranches commits each edit, and leaves main at a nil one.
func (p *project) commitOnBranches(edits []edit) {
	p.t.Helper()
	for _, e := range edits {
		if e == nil {
			runGit(p.t, p.dir, "checkout", "-b", "topic")
		} else {
			p.commit("Edit", e)
		}
	}
}
