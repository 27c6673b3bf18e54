package storetest

import (
	"errors"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Damage changes a store's data from outside, as another program could.
type Damage struct {
	// DropNode removes a node's row and nothing else.
	DropNode func(id book.ID)
	// MigrateAhead records a migration that the store does not know.
	MigrateAhead func()
}

// RunDamage is the part of the suite for stores whose data others can reach.
func RunDamage(t *testing.T, open func(t *testing.T) (service.Store, Damage)) {
	t.Helper()
	t.Run("BookThatLacksANodeIsRefused", func(t *testing.T) {
		store, damage := open(t)
		damage.DropNode(addNote(t, store, true).Node)
		_, err := store.CatchUp(t.Context(), damagedSlug, book.Version{})
		wantUnavailable(t, "CatchUp", err)
		wantUnavailable(t, "Export", store.Export(t.Context(), damagedSlug, func(service.Archive) error { return nil }))
	})
	t.Run("NewerSchemaTakesNoWrite", func(t *testing.T) {
		store, damage := open(t)
		addNote(t, store, true)
		damage.MigrateAhead()
		addNote(t, store, false)
		_, err := store.SaveSnapshot(t.Context(), damagedSlug, service.Snapshot{})
		wantUnavailable(t, "SaveSnapshot", err)
		_, err = service.New(store, service.Options{}).Delete(t.Context(), service.Write{Slug: damagedSlug}, true)
		wantUnavailable(t, "Delete", err)
	})
}

const damagedSlug = "notes"

// addNote creates a book with a note or, unless that is to work, checks that a further note is refused.
func addNote(t *testing.T, store service.Store, works bool) book.Change {
	t.Helper()
	books := service.New(store, service.Options{})
	b, newErr := book.New(damagedSlug, "Notes", book.DefaultDepth)
	createErr := books.Create(t.Context(), service.Write{}, b)
	written, err := books.Write(t.Context(), service.Write{Slug: damagedSlug}, func(tx *service.Tx) error {
		_, err := tx.Create(book.Root, book.Last, book.NewNode{Title: "Note"})
		return err
	})
	if !works {
		wantUnavailable(t, "Install", createErr)
		wantUnavailable(t, "Commit", err)
		return book.Change{}
	}
	if err := errors.Join(newErr, createErr, err); err != nil {
		t.Fatal(err)
	}
	return written.Changes[0]
}

func wantUnavailable(t *testing.T, call string, err error) {
	t.Helper()
	if !errors.Is(err, fault.Unavailable) || errors.Is(err, service.ErrInDoubt) {
		t.Errorf("%s gave %v, want a plain refusal", call, err)
	}
}
