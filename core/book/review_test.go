package book_test

import (
	"errors"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// reviewDesk is a book with a protected section, which a model and a person edit in turn.
type reviewDesk struct {
	*testing.T
	book  *book.Book
	rules book.ID
}

func newReviewDesk(t *testing.T) *reviewDesk {
	d := &reviewDesk{T: t}
	d.book, _ = book.New("b", "B", 4)
	d.rules = d.create(false, book.Root, book.NewNode{Title: "Rules", Body: "old", Properties: map[string]string{"protected": "true"}})
	return d
}

func (d *reviewDesk) try(guarded bool, edit func(*book.Editor) error) error {
	e := d.book.Edit(book.Actor{Name: "someone", Guarded: guarded}, book.Time(d.book.Version().Number))
	if err := edit(e); err != nil {
		return err
	}
	next, _, err := e.Finish()
	if err == nil {
		d.book = next
	}
	return err
}

func (d *reviewDesk) do(guarded bool, edit func(*book.Editor) error) {
	d.Helper()
	if err := d.try(guarded, edit); err != nil {
		d.Fatal(err)
	}
}

func (d *reviewDesk) create(guarded bool, parent book.ID, fields book.NewNode) book.ID {
	d.Helper()
	var n *book.Node
	d.do(guarded, func(e *book.Editor) (err error) { n, err = e.Create(parent, book.Last, fields); return err })
	return n.ID
}

func (d *reviewDesk) modelWrites(id book.ID, body string) {
	d.Helper()
	d.do(true, func(e *book.Editor) error { _, err := e.Update(id, book.Patch{Body: &body}); return err })
}

func TestADraftAndItsRevisionAreAcceptedOneAtATime(t *testing.T) {
	d := newReviewDesk(t)
	id := d.create(true, d.rules, book.NewNode{Title: "New"})
	d.modelWrites(id, "text")
	accept := func(e *book.Editor) error { return e.Accept(id, false) }
	for _, want := range []book.Status{book.Draft, book.Active} {
		if err := d.try(true, accept); !errors.Is(err, fault.Forbidden) {
			t.Fatalf("a model's approval gave %v", err)
		}
		d.do(false, accept)
		if n := d.book.Node(id); n.Status != want || n.Body != "text" || n.Proposal != nil {
			t.Fatalf("got %+v, want status %s", n, want)
		}
	}
	if err := d.try(false, accept); !errors.Is(err, fault.NotFound) {
		t.Errorf("with nothing to review: %v", err)
	}
}

func TestDecliningADraftArchivesItButNoActiveNode(t *testing.T) {
	d := newReviewDesk(t)
	parent := d.create(true, d.rules, book.NewNode{Title: "Parent"})
	child := d.create(true, parent, book.NewNode{Title: "Child"})
	withDrafts := d.book
	d.do(false, func(e *book.Editor) error { return errors.Join(e.Decline(parent), e.Decline(child)) })
	if d.book.Node(child).Status != book.Archived || len(d.book.ProtectedDrafts()) != 0 {
		t.Error("the drafts still await review")
	}

	d.book = withDrafts
	d.do(false, func(e *book.Editor) error { return e.Accept(child, false) })
	if err := d.try(false, func(e *book.Editor) error { return e.Decline(parent) }); !errors.Is(err, fault.Conflict) {
		t.Errorf("declining above an active node gave %v", err)
	}
}

func TestEditingAProtectedNodeBackWithdrawsTheRevision(t *testing.T) {
	d := newReviewDesk(t)
	d.modelWrites(d.rules, "new")
	d.modelWrites(d.rules, "old")
	if p := d.book.Node(d.rules).Proposal; p != nil {
		t.Errorf("still pending: %q", *p.Body)
	}
}
