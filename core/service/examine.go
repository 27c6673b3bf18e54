package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// Checkup is what Examine read of a book, and what it found wrong.
type Checkup struct {
	Usage
	// Damage is empty for a sound book.
	Damage []error
}

// Examine reads a whole book from the store, past the cache, and checks that its
// nodes form a tree and agree with its shelf row, that its history is complete
// and leads to those nodes, and that every snapshot can be read. It fails only if
// the book is gone or ctx ends.
func (s *Service) Examine(ctx context.Context, shelved BookInfo) (Checkup, error) {
	if err := s.checkRead(ctx, shelved.Slug); err != nil {
		return Checkup{}, err
	}
	var c Checkup
	c.note(s.store.Export(ctx, shelved.Slug, func(a Archive) error {
		c.Version, c.Nodes = a.Book.Version(), a.Book.Len()
		// A row from before another process's write says nothing about this version.
		if actual := InfoOf(a.Book); shelved.Version == c.Version && shelved != actual {
			c.note(fmt.Errorf("the shelf records %s, but the book has %s", shelved.counts(), actual.counts()))
		}
		c.note(examineNodes(a.Book))
		c.note(c.examineHistory(a))
		for snapshot, err := range a.Snapshots {
			if err != nil {
				return err
			}
			c.Snapshots++
			_, err = snapshot.Book(shelved.Slug)
			c.note(err)
		}
		return nil
	}))
	if len(c.Damage) > 0 && ctx.Err() == nil && errors.Is(c.Damage[0], fault.NotFound) {
		return Checkup{}, c.Damage[0]
	}
	return c, ctx.Err()
}

func (c *Checkup) note(damage error) {
	if damage != nil {
		c.Damage = append(c.Damage, damage)
	}
}

func (b BookInfo) counts() string {
	return fmt.Sprintf("%d nodes, %d active, last updated %s", b.Nodes, b.Active, b.UpdatedAt)
}

func examineNodes(b *book.Book) error {
	for n := range b.Nodes() {
		if err := n.CheckStorable(); err != nil {
			return fmt.Errorf("node %s (id: %s): %w", book.Quote(n.Title), n.ID, err)
		}
	}
	return nil
}

func (c *Checkup) examineHistory(a Archive) error {
	var last book.Version
	// differs holds the nodes whose latest entry so far is not how they are.
	differs := map[book.ID]bool{}
	for commit, err := range a.Commits {
		if err != nil {
			return err
		}
		if commit.Version.Number != last.Number+1 {
			return fmt.Errorf("its history lacks version %d", last.Number+1)
		}
		last = commit.Version
		c.Entries += len(commit.Changes)
		if last.Number == 1 {
			continue // moved in, and for display only
		}
		for _, change := range commit.Changes {
			n := a.Book.Node(change.Node)
			if (n == nil) != (change.After == nil) || n != nil && book.Differing(n, change.After) != 0 {
				differs[change.Node] = true
			} else {
				delete(differs, change.Node)
			}
		}
	}
	if last != c.Version {
		return fmt.Errorf("it is at version %d, but its history ends in another commit, of version %d", c.Version.Number, last.Number)
	}
	for id := range differs {
		return fmt.Errorf("id %s is not as its history left it (%s in all)", id, report.Count(len(differs), "such node"))
	}
	return nil
}
