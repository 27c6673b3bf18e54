package service

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Undone is a commit that was reverted.
type Undone struct {
	Commit
	// LostLinks are those that did not come back, since their targets were removed later.
	LostLinks []LostLink
}

// LostLink is a link with the node that held it.
type LostLink struct {
	From book.ID
	book.Link
}

// Undo reverts the commit that made a version.
func (tx *Tx) Undo(number int64) (Undone, error) {
	b := tx.Base()
	if number == 1 {
		return Undone{}, fault.Invalid.Errorf("version 1 is the beginning of book '%s' and cannot be undone. book_delete removes a book.", b.Slug())
	}
	if number < 1 || number > b.Version().Number {
		return Undone{}, fault.NotFound.Errorf("book '%s' has no version %d: it is at version %d. book_history lists the versions.", b.Slug(), number, b.Version().Number)
	}
	commit, err := tx.log.CommitAt(tx.ctx, b.Slug(), number)
	if err != nil {
		return Undone{}, err
	}
	if commit.Changes, err = tx.changes(HistoryQuery{FromVersion: number, ToVersion: number}); err != nil {
		return Undone{}, err
	}
	for _, c := range commit.Changes {
		if n := b.Node(c.Node); n != nil {
			if _, err := tx.unchanged(n, nil); err != nil {
				return Undone{}, err
			}
		}
	}
	if err := tx.Revert(commit.Changes); err != nil {
		return Undone{}, fmt.Errorf("cannot undo version %d: %w", number, err)
	}
	lost, err := tx.dropRevivedDeadLinks(commit)
	return Undone{commit, lost}, err
}

// dropRevivedDeadLinks drops the links that an undo brought back although their
// targets were removed since. Links that dangled before the commit come back as they were.
func (tx *Tx) dropRevivedDeadLinks(undone Commit) (lost []LostLink, err error) {
	for _, c := range undone.Changes {
		n := tx.Book().Node(c.Node)
		if n == nil {
			continue
		}
		for _, link := range n.Links {
			if tx.Book().Node(link.Target) != nil {
				continue
			}
			later, err := tx.changes(HistoryQuery{Node: link.Target, FromVersion: undone.Version.Number + 1, Limit: 1})
			if err == nil && len(later) > 0 {
				lost = append(lost, LostLink{n.ID, link})
				_, err = tx.Unlink(n.ID, link.Target, "")
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return lost, nil
}
