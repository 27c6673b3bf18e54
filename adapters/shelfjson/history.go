package shelfjson

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

// errEnough ends a visit of the history when its reader stops.
var errEnough = errors.New("enough entries")

// history yields the changelog file and then the event database, which took
// over from it in 0.11. Either may be missing.
func (s *Shelf) history(ctx context.Context, name string) iter.Seq2[movein.Event, error] {
	return func(yield func(movein.Event, error) bool) {
		visit := func(e movein.Event) error {
			if !yield(e, nil) {
				return errEnough
			}
			return nil
		}
		file := name + ".changelog.json"
		err := s.visitChangelog(file, visit)
		if err == nil {
			file = name + ".events.db"
			err = s.visitEvents(ctx, file, name, visit)
		}
		if err != nil && !errors.Is(err, errEnough) {
			yield(movein.Event{}, s.unreadable(file, err))
		}
	}
}

// states is what both kinds of history say of a node. Before and After are
// strings that hold JSON.
type states struct {
	Node   *book.ID `json:"node_id"`
	Before string   `json:"before"`
	After  string   `json:"after"`
}

func (s states) event(action book.Action, at book.Time) movein.Event {
	return movein.Event{Node: s.Node, Action: action, At: at, Before: []byte(s.Before), After: []byte(s.After)}
}

func (s *Shelf) visitChangelog(file string, visit func(movein.Event) error) error {
	data, err := s.readText(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("it is not a JSON array: %w", err)
	}
	for i, raw := range entries {
		var entry struct {
			states
			Action    book.Action    `json:"action"`
			Timestamp movein.ISOTime `json:"timestamp"`
		}
		if err := json.Unmarshal(raw, &entry); err != nil {
			return fmt.Errorf("entry %d: %w", i+1, err)
		}
		if err := visit(entry.event(entry.Action, book.Time(entry.Timestamp))); err != nil {
			return err
		}
	}
	return nil
}
