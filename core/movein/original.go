package movein

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// archiveOf converts a book of the original, and tells r what it repairs or
// leaves out. Its whole past becomes the display-only changes of version 1.
func archiveOf(o Original, baseline service.Commit, r *Result) (service.Archive, error) {
	b, repairs, err := mend(o.Book, r.Slug, baseline.Version)
	if err != nil {
		return service.Archive{}, err
	}
	r.Repairs = append(r.Repairs, repairs...)

	scrubbed := 0
	for event, err := range o.History {
		if err != nil {
			return service.Archive{}, err
		}
		var scrub scrubber
		change, err := scrub.change(event)
		if err != nil {
			return service.Archive{}, fmt.Errorf("history entry %d: %w", len(baseline.Changes)+1, err)
		}
		baseline.Changes = append(baseline.Changes, change)
		scrubbed += min(1, len(scrub.fields))
	}
	if scrubbed > 0 {
		r.Repairs = append(r.Repairs, report.Count(scrubbed, "history entry")+" had NUL, now U+FFFD")
	}
	return service.Archive{Book: b, Commits: service.Each([]service.Commit{baseline}), Snapshots: snapshotsOf(o.Snapshots, r)}, nil
}

func (s *scrubber) change(e Event) (book.Change, error) {
	change := book.Change{Action: e.Action, At: e.At}
	var before, after error
	switch e.Action {
	case book.ActionBook:
		change.SettingsBefore, before = s.settingsState(e.Before)
		change.SettingsAfter, after = s.settingsState(e.After)
	case book.ActionCreate, book.ActionUpdate, book.ActionDelete, book.ActionMove, book.ActionRestore:
		change.Before, before = s.nodeState(e.Before)
		change.After, after = s.nodeState(e.After)
		if change.Node = idOrRoot(e.Node); change.Node == book.Root && change.Latest() != nil {
			change.Node = change.Latest().ID
		}
	default:
		return change, fault.Invalid.Errorf("unknown action %s", book.Quote(string(e.Action)))
	}
	return change, cmp.Or(before, after)
}

// decodeState reads JSON, or nil from none.
func decodeState[T any](data []byte) (state *T, err error) {
	if len(bytes.TrimSpace(data)) > 0 {
		err = decode(data, &state)
	}
	return state, err
}

func (s *scrubber) nodeState(data []byte) (*book.Node, error) {
	stored, err := decodeState[StoredNode](data)
	if err != nil || stored == nil {
		return nil, err
	}
	return s.node(*stored)
}

func (s *scrubber) settingsState(data []byte) (*book.Settings, error) {
	settings, err := decodeState[book.Settings](data)
	if settings != nil {
		settings.Title = s.text("title", settings.Title)
	}
	return settings, err
}

// snapshotsOf converts snapshots as they are asked for, so one is in memory at a time.
func snapshotsOf(stored iter.Seq2[StoredSnapshot, error], r *Result) iter.Seq2[service.Snapshot, error] {
	return func(yield func(service.Snapshot, error) bool) {
		var previous *book.Time
		for s, err := range stored {
			if err != nil {
				yield(service.Snapshot{}, err)
				return
			}
			where := cmp.Or(s.Where, strconv.FormatInt(int64(s.At), 10))
			snapshot, repairs, err := snapshotOf(s, r.Slug)
			if err != nil {
				r.Unreadable = append(r.Unreadable, fmt.Sprintf("%s: %v", where, err))
				continue
			}
			if previous != nil && snapshot.At <= *previous {
				snapshot.At = *previous + 1
				repairs = append([]string{fmt.Sprintf("its time was taken; now %d", int64(snapshot.At))}, repairs...)
			}
			previous = &snapshot.At
			// Snapshots mostly repeat the book's own damage, so each gets one line.
			if len(repairs) > 1 {
				repairs[0] += fmt.Sprintf(", and %d more", len(repairs)-1)
			}
			if len(repairs) > 0 {
				r.Repairs = append(r.Repairs, fmt.Sprintf("snapshot %s: %s", where, repairs[0]))
			}
			if !yield(snapshot, nil) {
				return
			}
		}
	}
}

func snapshotOf(s StoredSnapshot, slug string) (service.Snapshot, []string, error) {
	if s.Err != nil {
		return service.Snapshot{}, nil, s.Err
	}
	stored, err := ParseBook(s.JSON)
	if err != nil {
		return service.Snapshot{}, nil, err
	}
	b, repairs, err := mend(stored, slug, book.Version{Number: 1})
	if err != nil {
		return service.Snapshot{}, nil, err
	}
	var scrub scrubber
	snapshot, err := service.SnapshotOf(b, s.At, scrub.text("label", s.Label))
	if scrub.fields != nil {
		repairs = append(repairs, "its label had NUL, now U+FFFD")
	}
	return snapshot, repairs, err
}
