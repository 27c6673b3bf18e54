package property

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// asFilesHoldIt gives all of a book but its versions and the times of its edits, which are the mirror's.
func asFilesHoldIt(b *book.Book) string {
	lines := []string{encoded(b.Head().Settings)}
	for v := range b.All() {
		n := *v.Node
		n.Version, n.UpdatedAt = 0, 0
		lines = append(lines, encoded(n))
	}
	return strings.Join(lines, "\n")
}

func TestRandomEditsOnAFolder(t *testing.T) {
	// Each write syncs several files, so this runs a fifth as many sequences as the others.
	checks := flag.Lookup("rapid.checks").Value
	usual := checks.String()
	defer func() { _ = checks.Set(usual) }()
	_ = checks.Set(strconv.Itoa(max(1, must(strconv.Atoi(usual))/5)))

	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		project := must(os.MkdirTemp(parent, ""))
		open := func() (*folders.Store, *book.Book) {
			store := must(folders.Open(markdown.BookFolderOptions{Slug: slug, Path: filepath.Join(project, "notes"), Name: "./notes", Data: filepath.Join(project, "data")}))
			t.Cleanup(func() { _ = store.Close() })
			return store, must(service.New(store, service.Options{}).Open(t.Context(), slug))
		}
		store, empty := open()
		m := newMachine(t, empty, memory.New(), store)
		m.plant(t)
		t.Repeat(m.actions())
		m.checkFollowers(t)
		m.checkHistories(t)

		if err := os.Rename(store.Mirror(), store.Mirror()+".away"); err != nil {
			t.Fatal(err)
		}
		other, reopened := open()
		expect(t, "the book without its mirror", asFilesHoldIt(reopened), asFilesHoldIt(m.book()))
		if err := errors.Join(other.Close(), os.RemoveAll(store.Mirror()), os.Rename(store.Mirror()+".away", store.Mirror())); err != nil {
			t.Fatal(err)
		}
		m.checkUndoingAll(t)
	})
}
