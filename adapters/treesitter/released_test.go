//go:build cgo

package treesitter

import (
	"os"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// The table has what the binary of version 0.1.0 stored for each declaration of
// testdata/languages. It is never written again.
func TestAnchorsOfTheReleaseStayFreshAndFollowTheirCode(t *testing.T) {
	table, err := os.ReadFile("testdata/released_anchors.tsv")
	must(t, err)
	p := newProject(t, nil)
	must(t, os.CopyFS(p.path("old"), os.DirFS("testdata/languages")))
	expect := func(folder string) {
		anchors := code.NewAnchors(p.source)
		ctx, done := anchors.Look(t.Context())
		defer done()
		for row := range strings.Lines(string(table)) {
			columns := strings.Split(strings.TrimSpace(row), "\t")
			anchor := book.Anchor{Target: "old/" + columns[0], Scheme: columns[1], Fingerprint: columns[2]}
			found := code.Anchored{Anchor: anchor, Finding: anchors.Check(ctx, anchor)}
			if found.State != code.Fresh || found.Target() != folder+columns[0] {
				t.Errorf("in %s: %s", folder, found.Describe(anchor.Target))
			}
		}
	}
	expect("old/")
	must(t, os.Rename(p.path("old"), p.path("new")))
	expect("new/")
}
