package memory_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// meddledStore lets a test stand between a service and its next commit.
type meddledStore struct {
	service.Store
	meddle func(commit func() error) error
	loads  int
}

func (s *meddledStore) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	commit := func() error { return s.Store.Commit(ctx, base, head, c) }
	if meddle := s.meddle; meddle != nil {
		s.meddle = nil
		return meddle(commit)
	}
	return commit()
}

func (s *meddledStore) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	delta, err := s.Store.CatchUp(ctx, slug, have)
	if delta.Whole {
		s.loads++
	}
	return delta, err
}

// rivals are two services on one store, with the book "b" holding A and B at version 3.
type rivals struct {
	t        *testing.T
	store    *meddledStore
	us, them *service.Service
}

func newRivals(t *testing.T) rivals {
	shared := memory.New()
	r := rivals{t: t, store: &meddledStore{Store: shared}, them: service.New(shared, service.Options{})}
	r.us = service.New(r.store, service.Options{})
	r.shelve("b")
	r.must(r.write(r.us, 0, adding("A", book.Last)))
	r.must(r.write(r.us, 0, adding("B", book.Last)))
	return r
}

func (r rivals) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rivals) shelve(slug string) {
	b, err := book.New(slug, "Title", 4)
	r.must(errors.Join(err, r.them.Create(r.t.Context(), service.Write{}, b)))
}

func (r rivals) write(s *service.Service, ifVersion int64, edit func(*service.Tx) error) error {
	_, err := s.Write(r.t.Context(), service.Write{Slug: "b", IfVersion: ifVersion}, edit)
	return err
}

// want checks the titles and bodies of the book as both services see it.
func (r rivals) want(contents string) {
	r.t.Helper()
	for _, s := range []*service.Service{r.us, r.them} {
		b, err := s.Open(r.t.Context(), "b")
		r.must(err)
		var got []string
		for v := range b.All() {
			got = append(got, v.Title+v.Body)
		}
		if strings.Join(got, " ") != contents {
			r.t.Errorf("the book holds %q, want %q", got, contents)
		}
	}
}

func adding(title string, position int) func(*service.Tx) error {
	return func(tx *service.Tx) error {
		_, err := tx.Create(book.Root, position, book.NewNode{Title: title})
		return err
	}
}

func appending(ref, text string) func(*service.Tx) error {
	return func(tx *service.Tx) error {
		n, err := tx.Target(ref)
		if err == nil {
			_, err = tx.Update(n.ID, book.Patch{Append: text})
		}
		return err
	}
}

func TestAWriteThatLosesARaceKeepsItsTarget(t *testing.T) {
	r := newRivals(t)
	r.store.meddle = func(commit func() error) error {
		return errors.Join(r.write(r.them, 0, adding("Z", 0)), r.write(r.them, 0, appending("A", "+theirs")), commit())
	}
	r.must(r.write(r.us, 0, appending("1", "+ours")))
	r.want("Z A+theirs+ours B")
}

func TestARetriedWriteStillHonoursIfVersion(t *testing.T) {
	r := newRivals(t)
	r.store.meddle = func(commit func() error) error {
		return errors.Join(r.write(r.them, 0, appending("A", "+theirs")), commit())
	}
	if err := r.write(r.us, 3, appending("A", "+ours")); !errors.Is(err, fault.Conflict) {
		t.Errorf("got %v", err)
	}
	r.want("A+theirs B")
}

func TestACommitInDoubtLandsExactlyOnce(t *testing.T) {
	lost := fault.Unavailable.Errorf("%w", service.ErrInDoubt)
	for name, c := range map[string]struct {
		landed, overtaken bool
		want              string
	}{
		"landed":             {true, false, "A+ours B"},
		"lost":               {false, false, "A+ours B"},
		"landed, then rival": {true, true, "A+ours+theirs B"},
		"lost, then rival":   {false, true, "A+theirs+ours B"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRivals(t)
			var straggler func() error
			r.store.meddle = func(commit func() error) error {
				if straggler = commit; c.landed {
					r.must(commit())
				}
				if c.overtaken {
					r.must(r.write(r.them, 0, appending("A", "+theirs")))
				}
				return lost
			}
			r.must(r.write(r.us, 0, appending("A", "+ours")))
			if err := straggler(); !errors.Is(err, service.ErrStale) {
				t.Errorf("a late copy of the commit gave %v", err)
			}
			r.want(c.want)
		})
	}
}

func TestAFailedCommitLeavesNoTraceInTheCache(t *testing.T) {
	r := newRivals(t)
	r.store.meddle = func(func() error) error { return fault.Unavailable.Errorf("the disk is full") }
	if err := r.write(r.us, 0, adding("C", 0)); !errors.Is(err, fault.Unavailable) {
		t.Errorf("got %v", err)
	}
	r.want("A B")
}

func TestARecreatedBookIsNotTakenForTheCachedOne(t *testing.T) {
	r := newRivals(t)
	_, err := r.them.Delete(t.Context(), service.Write{Slug: "b"}, true)
	r.must(err)
	r.shelve("b")
	r.must(errors.Join(r.write(r.them, 0, adding("X", 0)), r.write(r.them, 0, adding("Y", 0))))
	r.want("Y X")
}

func TestTheCacheKeepsToItsBound(t *testing.T) {
	r := newRivals(t)
	r.shelve("other")
	for bound, want := range map[int]int{0: 2, 1: 3} {
		s := service.New(r.store, service.Options{CacheBytes: bound})
		r.store.loads = 0
		for _, slug := range []string{"b", "b", "other", "b"} {
			_, err := s.Open(t.Context(), slug)
			r.must(err)
		}
		if r.store.loads != want {
			t.Errorf("bound %d: %d loads, want %d", bound, r.store.loads, want)
		}
	}
}
