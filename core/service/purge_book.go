package service

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// count reads the history first, so that the redactor knows what revisions were proposed on.
func (p *purge) count(a Archive) (places Places, err error) {
	for commit, err := range a.Commits {
		if err != nil {
			return places, err
		}
		places.Entries += p.countEntries(commit)
	}
	for snapshot, err := range a.Snapshots {
		if err != nil {
			return places, err
		}
		_, holds, err := p.redactSnapshot(snapshot)
		if err != nil {
			return places, err
		}
		if holds {
			places.Snapshots++
		}
	}
	if p.redactor.Index(a.Book.Title()) >= 0 {
		places.Nodes++
	}
	for n := range a.Book.Nodes() {
		clean := p.redactor.Node(n)
		if book.Differing(n, clean)&^book.FieldProposal != 0 {
			places.Nodes++
		}
		if revisionDiffers(n, clean) {
			places.Revisions++
		}
	}
	return places, nil
}

func (p *purge) countEntries(commit Commit) (entries int) {
	if p.redactor.Index(commit.Author) >= 0 {
		return max(1, len(commit.Changes))
	}
	for _, change := range commit.Changes {
		if p.redactor.Change(change) != change {
			entries++
		}
	}
	return entries
}

// revisionDiffers leaves out the base, which follows the node.
func revisionDiffers(n, clean *book.Node) bool {
	if n.Proposal == nil {
		return false
	}
	proposal := *clean.Proposal
	proposal.Base = n.Proposal.Base
	return book.Differing(&book.Node{Proposal: n.Proposal}, &book.Node{Proposal: &proposal}) != 0
}

// next gives each node that holds the text a new version. Its entry shows no
// difference, as the state before is purged too.
func (p *purge) next(b *book.Book) (*book.Book, Commit, error) {
	head, now := b.Head(), p.service.Now()
	head.Settings = *p.redactor.Settings(&head.Settings)
	head.Version = book.Version{Number: head.Version.Number + 1, Commit: book.NewID()}
	var changes []book.Change
	for v := range b.All() {
		before := p.redactor.Node(v.Node)
		if before == v.Node {
			continue
		}
		after := *before
		after.Version = head.Version.Number
		changes = append(changes, book.Change{Action: book.ActionPurge, At: now, Node: v.ID, Before: before, After: &after})
	}
	if len(changes) == 0 || head.Title != b.Title() {
		settings := book.Change{Action: book.ActionBook, At: now, SettingsBefore: &head.Settings, SettingsAfter: &head.Settings}
		changes = slices.Insert(changes, 0, settings)
	}
	next, err := b.Advance(head, changes)
	return next, Commit{Version: head.Version, At: now, Tool: purgeTool, Author: p.redactor.Text(p.Actor.Name), Changes: changes}, err
}

// commit keeps the commit's id, by which a writer that lost its connection knows its own.
func (p *purge) commit(commit Commit) Commit {
	commit.Author = p.redactor.Text(commit.Author)
	commit.Changes = slices.Clone(commit.Changes)
	for i, change := range commit.Changes {
		commit.Changes[i] = p.redactor.Change(change)
	}
	return commit
}

func (p *purge) snapshot(s Snapshot) (Snapshot, error) {
	clean, _, err := p.redactSnapshot(s)
	return clean, err
}

func (p *purge) redactSnapshot(s Snapshot) (clean Snapshot, held bool, err error) {
	b, err := s.Book(p.Slug)
	if err != nil {
		return Snapshot{}, false, err
	}
	var changes []book.Change
	for n := range b.Nodes() {
		if after := p.redactor.Node(n); after != n {
			changes = append(changes, book.Change{Node: n.ID, After: after})
		}
	}
	head, label := b.Head(), p.redactor.Text(s.Label)
	head.Settings = *p.redactor.Settings(&head.Settings)
	if len(changes) == 0 && head == b.Head() && label == s.Label {
		return s, false, nil
	}
	if b, err = b.Advance(head, changes); err != nil {
		return Snapshot{}, false, err
	}
	clean, err = SnapshotOf(b, s.At, label)
	return clean, true, err
}
