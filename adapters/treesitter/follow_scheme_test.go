//go:build cgo

package treesitter

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

func TestAnchorsFollowCodeToAnotherGrammar(t *testing.T) {
	const (
		parse     = "export function parse(s) { return s.split(',').map((x) => x.trim()).filter(Boolean) }\n"
		other     = "export let other\n"
		sum       = "int sum(int a, int b) { return clamp(a + b, LIMIT); }\n"
		prototype = "int sum(int a, int b);\n"
	)
	typed := strings.Replace(parse, "(s)", "(s: string)", 1)
	for name, c := range map[string]struct {
		target      string
		first, then edit
		want        string
	}{
		"ts to tsx":         {"a.ts#parse", edit{"a.ts": parse}, edit{"a.ts": "", "a.tsx": parse}, "fresh a.tsx#parse"},
		"js to ts":          {"a.js#parse", edit{"a.js": parse}, edit{"a.js": "", "a.ts": parse}, "fresh a.ts#parse"},
		"js to jsx":         {"a.js#parse", edit{"a.js": parse}, edit{"a.js": "", "a.jsx": parse}, "fresh a.jsx#parse"},
		"given types":       {"a.js#parse", edit{"a.js": parse}, edit{"a.js": "", "a.ts": typed}, "changed a.ts#parse"},
		"a file":            {"a.js", edit{"a.js": parse}, edit{"a.js": "", "a.ts": parse}, "fresh a.ts"},
		"a file with types": {"a.js", edit{"a.js": parse}, edit{"a.js": "", "a.ts": typed}, "changed a.ts"},
		"c to cpp":          {"a.c#sum", edit{"a.c": sum, "a.h": prototype}, edit{"a.c": "", "a.cpp": sum}, "fresh a.cpp#sum"},
		"to another file":   {"a.ts#parse", edit{"a.ts": parse + other}, edit{"a.ts": other, "b.tsx": parse}, "fresh b.tsx#parse"},
		"and edited":        {"a.js#parse", edit{"a.js": parse + other}, edit{"a.js": other, "b.ts": typed}, "missing b.ts#parse"},
		"a prototype stays": {"a.c#sum", edit{"a.c": sum, "a.h": prototype}, edit{"a.c": ""}, "missing"},
		"own scheme first":  {"a.ts#parse", edit{"a.ts": parse}, edit{"a.ts": "", "b.ts": typed, "out/b.js": parse}, "changed b.ts#parse"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newHistory(t, c.first)
			b, anchor := p.bookOf(c.target), p.anchor(c.target)
			anchors := code.NewAnchors(p.source)
			p.apply(c.then)
			uncommitted := describe(p.check(anchor))
			p.commit("Move", nil)
			e := p.explain("`parse` trims each field.", anchor)
			if describe(e.Finding) != c.want || uncommitted != c.want || len(e.Suspect) > 0 {
				t.Fatalf("got %q, then %q with the suspects %q, want %q", uncommitted, describe(e.Finding), e.Suspect, c.want)
			}
			if e.MovedTo == "" {
				return
			}
			if len(anchors.InFile(t.Context(), b, e.File)) != 1 {
				t.Errorf("%s lacks the note", e.File)
			}
			if renewed := anchors.Renew(t.Context(), []book.Anchor{anchor})[0]; renewed != p.anchor(e.MovedTo) {
				t.Errorf("verified, it is %+v", renewed)
			}
			stored, err := anchors.Replace(t.Context(), []book.Anchor{anchor}, []string{e.MovedTo})
			must(t, err)
			survey, err := anchors.Survey(t.Context(), []*book.Book{b}, code.SurveyRequest{})
			must(t, err)
			editor := b.Edit(book.Actor{}, 2)
			_, err = survey.StoreMoves(editor)
			must(t, err)
			for _, anchor := range code.LiveAnchors(editor.Book()) {
				stored = append(stored, anchor)
			}
			for _, anchor := range stored {
				if after := p.explain("", anchor); after.State != e.State || after.MovedTo != "" || after.Diff(code.DiffChars) != e.Diff(code.DiffChars) {
					t.Errorf("once the move is stored: %+v", after)
				}
			}
		})
	}
}
