package storetest

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// epoch is when the first book is made. Each version comes a second later.
const epoch book.Time = 1_772_355_600_000

type fixture struct {
	*testing.T
	store service.Store
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatalf("unexpected error: %v", err)
	}
}

func (f fixture) fails(what string, err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Errorf("%s: got error %v, want %q", what, err, want)
	}
}

// model is what the store should hold of one book.
type model struct {
	book      *book.Book
	commits   []service.Commit
	snapshots []service.Snapshot
}

func (m model) archive() service.Archive {
	return service.Archive{Book: m.book, Commits: service.Each(m.commits), Snapshots: service.Each(m.snapshots)}
}

func (m model) entries() (entries []service.Entry) {
	for _, c := range m.commits {
		for _, change := range c.Changes {
			entries = append(entries, service.Entry{Change: change, Version: c.Version.Number, Tool: c.Tool, Author: c.Author})
		}
	}
	return entries
}

func (m model) usage() service.Usage {
	return service.Usage{Version: m.book.Version(), Nodes: m.book.Len(), Entries: len(m.entries()), Snapshots: len(m.snapshots)}
}

func (m model) lastCommit() service.Commit { return m.commits[len(m.commits)-1] }

// top returns the id of a top node.
func (m model) top(position int) book.ID { return m.book.Child(book.Root, position).ID }

// notes returns plain top nodes.
func notes(count int) (nodes []*book.Node) {
	for i := range count {
		nodes = append(nodes, &book.Node{
			ID: book.NewID(), Order: book.OrderAt(i), Type: book.Content, Status: book.Active,
			Title: fmt.Sprint("note ", i), UpdatedAt: epoch, Version: 1,
		})
	}
	return nodes
}

// draft returns a book at version 1 that is not stored yet.
func (f fixture) draft(slug string, nodes ...*book.Node) model {
	f.Helper()
	version := book.Version{Number: 1, Commit: book.NewID()}
	b, err := book.Build(book.Head{Slug: slug, Settings: book.Settings{Title: "About " + slug, MaxDepth: 4}, Version: version}, nodes)
	f.ok(err)
	return model{book: b, commits: []service.Commit{{Version: version, At: epoch, Tool: "init", Author: "founder"}}}
}

func (f fixture) install(m model) model {
	f.Helper()
	f.ok(f.store.Install(f.Context(), m.archive(), false))
	return m
}

// next returns the successor that an edit makes, which is not stored yet.
func (f fixture) next(m model, edit func(*book.Editor) error) model {
	f.Helper()
	number := m.book.Version().Number + 1
	now := epoch + book.Time(number)*1000
	e := m.book.Edit(book.Actor{}, now)
	f.ok(edit(e))
	next, changes, err := e.Finish()
	f.ok(err)
	commit := service.Commit{Version: next.Version(), At: now, Tool: fmt.Sprint("tool ", number), Author: fmt.Sprint("author ", number), Changes: changes}
	return model{next, append(slices.Clip(m.commits), commit), m.snapshots}
}

// send commits next as the successor of base.
func (f fixture) send(log service.Log, base, next model) error {
	return log.Commit(f.Context(), base.book.Version(), service.InfoOf(next.book), next.lastCommit())
}

func (f fixture) commit(m model, edit func(*book.Editor) error) model {
	f.Helper()
	next := f.next(m, edit)
	f.ok(f.send(f.store, m, next))
	return next
}

func (f fixture) snapshot(m model, label string) model {
	f.Helper()
	s, err := service.SnapshotOf(m.book, m.lastCommit().At, label)
	f.ok(err)
	s.At, err = f.store.SaveSnapshot(f.Context(), m.book.Slug(), s)
	f.ok(err)
	m.snapshots = append(slices.Clip(m.snapshots), s)
	return m
}

// life stores a book that goes through every kind of change, and returns each version.
func (f fixture) life(slug string) []model {
	f.Helper()
	m := f.install(f.draft(slug, notes(3)...))
	versions := []model{m}
	first, second, third := m.top(0), m.top(1), m.top(2)
	for _, edit := range []func(*book.Editor) error{
		add(first, "child", "sibling"),
		retitle(first, "renamed"),
		func(e *book.Editor) error { return errorOf(e.Move(third, second, 0)) },
		func(e *book.Editor) error { return errorOf(e.Link(first, third, "see-also")) },
		func(e *book.Editor) error {
			return e.Configure(book.Settings{Title: "Retitled", MaxDepth: 9, Archived: true})
		},
		func(e *book.Editor) error { return errorOf(e.Update(first, book.Patch{Status: book.Draft})) },
		func(e *book.Editor) error { return errorOf(e.Remove(second)) },
		func(e *book.Editor) error { return e.Revert(m.lastCommit().Changes) },
	} {
		if m = f.commit(m, edit); len(m.commits)%4 == 0 {
			m = f.snapshot(m, "along the way")
		}
		versions = append(versions, m)
	}
	return versions
}

// lived stores a book with a past, and returns its last version.
func (f fixture) lived(slug string) model {
	f.Helper()
	versions := f.life(slug)
	return versions[len(versions)-1]
}

func add(parent book.ID, titles ...string) func(*book.Editor) error {
	return func(e *book.Editor) error {
		for _, title := range titles {
			if _, err := e.Create(parent, book.Last, book.NewNode{Title: title, Body: "about " + title}); err != nil {
				return err
			}
		}
		return nil
	}
}

func retitle(id book.ID, title string) func(*book.Editor) error {
	return func(e *book.Editor) error { return errorOf(e.Update(id, book.Patch{Title: &title})) }
}

func errorOf[T any](_ T, err error) error { return err }

func collect[T any](items iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
