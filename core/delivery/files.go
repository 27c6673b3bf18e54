package delivery

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// scopedRules returns the rules whose applies_to matches one of the files.
func (r *Request) scopedRules() []Note {
	if len(r.Files) == 0 {
		return nil
	}
	var rules []rule
	for _, b := range r.Books {
		var scoped []*book.Node
		for n := range b.Nodes() {
			if isScoped(n) && current(b, n) {
				scoped = append(scoped, n)
			}
		}
		b.Sort(scoped)
		for _, n := range scoped {
			if path := r.firstMatch(globsOf(n)); path != "" {
				rules = append(rules, newRule(Note{Book: b, Node: n, Why: Scoped, Cause: path}))
			}
		}
	}
	return byClaim(rules)
}

func (r *Request) firstMatch(globs []string) string {
	for _, file := range r.Files {
		for _, path := range []string{file.InProject, file.Path} {
			if applies(globs, path) {
				return path
			}
		}
	}
	return ""
}

// anchoredNotes returns the notes that are anchored in the files. After an edit,
// those whose drift there is news come apart.
func (r *Request) anchoredNotes(ctx context.Context) (drift, others []Note) {
	if len(r.Files)+len(r.Declarations) == 0 {
		return nil, nil
	}
	for _, b := range r.Books {
		byNode := r.anchorsInFiles(ctx, b)
		nodes := slices.Collect(maps.Keys(byNode))
		b.Sort(nodes)
		for _, n := range nodes {
			if !current(b, n) {
				continue
			}
			anchors := byNode[n]
			note := Note{Book: b, Node: n, Why: Anchored, Cause: r.targets(anchors)}
			news := r.newDrift(ctx, note, anchors)
			if len(news) > 0 {
				note.Why, note.Cause = Drift, r.targets(news)
				drift = append(drift, note)
			} else {
				others = append(others, note)
			}
		}
	}
	return drift, others
}

func (r *Request) newDrift(ctx context.Context, note Note, anchors []book.Anchor) (news []book.Anchor) {
	if r.Moment != Edited {
		return nil
	}
	for _, anchor := range anchors {
		told := r.seen(note.driftKey(anchor)) || r.seen(r.driftKey(note, anchor))
		if !told && r.drifted(ctx, anchor) {
			news = append(news, anchor)
		}
	}
	return news
}

// targets names anchors by where their code is now.
func (r *Request) targets(anchors []book.Anchor) string {
	const most = 3
	var names []string
	for _, anchor := range anchors {
		if name := book.OneLine(r.drift.inFiles[anchor].Target()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return strings.Join(names, ", ")
}
