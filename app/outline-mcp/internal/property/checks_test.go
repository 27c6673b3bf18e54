package property

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

func encoded(v any) string { return string(must(json.Marshal(v))) }

func expect(t *rapid.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n%s", what, textdiff.Unified("want", "got", want, got, 1))
	}
}

// exactly gives all that a book holds, order keys and versions too.
func exactly(b *book.Book) string {
	lines := []string{encoded(b.Head())}
	for v := range b.All() {
		lines = append(lines, encoded(v.Node))
	}
	return strings.Join(lines, "\n")
}

// check holds after every step.
func (m *machine) check(t *rapid.T) {
	b := m.book()
	expect(t, "the book differs from the model", modelOf(b).String(), m.model.String())
	m.checkSound(t, b)
	want := exactly(b)
	for _, r := range m.replicas {
		cold := service.New(r.store, service.Options{})
		expect(t, fmt.Sprintf("the warm book of %T", r.store), exactly(must(r.writer.Open(t.Context(), slug))), want)
		expect(t, fmt.Sprintf("a cold load from %T", r.store), exactly(must(cold.Open(t.Context(), slug))), want)
		expect(t, fmt.Sprintf("the shelf of %T", r.store), encoded(must(cold.Shelf(t.Context()))), encoded([]service.BookInfo{service.InfoOf(b)}))
	}
	m.checkDump(t)
}

// checkSound compares what a book keeps up to date with what the model finds by searching.
func (m *machine) checkSound(t *rapid.T, b *book.Book) {
	var totals book.Totals
	backlinks := map[book.ID][]string{}
	for at := range m.model.all() {
		n := b.AtNumber(at.number)
		if n == nil || n != b.Node(at.ID) || n.Parent != at.parent.ID || b.Number(n.ID) != at.number || b.Retired(n.ID) != at.retired || at.depth > b.Head().MaxDepth {
			t.Fatalf("node %s is not soundly at %s", at.ID, at.number)
		}
		for _, link := range at.Links {
			if b.Node(link.Target) == nil {
				t.Fatalf("the link of %s to %s dangles", at.number, link.Target)
			}
			backlinks[link.Target] = append(backlinks[link.Target], link.Rel+at.number)
		}
		count := func(total *int, counts bool) {
			if counts {
				*total++
			}
		}
		active := !at.retired && at.Status == book.Active
		count(&totals.Nodes, true)
		count(&totals.Live, !at.retired)
		count(&totals.Active, active)
		count(&totals.Injected, active && at.Properties["inject"] == "true")
		count(&totals.Proposals, at.Proposal != nil)
		count(&totals.Anchored, len(at.Anchors) > 0)
		totals.Height, totals.UpdatedAt = max(totals.Height, at.depth), max(totals.UpdatedAt, at.UpdatedAt)
	}
	expect(t, "the totals", encoded(b.Totals(book.Root)), encoded(totals))
	if indexed := len(slices.Collect(b.Nodes())); indexed != totals.Nodes {
		t.Fatalf("%d nodes have ids, and %d are in the tree", indexed, totals.Nodes)
	}
	for n := range b.Nodes() {
		var found []string
		for _, backlink := range b.Backlinks(n.ID) {
			found = append(found, backlink.Rel+b.Number(backlink.Source.ID))
		}
		expect(t, "the backlinks of "+b.Number(n.ID), strings.Join(found, "\n"), strings.Join(backlinks[n.ID], "\n"))
	}
}

func (m *machine) checkDump(t *rapid.T) {
	reimport := importer(m.book(), exchange.Selection{}, exchange.ReadOptions{})
	if again := must(m.replicas[0].writer.Write(t.Context(), service.Write{Slug: slug}, reimport)); len(again.Changes) > 0 {
		t.Fatalf("importing the book's own dump recorded %s", encoded(again.Changes))
	}
	elsewhere, empty := service.New(memory.New(), service.Options{}), must(book.New(slug, "Empty", 1))
	if err := elsewhere.Create(t.Context(), service.Write{}, empty); err != nil {
		t.Fatal(err)
	}
	copied := must(elsewhere.Write(t.Context(), service.Write{Slug: slug}, reimport)).After
	// Equal but for the proposals that could never be approved, which an import drops.
	expect(t, "the dump in an empty book", modelOf(copied).String(), m.model.imported(modelOf(empty)).String())
}

// checkFollowers has the other processes catch up over whatever they missed.
func (m *machine) checkFollowers(t *rapid.T) {
	for _, r := range m.replicas {
		followed := must(r.follower.Open(t.Context(), slug))
		expect(t, fmt.Sprintf("the book that caught up with %T", r.store), exactly(followed), exactly(m.book()))
		m.checkSound(t, followed)
	}
}

func (m *machine) checkHistories(t *rapid.T) {
	history := func(r replica, q service.HistoryQuery) string {
		page := must(r.store.History(t.Context(), slug, q))
		lines := []string{fmt.Sprint(page.Total)}
		for _, entry := range page.Entries {
			lines = append(lines, encoded(entry))
		}
		return strings.Join(lines, "\n")
	}
	for _, q := range []service.HistoryQuery{{}, {NewestFirst: true, Offset: 2, Limit: 20}, {Node: drawNode(t, m.model, anyNode)}} {
		for _, r := range m.replicas[1:] {
			expect(t, fmt.Sprintf("the history of %T", r.store), history(r, q), history(m.replicas[0], q))
		}
	}
}

// checkUndoingAll undoes every commit, newest first.
func (m *machine) checkUndoingAll(t *rapid.T) {
	for version := len(m.past); version > 1; version-- {
		m.undoTo(t, version)
		expect(t, fmt.Sprint("the book after undoing version ", version), modelOf(m.book()).String(), m.model.String())
	}
	m.check(t)
}
