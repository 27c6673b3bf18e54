package code

import (
	"context"
	"fmt"
	"iter"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// LiveAnchors yields, in book order, the anchors of the nodes that are not retired.
func LiveAnchors(b *book.Book) iter.Seq2[*book.Node, book.Anchor] {
	return func(yield func(*book.Node, book.Anchor) bool) {
		for _, v := range b.Anchored() {
			for _, anchor := range v.Anchors {
				if !v.Retired && !yield(v.Node, anchor) {
					return
				}
			}
		}
	}
}

// Notes returns a function for Request.Notes, which names the notes of a book
// that are anchored to a target. It leaves out retired notes and those about
// another repository's code, and marks drifted ones.
func (a *Anchors) Notes(ctx context.Context, b *book.Book) func(target string) []string {
	if a == nil {
		return nil
	}
	type anchored struct {
		node   *book.Node
		anchor book.Anchor
	}
	byTarget := map[string][]anchored{}
	for n, anchor := range LiveAnchors(b) {
		byTarget[anchor.Target] = append(byTarget[anchor.Target], anchored{n, anchor})
	}
	return func(target string) (notes []string) {
		for _, found := range byTarget[target] {
			if a.foreign(ctx, found.anchor) {
				continue
			}
			note := fmt.Sprintf("%s. %s", b.Number(found.node.ID), book.OneLine(found.node.Title))
			if a.State(ctx, found.anchor).Drifted() {
				note += " (drifted)"
			}
			notes = append(notes, note)
		}
		return notes
	}
}
