package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const maxLabelChars = 64

func parseLabel(text string) (string, error) {
	label := strings.TrimSpace(text)
	foreign := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune(" -_.:,()", r)
	}
	if label == "" || utf8.RuneCountInString(label) > maxLabelChars || strings.ContainsFunc(label, foreign) {
		return "", fault.Invalid.Errorf("invalid label %s: use 1 to %d letters, digits, spaces and -_.:,()", book.Quote(text), maxLabelChars)
	}
	return label, nil
}

// CreateSnapshot stores a copy of b, under a label unless that is "".
func (s *Service) CreateSnapshot(ctx context.Context, b *book.Book, label string) (info SnapshotInfo, err error) {
	if err := s.checkWrite(ctx, b.Slug()); err != nil {
		return SnapshotInfo{}, err
	}
	if label != "" {
		if label, err = parseLabel(label); err != nil {
			return SnapshotInfo{}, err
		}
	}
	snapshot, err := SnapshotOf(b, s.Now(), label)
	if err != nil {
		return SnapshotInfo{}, err
	}
	if snapshot.At, err = s.store.SaveSnapshot(ctx, b.Slug(), snapshot); err != nil {
		return SnapshotInfo{}, s.explainMissing(ctx, b.Slug(), explainSnapshotDoubt(err))
	}
	if err := checkNoPurge(ctx, s.store, b.Slug(), b.Version()); errors.Is(err, fault.Conflict) {
		return SnapshotInfo{}, errors.Join(err, s.dropUnpurgedSnapshot(ctx, b.Slug(), snapshot.At))
	}
	return snapshot.SnapshotInfo, nil
}

func explainSnapshotDoubt(err error) error {
	if errors.Is(err, ErrInDoubt) {
		return fault.ListSnapshots.After(fault.Unavailable.Errorf("it is unknown whether this took effect; once the database is back, check the snapshots: %w", err))
	}
	return err
}

// Snapshots lists a book's snapshots, oldest first.
func (s *Service) Snapshots(ctx context.Context, slug string) ([]SnapshotInfo, error) {
	if err := s.checkRead(ctx, slug); err != nil {
		return nil, err
	}
	snapshots, err := s.store.Snapshots(ctx, slug)
	return snapshots, s.explainMissing(ctx, slug, err)
}

// FindSnapshot returns the snapshot with that name: its timestamp in Unix
// milliseconds, a label that no other has, or its exact time. A timestamp beats a
// label, and a label as spelled beats one in another letter case.
func (s *Service) FindSnapshot(ctx context.Context, slug, name string) (SnapshotInfo, error) {
	snapshots, err := s.Snapshots(ctx, slug)
	if err != nil {
		return SnapshotInfo{}, err
	}
	name = strings.TrimSpace(name)
	at, notATime := book.ParseTime(name)
	for _, matches := range []func(SnapshotInfo) bool{
		func(i SnapshotInfo) bool { return strconv.FormatInt(int64(i.At), 10) == name },
		func(i SnapshotInfo) bool { return name != "" && i.Label == name },
		func(i SnapshotInfo) bool { return name != "" && strings.EqualFold(i.Label, name) },
		func(i SnapshotInfo) bool { return notATime == nil && i.At == at },
	} {
		found := slices.DeleteFunc(slices.Clone(snapshots), func(i SnapshotInfo) bool { return !matches(i) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return SnapshotInfo{}, fault.Conflict.Errorf("Ambiguous label: %d snapshots are labelled %s. Pass a timestamp: %s.", len(found), book.Quote(name), newestOf(found))
		}
	}
	next := "It has none."
	if len(snapshots) > 0 {
		next = "Give a timestamp or label: " + newestOf(snapshots) + "."
	}
	return SnapshotInfo{}, fault.ListSnapshots.After(fault.NotFound.Errorf("Snapshot %s not found in book '%s'. %s", book.Quote(name), slug, next))
}

// newestOf names the last few snapshots, for a refusal.
func newestOf(snapshots []SnapshotInfo) string {
	const most = 5
	var names []string
	for _, info := range slices.Backward(snapshots) {
		if len(names) == most {
			return strings.Join(names, ", ") + ", …"
		}
		names = append(names, info.String())
	}
	return strings.Join(names, ", ")
}

// String gives the timestamp, and the label if there is one: 1772355600000 ('v1').
func (i SnapshotInfo) String() string {
	if i.Label == "" {
		return strconv.FormatInt(int64(i.At), 10)
	}
	return fmt.Sprintf("%d ('%s')", int64(i.At), book.OneLine(i.Label))
}

// TagSnapshot sets or replaces the label of the snapshot with that name.
func (s *Service) TagSnapshot(ctx context.Context, slug, name, label string) (SnapshotInfo, error) {
	if err := s.checkWrite(ctx, slug); err != nil {
		return SnapshotInfo{}, err
	}
	label, err := parseLabel(label)
	if err != nil {
		return SnapshotInfo{}, err
	}
	info, err := s.FindSnapshot(ctx, slug, name)
	if err != nil {
		return SnapshotInfo{}, err
	}
	info.Label = label
	return info, explainSnapshotDoubt(s.store.LabelSnapshot(ctx, slug, info.At, label))
}

// DeleteSnapshot removes the snapshot with that name. A labelled one needs force.
func (s *Service) DeleteSnapshot(ctx context.Context, slug, name string, force bool) (SnapshotInfo, error) {
	if err := s.checkWrite(ctx, slug); err != nil {
		return SnapshotInfo{}, err
	}
	info, err := s.FindSnapshot(ctx, slug, name)
	if err != nil {
		return SnapshotInfo{}, err
	}
	if info.Label != "" && !force {
		return SnapshotInfo{}, fault.Conflict.Errorf("Snapshot %s has a label, so it was kept. Pass force: true to delete it for good.", info)
	}
	return info, explainSnapshotDoubt(s.store.DeleteSnapshot(ctx, slug, info.At))
}

// OpenSnapshot returns the book that a snapshot holds.
func (s *Service) OpenSnapshot(ctx context.Context, slug string, at book.Time) (*book.Book, error) {
	if err := s.checkRead(ctx, slug); err != nil {
		return nil, err
	}
	snapshot, err := s.store.LoadSnapshot(ctx, slug, at)
	if err != nil {
		return nil, err
	}
	return snapshot.Book(slug)
}

// RestoreSnapshot gives a book the nodes, title and depth limit of a snapshot, in
// one commit that records what differs and can be undone.
func (s *Service) RestoreSnapshot(ctx context.Context, w Write, at book.Time) (Written, error) {
	current, err := s.Open(ctx, w.Slug)
	if err != nil {
		return Written{}, err
	}
	earlier, err := s.OpenSnapshot(ctx, w.Slug, at)
	if err != nil {
		return Written{}, err
	}
	return s.Write(ctx, w, func(tx *Tx) error {
		if err := checkNoPurge(ctx, tx.log, w.Slug, current.Version()); err != nil {
			return err
		}
		return tx.Restore(earlier)
	})
}
