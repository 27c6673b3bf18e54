package folders_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newFolder returns the book "notes", which has one document.
func newFolder(t *testing.T) folders.Listed {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "guide.md"), []byte("Read this.\n"), 0o600))
	return folders.Listed{BookFolderOptions: markdown.BookFolderOptions{Slug: "notes", Path: dir, Name: "./notes", Data: t.TempDir()}}
}

func route(t *testing.T, main service.Store, folder folders.Listed) *folders.Router {
	router := folders.NewRouter(main, func() []folders.Listed { return []folders.Listed{folder} })
	t.Cleanup(func() { check(t, router.Close()) })
	return router
}

func TestAFolderHidesAStoredBookUnlessItIsSpare(t *testing.T) {
	main, folder := memory.New(), newFolder(t)
	stored, err := book.New("notes", "Stored", 4)
	check(t, err)
	check(t, service.New(main, service.Options{}).Create(t.Context(), service.Write{}, stored))
	for spare, want := range map[bool]string{false: "notes", true: "Stored"} {
		folder.Spare = spare
		shelf, err := route(t, main, folder).Books(t.Context())
		if err != nil || len(shelf) != 1 || shelf[0].Title != want {
			t.Errorf("with Spare %t the shelf is %+v, %v", spare, shelf, err)
		}
	}
}

func TestAFoldersVectorsAreKeptInItsMirror(t *testing.T) {
	folder, key, vector := newFolder(t), meaning.Key{1}, meaning.Quantize([]float32{1, 2})
	vectorsOfNewProcess := func() service.Vectors {
		vectors, found := service.Ability[service.Vectors](t.Context(), route(t, memory.New(), folder), "notes")
		if !found {
			t.Fatal("a folder book keeps no vectors")
		}
		return vectors
	}
	check(t, vectorsOfNewProcess().SaveVectors(t.Context(), "notes", "model", map[meaning.Key]meaning.Vector{key: vector}))
	loaded, err := vectorsOfNewProcess().LoadVectors(t.Context(), "notes", "model", nil)
	if err != nil || !slices.Equal(loaded[key], vector) {
		t.Errorf("loaded %v, %v", loaded, err)
	}
}

func TestADamagedMirrorLeavesTheBookReadable(t *testing.T) {
	folder := newFolder(t)
	store, err := folders.Open(folder.BookFolderOptions)
	check(t, err)
	check(t, os.MkdirAll(store.Mirror(), 0o700))
	check(t, os.WriteFile(filepath.Join(store.Mirror(), "mirror.db"), []byte(strings.Repeat("damage", 1000)), 0o600))

	books := service.New(route(t, memory.New(), folder), service.Options{})
	if b, err := books.Open(t.Context(), "notes"); err != nil || b.Len() != 1 {
		t.Fatalf("the book does not open: %v", err)
	}
	if err := add(t, books, "New"); err == nil || !strings.Contains(err.Error(), "may be deleted") {
		t.Fatalf("a write gave %v", err)
	}
	check(t, os.RemoveAll(store.Mirror()))
	check(t, add(t, books, "New"))
}

func add(t *testing.T, books *service.Service, title string) error {
	_, err := books.Write(t.Context(), service.Write{Slug: "notes"}, func(tx *service.Tx) error {
		_, err := tx.Create(book.Root, book.Last, book.NewNode{Title: title})
		return err
	})
	return err
}

func TestCallersOfOneProcessShareAFolder(t *testing.T) {
	const callers, rounds = 4, 5
	books := service.New(route(t, memory.New(), newFolder(t)), service.Options{})
	var all sync.WaitGroup
	for caller := range callers {
		all.Go(func() {
			for round := range rounds {
				if err := add(t, books, fmt.Sprint("Note ", caller, " ", round)); err != nil {
					t.Error(err)
				}
				if shelf, err := books.Shelf(t.Context()); err != nil || len(shelf) != 1 || shelf[0].Nodes <= round+1 {
					t.Errorf("after %d writes the shelf is %+v, %v", round+1, shelf, err)
				}
			}
		})
	}
	all.Wait()
	b, err := books.Open(t.Context(), "notes")
	check(t, err)
	if b.Len() != 1+callers*rounds {
		t.Errorf("the book has %d nodes", b.Len())
	}
}
