package memory_test

import (
	"context"
	"errors"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var purgeLeak = service.PurgeRequest{Text: "hunter2", Slugs: []string{"leaky"}}

func noError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// leakyStore has a book with one note, and a snapshot of it.
func leakyStore(t *testing.T) (*memory.Store, book.Time) {
	t.Helper()
	store := memory.New()
	books := service.New(store, service.Options{})
	b, err := book.New("leaky", "Leaky", book.DefaultDepth)
	noError(t, err, books.Create(t.Context(), service.Write{}, b))
	written, err := books.Write(t.Context(), service.Write{Slug: "leaky"}, func(tx *service.Tx) error {
		_, err := tx.Create(book.Root, book.Last, book.NewNode{Title: "Login", Body: "Use hunter2."})
		return err
	})
	noError(t, err)
	info, err := books.CreateSnapshot(t.Context(), written.After, "")
	noError(t, err)
	return store, info.At
}

func purgeFrom(t *testing.T, store service.Store) {
	t.Helper()
	results, err := service.New(store, service.Options{}).Purge(t.Context(), purgeLeak)
	noError(t, err)
	noError(t, results[0].Err)
}

func TestOnlyAPersonCanPurge(t *testing.T) {
	store, _ := leakyStore(t)
	books, dryRun := service.New(store, service.Options{}), purgeLeak
	dryRun.DryRun = true
	for _, request := range []service.PurgeRequest{purgeLeak, dryRun} {
		if _, err := books.Purge(service.WithCaller(t.Context(), service.Caller{Name: "a model"}), request); !errors.Is(err, fault.Forbidden) {
			t.Errorf("a model got %v", err)
		}
	}
	results, err := books.Purge(service.WithCaller(t.Context(), service.Caller{Name: "kim", Person: true}), purgeLeak)
	if err != nil || results[0].Err != nil || results[0].Places != (service.Places{Nodes: 1, Entries: 1, Snapshots: 1}) {
		t.Errorf("a person got %+v, %v", results, err)
	}
}

func TestAStoreThatCannotRewriteSaysSo(t *testing.T) {
	store, _ := leakyStore(t)
	results, err := service.New(struct{ service.Store }{store}, service.Options{}).Purge(t.Context(), purgeLeak)
	if err != nil || !errors.Is(results[0].Err, fault.Invalid) {
		t.Errorf("got %+v, %v", results, err)
	}
}

// overtaken is a store in which a purge comes just after a snapshot is read, or just before vectors are saved.
type overtaken struct {
	*memory.Store
	t *testing.T
}

func (o overtaken) LoadSnapshot(ctx context.Context, slug string, at book.Time) (service.Snapshot, error) {
	defer purgeFrom(o.t, o.Store)
	return o.Store.LoadSnapshot(ctx, slug, at)
}

func (o overtaken) SaveVectors(ctx context.Context, slug, model string, vectors map[meaning.Key]meaning.Vector) error {
	purgeFrom(o.t, o.Store)
	return o.Store.SaveVectors(ctx, slug, model, vectors)
}

func TestARestoreThatAPurgeOvertakesBringsNothingBack(t *testing.T) {
	store, at := leakyStore(t)
	_, err := service.New(overtaken{store, t}, service.Options{}).RestoreSnapshot(t.Context(), service.Write{Slug: "leaky"}, at)
	if !errors.Is(err, fault.Conflict) {
		t.Errorf("got %v", err)
	}
}

type constantModel struct{}

func (constantModel) Embed(_ context.Context, texts []string) (meaning.Embedded, error) {
	answer := meaning.Embedded{Model: "constant"}
	for range texts {
		answer.Vectors = append(answer.Vectors, []float32{1, 0})
	}
	return answer, nil
}

func TestVectorsThatAPurgeOvertakesAreRemoved(t *testing.T) {
	store, _ := leakyStore(t)
	books := service.New(overtaken{store, t}, service.Options{Embeddings: service.Embeddings{Model: constantModel{}}})
	noError(t, books.Embed(t.Context(), "leaky", func(meaning.Progress) {}))
	vectors, err := store.LoadVectors(t.Context(), "leaky", "constant", []meaning.Key{meaning.Passage{Text: "Login\nUse hunter2."}.Key()})
	if err != nil || len(vectors) > 0 {
		t.Errorf("got %v, %v", vectors, err)
	}
}
