package movein

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"iter"

	"github.com/outlinemcp/outline-mcp/core/service"
)

// digest counts and hashes every field of an archive as it is read. JSON is
// what it hashes, since that is the stored form and tells no empty map from none.
type digest struct {
	Counts
	sum hash.Hash
	// The parts have a sum each, since a store may read them in either order.
	commits, snapshots hash.Hash
}

// watch returns the archive with sequences that feed the digest.
func watch(a service.Archive) (service.Archive, *digest, error) {
	d := &digest{Counts: Counts{Nodes: a.Book.Len()}, sum: sha256.New(), commits: sha256.New(), snapshots: sha256.New()}
	if err := feed(d.sum, a.Book.Head()); err != nil {
		return a, nil, err
	}
	for n := range a.Book.Nodes() {
		if err := feed(d.sum, n); err != nil {
			return a, nil, err
		}
	}
	a.Commits, a.Snapshots = tap(a.Commits, d.addCommit), tap(a.Snapshots, d.addSnapshot)
	return a, d, nil
}

func feed(sum hash.Hash, value any) error {
	if err := json.NewEncoder(sum).Encode(value); err != nil {
		return fmt.Errorf("hash %T: %w", value, err)
	}
	return nil
}

func (d *digest) addCommit(c service.Commit) error {
	changes := c.Changes
	d.Entries, c.Changes = d.Entries+len(changes), nil
	for _, change := range changes {
		if err := feed(d.commits, change); err != nil {
			return err
		}
	}
	return feed(d.commits, c)
}

func (d *digest) addSnapshot(s service.Snapshot) error {
	content := sha256.New()
	for _, chunk := range s.Chunks {
		content.Write(chunk)
	}
	d.Snapshots++
	d.snapshots.Write(content.Sum(nil))
	return feed(d.snapshots, s.SnapshotInfo)
}

func (d *digest) hash() string { return string(d.snapshots.Sum(d.commits.Sum(d.sum.Sum(nil)))) }

// tap shows each item to see on its way.
func tap[T any](items iter.Seq2[T, error], see func(T) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range items {
			if err == nil {
				err = see(item)
			}
			if !yield(item, err) {
				return
			}
		}
	}
}

// drain reads a sequence to its end.
func drain[T any](items iter.Seq2[T, error]) error {
	for _, err := range items {
		if err != nil {
			return err
		}
	}
	return nil
}
