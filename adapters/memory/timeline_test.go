package memory_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// chronicle is a book whose history a test writes under a clock of its own.
type chronicle struct {
	*testing.T
	store   *memory.Store
	service *service.Service
	book    *book.Book
	now     time.Time
}

func newChronicle(t *testing.T) *chronicle {
	c := &chronicle{T: t, store: memory.New(), now: time.UnixMilli(1772355600000)}
	c.service = service.New(c.store, service.Options{Clock: func() time.Time { return c.now }})
	c.book, _ = book.New("b", "B", 4)
	c.check(c.service.Create(t.Context(), service.Write{}, c.book))
	return c
}

func (c *chronicle) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *chronicle) write(edit func(*service.Tx) error) {
	c.Helper()
	written, err := c.service.Write(c.Context(), service.Write{Slug: "b"}, edit)
	c.check(err)
	c.book = written.After
}

func (c *chronicle) addFirst(count int) {
	c.Helper()
	c.write(func(tx *service.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			_, err = tx.Create(book.Root, 0, book.NewNode{Title: "Note"})
		}
		return err
	})
}

func (c *chronicle) snapshot(label string) {
	c.Helper()
	snapshot, err := service.SnapshotOf(c.book, c.service.Now(), label)
	c.check(err)
	_, err = c.store.SaveSnapshot(c.Context(), "b", snapshot)
	c.check(err)
}

func (c *chronicle) events(q service.HistoryQuery) []service.Event {
	c.Helper()
	events, _, err := c.service.Timeline(c.Context(), c.book, q)
	c.check(err)
	return events
}

func TestTimelineGivesTheBooksAroundARecentMove(t *testing.T) {
	c := newChronicle(t)
	c.addFirst(3)
	id := c.book.AtNumber("3").ID
	c.write(func(tx *service.Tx) error { _, err := tx.Move(id, book.Root, 0); return err })
	c.addFirst(5)
	move := c.events(service.HistoryQuery{Node: id})[1]
	if from, to := move.Earlier.Number(id), move.Later.Number(id); from != "3" || to != "1" {
		t.Errorf("moved from %s to %s", from, to)
	}
	c.addFirst(1000)
	if move := c.events(service.HistoryQuery{Node: id})[1]; move.Earlier != nil || move.Action != book.ActionMove {
		t.Errorf("a move far back gave %+v", move)
	}
}

func TestTimelinePutsLabelsOnTheLastEntryThatASnapshotHolds(t *testing.T) {
	for _, pause := range []time.Duration{0, time.Hour} {
		c := newChronicle(t)
		for _, labels := range [][]string{{"one"}, {""}, {"three", "also"}, nil, {"five"}} {
			c.addFirst(1)
			for _, label := range labels {
				c.now = c.now.Add(pause)
				c.snapshot(label)
			}
			c.now = c.now.Add(pause)
		}
		want := []string{"[five]", "[]", "[three also]", "[]", "[one]"}
		for _, limit := range []int{1, 2, 5} {
			var got []string
			for offset := 0; offset < len(want); offset += limit {
				for _, e := range c.events(service.HistoryQuery{NewestFirst: true, Offset: offset, Limit: limit}) {
					got = append(got, fmt.Sprint(e.Snapshots))
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("pause %v, pages of %d: got %v", pause, limit, got)
			}
		}
	}
}
