package shelfjson

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	_ "modernc.org/sqlite" // the driver

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

// lastEventSchema is the newest user_version that the original wrote.
const lastEventSchema = 4

// actions names the kinds of event that are history. Others are skipped.
var actions = map[string]book.Action{
	"node_created": book.ActionCreate,
	"node_updated": book.ActionUpdate,
	"node_moved":   book.ActionMove,
	"node_deleted": book.ActionDelete,
	"reverted":     book.ActionRestore,
}

// visitEvents reads a copy of the database. Opened in place, even read-only,
// SQLite would write beside it or miss the rows that are still in its log.
func (s *Shelf) visitEvents(ctx context.Context, file, stream string, visit func(movein.Event) error) error {
	if _, err := s.stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	scratch, err := os.MkdirTemp("", "outline-mcp-shelf-")
	if err != nil {
		return fmt.Errorf("no place for a copy of it; set TMPDIR: %w", err)
	}
	defer os.RemoveAll(scratch)
	copied := filepath.Join(scratch, "events.db")
	if err := s.copyDatabase(file, copied); err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(copied), "/")}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	defer db.Close()
	return visitStream(ctx, db, stream, visit)
}

// databaseParts are the suffixes of the files that hold a database's content.
var databaseParts = [...]string{"", "-wal", "-journal"}

// copyDatabase refuses a database that changed meanwhile, whose parts may not fit together.
func (s *Shelf) copyDatabase(file, to string) error {
	stamps := func() (all [len(databaseParts)][2]int64) {
		for i, suffix := range databaseParts {
			if info, err := s.stat(file + suffix); err == nil {
				all[i] = [2]int64{info.Size(), info.ModTime().UnixNano()}
			}
		}
		return all
	}
	before := stamps()
	for _, suffix := range databaseParts {
		if _, err := s.stat(file + suffix); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if err := s.copyFile(file+suffix, to+suffix); err != nil {
			return fmt.Errorf("cannot copy %s to %s: %w", file+suffix, os.TempDir(), reason(err))
		}
	}
	if stamps() != before {
		return errors.New("it is being written to; stop the old outline-mcp and try again")
	}
	return nil
}

func (s *Shelf) copyFile(file, to string) error {
	source, err := s.files.Open(file)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}

func visitStream(ctx context.Context, db *sql.DB, stream string, visit func(movein.Event) error) error {
	var schema, objects int
	err := db.QueryRowContext(ctx, "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&schema, &objects)
	if err != nil || objects == 0 {
		return err
	}
	if schema > lastEventSchema {
		return fmt.Errorf("its schema %d is newer than %d, the last that a shelf is known to have", schema, lastEventSchema)
	}
	rows, err := db.QueryContext(ctx, "SELECT seq, kind, meta, at_ms FROM events WHERE stream = ? ORDER BY seq", stream)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			seq, at int64
			kind    string
			meta    []byte
		)
		if err := rows.Scan(&seq, &kind, &meta, &at); err != nil {
			return err
		}
		action, isHistory := actions[kind]
		if !isHistory {
			continue
		}
		event, err := parseEvent(action, book.Time(at), meta)
		if err != nil {
			return fmt.Errorf("the meta of event %d: %w", seq, err)
		}
		if err := visit(event); err != nil {
			return err
		}
	}
	return rows.Err()
}

func parseEvent(action book.Action, at book.Time, meta []byte) (movein.Event, error) {
	if !utf8.Valid(meta) {
		return movein.Event{}, errors.New("it is not valid UTF-8")
	}
	var s states
	err := json.Unmarshal(meta, &s)
	return s.event(action, at), err
}
