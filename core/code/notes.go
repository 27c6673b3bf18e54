package code

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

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
// that are anchored to a target, or whose code has moved there. It leaves out
// retired notes and those about another repository's code, and marks drifted ones.
func (a *Anchors) Notes(ctx context.Context, b *book.Book) func(target string) []string {
	if a == nil {
		return nil
	}
	l, end := a.begin(ctx)
	defer end()
	anchors := l.indexOf(b)
	byFile := map[string]map[string][]string{}
	return func(target string) []string {
		file, _ := a.split(target)
		if byFile[file] == nil {
			byFile[file] = a.notesIn(ctx, b, anchors, file)
		}
		return slices.Clip(byFile[file][target])
	}
}

// notesIn names the notes of each target in a file.
func (a *Anchors) notesIn(ctx context.Context, b *book.Book, anchors *index, file string) map[string][]string {
	l, end := a.begin(ctx)
	defer end()
	anchors.look = l
	notes := map[string][]string{}
	check := func(s subject) Finding { return l.check(ctx, s.Anchor) }
	for _, found := range anchors.inFile(ctx, file, math.MaxInt, check) {
		note := fmt.Sprintf("%s. %s", b.Number(found.Node.ID), book.OneLine(found.Node.Title))
		if found.State.Drifted() {
			note += " (drifted)"
		}
		notes[found.Target()] = append(notes[found.Target()], note)
	}
	return notes
}
