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
		return Undone{}, fault.Invalid.Errorf("version 1 is the beginning of book '%s' and cannot be undone.", b.Slug())
	}
	if number < 1 || number > b.Version().Number {
		return Undone{}, fault.SeeHistory.After(fault.NotFound.Errorf("book '%s' has no version %d: it is at version %d.", b.Slug(), number, b.Version().Number))
	}
	commit, err := tx.log.CommitAt(tx.ctx, b.Slug(), number)
	if err != nil {
		return Undone{}, err
	}
	if commit.Tool == purgeTool {
		return Undone{}, fault.Invalid.Errorf("version %d purged a text from book '%s', which cannot be undone.", number, b.Slug())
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
	removedSince, err := tx.removedTargets(undone)
	if err != nil {
		return nil, err
	}
	for _, c := range undone.Changes {
		n := tx.Book().Node(c.Node)
		if n == nil {
			continue
		}
		dead := map[book.ID]bool{}
		for _, link := range n.Links {
			if removedSince[link.Target] {
				lost, dead[link.Target] = append(lost, LostLink{n.ID, link}), true
			}
		}
		if len(dead) == 0 {
			continue
		}
		if err := tx.UnlinkAll(n.ID, dead); err != nil {
			return nil, err
		}
	}
	return lost, nil
}

// removedTargets finds the missing link targets of a commit's nodes that have history after it.
func (tx *Tx) removedTargets(undone Commit) (map[book.ID]bool, error) {
	missing := map[book.ID]bool{}
	for _, c := range undone.Changes {
		if n := tx.Book().Node(c.Node); n != nil {
			for _, link := range n.Links {
				if tx.Book().Node(link.Target) == nil {
					missing[link.Target] = true
				}
			}
		}
	}
	queries, err := tx.queriesFor(missing, undone.Version.Number+1)
	if err != nil {
		return nil, err
	}
	removed := map[book.ID]bool{}
	for _, q := range queries {
		later, err := tx.changes(q)
		if err != nil {
			return nil, err
		}
		for _, c := range later {
			removed[c.Node] = missing[c.Node]
		}
	}
	return removed, nil
}

// queriesFor asks for each node's history from a version on, or for the whole book's where that is less work.
func (tx *Tx) queriesFor(nodes map[book.ID]bool, from int64) (queries []HistoryQuery, err error) {
	const entriesWorthAQuery = 20
	first := HistoryQuery{FromVersion: from, Limit: 1, PlacesOnly: true}
	if len(nodes) > 1 {
		page, err := tx.log.History(tx.ctx, tx.Base().Slug(), first)
		if err != nil || page.Total <= entriesWorthAQuery*len(nodes) {
			return []HistoryQuery{{FromVersion: from, PlacesOnly: true}}, err
		}
	}
	for id := range nodes {
		first.Node = id
		queries = append(queries, first)
	}
	return queries, nil
}
