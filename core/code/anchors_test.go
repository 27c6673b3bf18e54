package code

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// checkout is a Source with a grammar for .ts. A nil file cannot be read.
type checkout map[string]*Fingerprints

func (checkout) Scheme(path string) string {
	if strings.HasSuffix(path, ".ts") {
		return "ts-2"
	}
	return ""
}

func (c checkout) Fingerprints(_ context.Context, path string) (*Fingerprints, error) {
	prints, exists := c[path]
	switch {
	case !exists:
		return nil, fault.NotFound.Errorf("no such file")
	case prints == nil:
		return nil, fault.Unavailable.Errorf("cannot read it")
	}
	return prints, nil
}

func (c checkout) Files(context.Context) []string          { return slices.Collect(maps.Keys(c)) }
func (checkout) Repository(context.Context) string         { return "ours" }
func (checkout) Foreign(_ context.Context, id string) bool { return id != "ours" }

func newAnchors() *Anchors {
	return NewAnchors(checkout{
		"C#/a.ts":   {Bytes: "b", Syntax: "s", Declarations: map[string]string{"A.run": "1", "B.run": "2", "A.#count": "3", "A.only": "4", "Space.A.only": "4"}},
		"C#/n#1.md": {Bytes: "b", Problem: "no grammar"},
		"huge.ts":   {Bytes: "b", Problem: "too large"},
		"locked.ts": nil,
	})
}

func TestResolveStoresFullTargetsOnce(t *testing.T) {
	got, err := newAnchors().Resolve(t.Context(), []string{"./C#/a.ts", " C#/a.ts#only ", "C#/a.ts#A::only", "C#/a.ts#A.#count", "C#/n#1.md", "huge.ts"})
	want := []book.Anchor{
		{Target: "C#/a.ts", Fingerprint: "s", Scheme: "ts-2", Repository: "ours"},
		{Target: "C#/a.ts#A.only", Fingerprint: "4", Scheme: "ts-2", Repository: "ours"},
		{Target: "C#/a.ts#A.#count", Fingerprint: "3", Scheme: "ts-2", Repository: "ours"},
		{Target: "C#/n#1.md", Fingerprint: "b", Scheme: schemeBytes, Repository: "ours"},
		{Target: "huge.ts", Fingerprint: "b", Scheme: schemeBytes, Repository: "ours"},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestResolveSaysWhyItRefuses(t *testing.T) {
	for target, words := range map[string]string{
		"C#/a.ts#run":     "use one of A.run, B.run",
		"C#/a.ts#A.onlyy": "nearest: A.only",
		"a.ts#A.run":      "nearest: C#/a.ts",
		"huge.ts#A":       "(too large): anchor the whole file",
		"C#/n#1.md#Top":   "(no grammar): anchor the whole file",
		"locked.ts":       "cannot read",
		"../a.ts":         "without leaving it",
		"/a.ts":           "relative to the code root",
		" ":               "empty",
	} {
		if _, err := newAnchors().Resolve(t.Context(), []string{target}); fault.KindOf(err) == "" || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: %v", target, err)
		}
	}
}

func TestStatesAndWhatRefreshMakesOfThem(t *testing.T) {
	for _, c := range []struct {
		target, fingerprint, scheme, repository string
		state                                   State
	}{
		{"C#/a.ts#A.run", "1", "ts-2", "ours", Fresh},
		{"C#/a.ts", "b", schemeBytes, "ours", Fresh},
		{"C#/a.ts#A.run", "0", "ts-2", "", Changed},
		{"C#/a.ts#run", "1", "ts-2", "ours", Missing},
		{"gone.ts#A", "1", "ts-2", "ours", Missing},
		{"gone.ts#A", "1", "ts-1", "ours", Unknown},
		{"gone.md", "1", "", "", Unknown},
		{"C#/a.ts#A.run", "0", "ts-2", "theirs", Unknown},
		{"huge.ts#A", "1", "ts-2", "ours", Unknown},
		{"locked.ts", "1", "ts-2", "ours", Unknown},
		{"../x.ts", "1", "ts-2", "ours", Unknown},
	} {
		a, anchor := newAnchors(), book.Anchor{Target: c.target, Fingerprint: c.fingerprint, Scheme: c.scheme, Repository: c.repository}
		n := &book.Node{Anchors: []book.Anchor{anchor}}
		if state := a.State(t.Context(), anchor); state != c.state || a.Drifted(t.Context(), n) != (state == Changed || state == Missing) {
			t.Errorf("%v is %s", c, state)
		}
		want := anchor
		if c.state == Changed {
			want.Fingerprint, want.Repository = "1", "ours"
		}
		if refreshed := a.Refresh(t.Context(), n.Anchors); refreshed[0] != want || n.Anchors[0] != anchor {
			t.Errorf("%v was refreshed to %v", c, refreshed)
		}
	}
}

func TestWithoutCodeAccessEveryAnchorIsUnknown(t *testing.T) {
	var none *Anchors
	n := &book.Node{Anchors: []book.Anchor{{Target: "a.ts", Fingerprint: "1", Scheme: schemeBytes}}}
	if none.State(t.Context(), n.Anchors[0]) != Unknown || none.Drifted(t.Context(), n) || !slices.Equal(none.Refresh(t.Context(), n.Anchors), n.Anchors) {
		t.Error("an anchor was judged")
	}
	if _, err := none.Resolve(t.Context(), []string{"a.ts"}); !errors.Is(err, fault.Forbidden) {
		t.Errorf("Resolve: %v", err)
	}
}
