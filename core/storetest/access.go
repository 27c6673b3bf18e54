package storetest

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// RunAccess checks an empty store's access list.
func RunAccess(t *testing.T, store access.Store) {
	t.Helper()
	const awkward = `groups=it's "ops", \ ? $1 {é}`
	ada := access.Entry{Name: "ada", Role: access.Review, Key: "sha256:00", CreatedAt: epoch}
	ops := access.Entry{Name: "ops", Role: access.Write, Key: awkward, Books: []string{"a", "b-2"}, CreatedAt: epoch, ExpiresAt: epoch + 1, RevokedAt: epoch + 2}
	twin := access.Entry{Name: "ops-read", Role: access.Read, Key: awkward, Books: []string{"c"}, CreatedAt: epoch}
	s := accessFixture{t, store}

	s.holds()
	s.put(ada, ops, twin)
	s.holds(ada, ops, twin)
	s.finds(nil)
	s.finds([]string{"sha256:0", "SHA256:00", "%"})
	s.finds([]string{ada.Key}, ada)
	s.finds([]string{"unknown", awkward, awkward}, ops, twin)

	renewed := access.Entry{Name: "ops", Role: access.Read, Key: "sha256:01", CreatedAt: epoch + 3}
	if err := store.PutAccess(t.Context(), renewed, false); !errors.Is(err, fault.Conflict) {
		t.Errorf("a name that is taken gave %v, want a conflict", err)
	}
	s.holds(ada, ops, twin)
	s.must(store.PutAccess(t.Context(), renewed, true))
	s.holds(ada, renewed, twin)
	s.finds([]string{awkward}, twin)

	for _, name := range []string{"ada", "ada", "ops", "ops-read"} {
		s.must(store.DeleteAccess(t.Context(), name))
	}
	s.holds()

	var racers sync.WaitGroup
	var winners atomic.Int32
	for range 4 {
		racers.Go(func() {
			if store.PutAccess(t.Context(), ada, false) == nil {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	if winners.Load() != 1 {
		t.Errorf("%d racers added one name, want 1", winners.Load())
	}
}

type accessFixture struct {
	*testing.T
	store access.Store
}

func (s accessFixture) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s accessFixture) put(entries ...access.Entry) {
	s.Helper()
	for _, e := range entries {
		s.must(s.store.PutAccess(s.Context(), e, false))
	}
}

func (s accessFixture) holds(want ...access.Entry) {
	s.Helper()
	got, err := s.store.AccessEntries(s.Context())
	s.must(err)
	s.same(got, want)
	has, err := s.store.HasAccessEntries(s.Context())
	if err != nil || has != (len(want) > 0) {
		s.Errorf("HasAccessEntries gave %t, %v with %d entries", has, err, len(want))
	}
}

func (s accessFixture) finds(keys []string, want ...access.Entry) {
	s.Helper()
	got, err := s.store.FindAccess(s.Context(), keys)
	s.must(err)
	s.same(got, want)
}

func (s accessFixture) same(got, want []access.Entry) {
	s.Helper()
	slices.SortFunc(got, func(a, b access.Entry) int { return strings.Compare(a.Name, b.Name) })
	if !slices.EqualFunc(got, want, func(a, b access.Entry) bool { return reflect.DeepEqual(a, b) }) {
		s.Errorf("got the entries %+v, want %+v", got, want)
	}
}
