package sqlite

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	engine "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/migrations"
)

// Open opens the database at path, and creates it and its folders, private to
// the user, if they are missing. It brings an older schema up to date, after
// saving a copy as PATH.schema-N.bak. A file with a newer schema, or that is
// not an outline-mcp database, is refused and left as it is.
//
// Open and every method wait for other processes as long as their context allows.
func Open(ctx context.Context, path string) (*Store, error) {
	steps, err := readSteps(migrations.SQLite)
	if err != nil {
		return nil, err
	}
	return open(ctx, path, steps)
}

func open(ctx context.Context, path string, steps []string) (*Store, error) {
	if strings.TrimSpace(path) == "" {
		return nil, fault.Invalid.Errorf("the database path is empty: name a file")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fault.Unavailable.Errorf("cannot resolve the database path: %w", err)
	}
	file, err := ensureFile(path)
	if err != nil {
		return nil, err
	}
	// As durable as fsync and up to twice as quick. Systems without it keep fsync.
	_, _ = engine.Fdatasync(true)

	s := &Store{path: path, file: file, schema: len(steps), readers: make(chan struct{}, maxReaders), writer: make(chan struct{}, 1)}
	if err := s.vetBesideLog(ctx); err != nil {
		return nil, err
	}
	if err := s.connected(ctx, func(c *conn) error { return c.ready(ctx, steps) }); err != nil {
		return nil, cmp.Or(err, s.Close())
	}
	return s, nil
}

// creating is held while a new file is open outside SQLite: closing any
// descriptor of a file drops all the locks that the process holds on it.
var creating sync.Mutex

func ensureFile(path string) (fs.FileInfo, error) {
	const smallestDatabase = 512
	creating.Lock()
	defer creating.Unlock()
	file, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = createPrivate(path)
		}
		if err == nil {
			file, err = os.Stat(path)
		}
	}
	switch {
	case err != nil:
		return nil, fault.Unavailable.Errorf("cannot create the database %s; choose a folder that this user may write to: %w", path, err)
	case !file.Mode().IsRegular():
		return nil, fault.Unavailable.Errorf("%s is not a file. Give the path of the database itself, such as %s.", path, filepath.Join(path, "outline.db"))
	case file.Size() > 0 && file.Size() < smallestDatabase: // SQLite would overwrite a file of one byte
		return nil, errForeign(path)
	}
	return file, nil
}

// createPrivate makes an empty file, unless there is one. SQLite gives its mode
// to the -wal and -shm files.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

// vetBesideLog looks at a file that has a write-ahead log without the right to
// write: on closing, an ordinary connection would fold the log into a file that
// we refuse. Without a log it is the read-only one that leaves files behind.
func (s *Store) vetBesideLog(ctx context.Context) error {
	if log, err := os.Stat(s.path + "-wal"); err != nil || log.Size() == 0 {
		return nil
	}
	c, err := dial(ctx, s.path, readOnly)
	if err != nil {
		return err
	}
	_, err = c.vet(ctx, s.schema)
	return cmp.Or(err, c.close())
}

// ready makes the database fit for use.
func (c *conn) ready(ctx context.Context, steps []string) error {
	found, err := c.vet(ctx, len(steps))
	if err != nil {
		return err
	}
	// A read-only backup is not in WAL mode, and can be read as it is.
	if err := c.script(ctx, "PRAGMA journal_mode = WAL"); err != nil && primaryCode(err) != codes.SQLITE_READONLY {
		return err
	}
	if found < len(steps) {
		return c.migrate(ctx, steps)
	}
	_, err = c.one(ctx, "SELECT count(title) FROM books") // shows gross damage now rather than at the first call
	return err
}

// Check reads the whole database and reports damage to it.
func (s *Store) Check(ctx context.Context) error {
	const most = 5
	var findings []string
	note := func(r row) error {
		if findings = append(findings, r.text(0)); len(findings) == most {
			return errEnough
		}
		return nil
	}
	err := s.read(ctx, func(c *conn) error {
		return c.query(ctx, note, `
			SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
			UNION ALL SELECT DISTINCT 'rows of ' || "table" || ' belong to nothing in ' || parent FROM pragma_foreign_key_check
			UNION ALL SELECT 'book ''' || slug || ''' has not the nodes, commits or history entries that it records' FROM books b
			WHERE nodes <> (SELECT count(*) FROM nodes WHERE book = b.book)
				OR entries <> (SELECT count(*) FROM changes WHERE book = b.book)
				OR version <> (SELECT count(*) FROM commits WHERE book = b.book)`)
	})
	if len(findings) > 0 {
		return errDamaged(s.path, errors.New(strings.Join(findings, "; ")))
	}
	return err
}
