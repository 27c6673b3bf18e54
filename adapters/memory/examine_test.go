package memory_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// tamperedStore changes what an export reads.
type tamperedStore struct {
	service.Store
	tamper func(*service.Archive)
}

func (s tamperedStore) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	return s.Store.Export(ctx, slug, func(a service.Archive) error {
		s.tamper(&a)
		return fn(a)
	})
}

func TestExamineFindsEachKindOfDamage(t *testing.T) {
	c := newChronicle(t)
	c.addFirst(2)
	c.snapshot("")
	c.write(func(tx *service.Tx) error { _, err := tx.Remove(c.book.AtNumber("2").ID); return err })
	shelved := service.InfoOf(c.book)
	sound, err := c.service.Examine(t.Context(), shelved)
	if got := sound.String(); err != nil || len(sound.Damage) > 0 || got != "1 nodes, 3 history entries, 1 snapshots" {
		t.Fatalf("a sound book gave %s, %v, %v", got, sound.Damage, err)
	}

	changeNode := func(change func(*book.Node)) func(*service.Archive) {
		return func(a *service.Archive) {
			n := *a.Book.AtNumber("1")
			change(&n)
			a.Book, _ = book.Build(a.Book.Head(), []*book.Node{&n})
		}
	}
	dropCommit := func(number int64) func(*service.Archive) {
		return func(a *service.Archive) {
			var kept []service.Commit
			for commit := range a.Commits {
				if commit.Version.Number != number {
					kept = append(kept, commit)
				}
			}
			a.Commits = service.Each(kept)
		}
	}
	for want, tamper := range map[string]func(*service.Archive){
		"the shelf records 1 nodes, 1 active": changeNode(func(n *book.Node) { n.Status = book.Draft }),
		"unknown node type":                   changeNode(func(n *book.Node) { n.Type = "x" }),
		"is not as its history left it":       changeNode(func(n *book.Node) { n.Body = "other" }),
		"lacks version 2":                     dropCommit(2),
		"its history ends in another commit":  dropCommit(3),
		"cannot be read": func(a *service.Archive) {
			a.Snapshots = service.Each([]service.Snapshot{{Chunks: [][]byte{[]byte(`{"format":1,"nodes":2}`)}}})
		},
	} {
		checkup, err := service.New(tamperedStore{c.store, tamper}, service.Options{}).Examine(t.Context(), shelved)
		if err != nil || !strings.Contains(fmt.Sprint(checkup.Damage), want) {
			t.Errorf("got %v, %v; want %q", checkup.Damage, err, want)
		}
	}
}

func TestExamineTakesOtherWritersForNoDamage(t *testing.T) {
	c := newChronicle(t)
	shelved := service.InfoOf(c.book)
	c.addFirst(1)
	if checkup, err := c.service.Examine(t.Context(), shelved); err != nil || len(checkup.Damage) > 0 {
		t.Errorf("after a write: %v, %v", checkup.Damage, err)
	}
	shelved.Slug = "deleted"
	if _, err := c.service.Examine(t.Context(), shelved); !errors.Is(err, fault.NotFound) {
		t.Errorf("after a delete: %v", err)
	}
}
