package postgres

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func TestAVacuumIsDueEveryFewMiBWhateverOtherWritesComeBetween(t *testing.T) {
	edit := func(version int64, bytes int) service.Commit {
		return service.Commit{Version: book.Version{Number: version}, Changes: []book.Change{{Before: &book.Node{Body: strings.Repeat("x", bytes)}}}}
	}
	large := edit(0, 200_000)
	for _, stride := range []int64{1, 2, 3, 4, 10} {
		due, last := 0, int64(0)
		for i := range int64(2000) {
			large.Version.Number = i * stride
			if dueForVacuum(large) {
				due, last = due+1, i
			}
			if i-last > 60 || dueForVacuum(edit(i, 4000)) {
				t.Fatalf("stride %d: edit %d, the last vacuum at %d", stride, i, last)
			}
		}
		if due > 110 {
			t.Errorf("stride %d: %d vacuums", stride, due)
		}
	}
}

func TestAppendsToALargeNodeHaveItsEarlierCopiesVacuumed(t *testing.T) {
	var body strings.Builder
	for body.Len() < 900_000 {
		body.WriteString(rand.Text())
	}
	url := newDatabase(t)
	s := open(t, url)
	notes := serve(t, s)
	var id book.ID
	get(notes.Write(t.Context(), service.Write{Slug: slug}, func(tx *service.Tx) error {
		id = get(tx.Create(book.Root, book.Last, book.NewNode{Title: "Log", Body: body.String()}))(t).ID
		return nil
	}))(t)
	for range 20 {
		get(notes.Write(t.Context(), service.Write{Slug: slug}, func(tx *service.Tx) error {
			_, err := tx.Update(id, book.Patch{Append: "more"})
			return err
		}))(t)
		s.awaitVacuum()
	}
	vacuums := get(read(s, func(db bun.IDB) (int, error) {
		return selectValue[int](t.Context(), db, "SELECT pg_stat_get_vacuum_count('outline_nodes'::regclass)")
	}))(t)
	if vacuums < 3 {
		t.Errorf("18 MB of replaced bodies led to %d vacuums", vacuums)
	}
}
