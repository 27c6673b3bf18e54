package postgres

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// cutEverywhere runs a call again and again, cutting it at its first request,
// its second and so on to its last, in each way. The whole call before each cut
// one shows that the store has recovered.
func cutEverywhere(t *testing.T, p *proxy, call func(name string, cut bool)) {
	for _, how := range cuts {
		for request := 1; ; request++ {
			name := fmt.Sprintf("%s-%d", how, request)
			call(name+"-whole", false)
			p.plan(request, how)
			call(name, true)
			if !p.disarm() {
				t.Logf("cut %s each of %d requests", how, request-1)
				break
			}
		}
	}
}

func TestCutWriteIsStoredOnce(t *testing.T) {
	for _, test := range []struct {
		name   string
		notes  int
		losing bool // a race, so that it commits in an exclusive turn
	}{
		{"one statement", 1, false},
		{"after a lost race", 1, true},
		{"several statements", smallCommitChanges + 1, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			url := newDatabase(t)
			direct, proxy := open(t, url), newProxy(t, url)
			rival, writer := serve(t, direct), service.New(open(t, proxy.url), service.Options{})
			var want []string
			cutEverywhere(t, proxy, func(name string, _ bool) {
				mine, raced := titles(name, test.notes), false
				want = append(want, mine...)
				_, err := writer.Write(t.Context(), service.Write{Slug: slug}, func(tx *service.Tx) error {
					if test.losing && !raced {
						raced, want = true, append(want, "rival "+name)
						must(t, addNotes(t.Context(), rival, "rival "+name))
					}
					return createNotes(tx, mine...)
				})
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
			})
			wantNotes(t, direct, want...)
		})
	}
}

func TestCutCreateSucceedsOnce(t *testing.T) {
	url := newDatabase(t)
	direct, proxy := open(t, url), newProxy(t, url)
	creator := service.New(open(t, proxy.url), service.Options{})
	cutEverywhere(t, proxy, func(name string, _ bool) {
		b := get(book.New(name, "Title", book.DefaultDepth))(t)
		if err := creator.Create(t.Context(), service.Write{}, b); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if stored := get(direct.CommitAt(t.Context(), name, 1))(t); stored.Version != b.Version() {
			t.Fatalf("%s: stored %v, want %v", name, stored.Version, b.Version())
		}
	})
}

func TestCutSnapshotIsWholeOrAbsentAndInDoubt(t *testing.T) {
	url := newDatabase(t)
	direct, proxy := open(t, url), newProxy(t, url)
	serve(t, direct)
	store := open(t, proxy.url)
	saved := map[string]bool{}
	cutEverywhere(t, proxy, func(name string, cut bool) {
		_, err := store.SaveSnapshot(t.Context(), slug, service.Snapshot{SnapshotInfo: service.SnapshotInfo{At: 1, Label: name}, Chunks: [][]byte{{1}, {2}}})
		if err == nil {
			saved[name] = true
		} else if !cut || !errors.Is(err, service.ErrInDoubt) || fault.KindOf(err) != fault.Unavailable {
			t.Fatalf("%s: %v", name, err)
		}
	})
	seen := map[string]bool{}
	for _, info := range get(direct.Snapshots(t.Context(), slug))(t) {
		if chunks := get(direct.LoadSnapshot(t.Context(), slug, info.At))(t).Chunks; len(chunks) != 2 || seen[info.Label] {
			t.Errorf("%s is doubled, or has %d chunks", info.Label, len(chunks))
		}
		seen[info.Label] = true
		delete(saved, info.Label)
	}
	if len(saved) > 0 {
		t.Errorf("lost: %v", saved)
	}
}

func TestCutReadIsRepeated(t *testing.T) {
	url := newDatabase(t)
	must(t, addNotes(t.Context(), serve(t, open(t, url)), "a", "b"))
	proxy := newProxy(t, url)
	store := open(t, proxy.url)
	cutEverywhere(t, proxy, func(string, bool) { wantNotes(t, store, "a", "b") })
}

func TestRacingWritersUnderRandomCutsStoreEachWriteOnce(t *testing.T) {
	url := newDatabase(t)
	direct, proxy, random := open(t, url), newProxy(t, url), seeded()
	serve(t, direct)
	var writers [3]*service.Service
	for i := range writers {
		writers[i] = service.New(open(t, proxy.url), service.Options{})
	}
	var want []string
	for round := range rounds(t, 40) {
		proxy.plan(1+random.IntN(20), cuts[random.IntN(len(cuts))])
		var writing sync.WaitGroup
		var errs [len(writers)]error
		mine := titles(fmt.Sprint("round ", round), len(writers))
		for i, writer := range writers {
			writing.Go(func() { errs[i] = addNotes(t.Context(), writer, mine[i]) })
		}
		writing.Wait()
		proxy.disarm()
		must(t, errors.Join(errs[:]...))
		want = append(want, mine...)
	}
	wantNotes(t, direct, want...)
}
