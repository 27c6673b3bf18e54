package storetest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// RunVectors is Run for a store that also implements service.Vectors.
func RunVectors(t *testing.T, open func(t *testing.T) service.Store) {
	t.Helper()
	for name, run := range map[string]func(vectorFixture){
		"KeptByBookAndModel":    vectorsAreKeptByBookAndModel,
		"Pruned":                vectorsArePruned,
		"GoWithTheirBook":       vectorsGoWithTheirBook,
		"SavedByRacingServices": racingSavesAllLand,
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t)
			port, found := service.Ability[service.Vectors](t.Context(), store, "")
			if !found {
				t.Fatal("the store keeps no vectors")
			}
			run(vectorFixture{fixture{t, store}, port})
		})
	}
}

type vectorFixture struct {
	fixture
	service.Vectors
}

type vectorSet = map[meaning.Key]meaning.Vector

func keyOf(i int) meaning.Key { return meaning.Passage{Text: fmt.Sprint(i)}.Key() }

// someVectors holds every byte, and an empty vector.
func someVectors(count int, mark byte) vectorSet {
	vectors := vectorSet{keyOf(0): {}}
	for i := 1; i < count; i++ {
		vectors[keyOf(i)] = meaning.Vector{0, '\\', '\'', byte(i), mark}
	}
	return vectors
}

func (f vectorFixture) has(slug, model string, keys []meaning.Key, want vectorSet) {
	f.Helper()
	got, err := f.LoadVectors(f.Context(), slug, model, keys)
	f.ok(err)
	if !maps.EqualFunc(got, want, func(a, b meaning.Vector) bool { return bytes.Equal(a, b) }) {
		f.Errorf("%s has %d vectors of %s, which are not the %d wanted", slug, len(got), model, len(want))
	}
}

func vectorsAreKeptByBookAndModel(f vectorFixture) {
	const odd = `it's "v2"?`
	notes, other := f.lived("notes"), f.lived("other")
	many := someVectors(600, 1)
	f.ok(f.SaveVectors(f.Context(), "notes", "small", many))
	f.ok(f.SaveVectors(f.Context(), "notes", "small", someVectors(3, 9)))
	f.ok(f.SaveVectors(f.Context(), "notes", "small", nil))
	f.ok(f.SaveVectors(f.Context(), "notes", odd, someVectors(3, 2)))
	f.has("notes", "small", nil, many)
	f.has("notes", "small", []meaning.Key{keyOf(0), keyOf(7), keyOf(-1)}, vectorSet{keyOf(0): {}, keyOf(7): many[keyOf(7)]})
	f.has("notes", "small", []meaning.Key{}, nil)
	f.has("notes", odd, nil, someVectors(3, 2))
	f.has("other", "small", nil, nil)
	f.holds(notes, other)
}

func vectorsArePruned(f vectorFixture) {
	f.lived("notes")
	f.lived("other")
	f.ok(f.SaveVectors(f.Context(), "notes", "small", someVectors(600, 1)))
	f.ok(f.SaveVectors(f.Context(), "notes", "large", someVectors(5, 2)))
	f.ok(f.SaveVectors(f.Context(), "other", "small", someVectors(5, 3)))
	f.ok(f.PruneVectors(f.Context(), "notes", map[meaning.Key]bool{keyOf(0): true, keyOf(1): true}))
	f.has("notes", "small", nil, someVectors(2, 1))
	f.has("notes", "large", nil, someVectors(2, 2))
	f.ok(f.PruneVectors(f.Context(), "notes", nil))
	f.has("notes", "small", nil, nil)
	f.has("other", "small", nil, someVectors(5, 3))
}

func vectorsGoWithTheirBook(f vectorFixture) {
	m := f.lived("notes")
	f.ok(f.SaveVectors(f.Context(), "notes", "small", someVectors(5, 1)))
	f.ok(f.store.Delete(f.Context(), "notes", m.usage()))
	f.fails("LoadVectors", errorOf(f.LoadVectors(f.Context(), "notes", "small", nil)), fault.NotFound)
	f.fails("SaveVectors", f.SaveVectors(f.Context(), "notes", "small", someVectors(1, 1)), fault.NotFound)
	f.fails("PruneVectors", f.PruneVectors(f.Context(), "notes", nil), fault.NotFound)
	f.lived("notes")
	f.has("notes", "small", nil, nil)
}

func racingSavesAllLand(f vectorFixture) {
	f.lived("notes")
	vectors := someVectors(50, 1)
	for _, err := range race(func(int) error { return f.SaveVectors(f.Context(), "notes", "small", vectors) }) {
		f.ok(err)
	}
	f.has("notes", "small", slices.Collect(maps.Keys(vectors)), vectors)
}
