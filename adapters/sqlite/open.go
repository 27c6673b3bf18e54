package sqlite

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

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
// Open and every method wait for other processes as long as their context allows,
// except for those that hold a file which is not in WAL mode.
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
	// Both are for the whole process, and systems without them go on as before.
	// The first is as durable as fsync and up to twice as quick. With the second,
	// closing another descriptor of the file does not drop SQLite's locks.
	_, _ = engine.Fdatasync(true)
	_, _ = engine.OFDLocking(true)

	watch, err := ensureWatched(path)
	if err != nil {
		return nil, err
	}
	var d *database
	if err = checkBesideLog(ctx, path, watch, len(steps)); err == nil {
		d, err = connect(path, watch, readWrite)
	}
	if err != nil {
		watch.leave()
		return nil, err
	}
	s := &Store{database: d, schema: len(steps), writer: make(chan struct{}, 1)}
	if err := s.ready(ctx, steps); err != nil {
		return nil, cmp.Or(err, s.Close())
	}
	s.seedCookie(ctx)
	watch.noteLog()
	return s, nil
}

func ensureWatched(path string) (*watch, error) {
	opening.Lock()
	defer opening.Unlock()
	file, err := ensureFile(path)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = path
	}
	return watchFile(resolved, file)
}

func ensureFile(path string) (fs.FileInfo, error) {
	const smallestDatabase = 512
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

// checkBesideLog looks at a file that has a write-ahead log without the right to
// write: on closing, an ordinary connection would fold the log into a file that
// we refuse. Without a log it is the read-only one that leaves files behind.
func checkBesideLog(ctx context.Context, path string, watch *watch, known int) error {
	log, err := os.Stat(path + "-wal")
	if err != nil || log.Size() == 0 {
		return nil //nolint:nilerr // There is no log.
	}
	d, err := connect(path, watch, readOnly)
	if err != nil {
		return err
	}
	_, err = d.latest().checkOurs(ctx, known)
	return cmp.Or(err, d.close())
}

// ready makes the database fit for use.
func (s *Store) ready(ctx context.Context, steps []string) error {
	c := s.latest()
	found, err := c.checkOurs(ctx, len(steps))
	if err != nil {
		return err
	}
	// A read-only backup is not in WAL mode, and can be read as it is.
	if err := s.useLog(ctx); err != nil && primaryCode(err) != codes.SQLITE_READONLY {
		return err
	}
	if found < len(steps) {
		return s.migrate(ctx, steps)
	}
	_, err = c.one(ctx, "SELECT count(title) FROM books") // shows gross damage now rather than at the first call
	return err
}

// useLog puts the file in WAL mode, for which no other process may be using it. One
// that had the file open before a backup was copied over it never lets go.
func (s *Store) useLog(ctx context.Context) error {
	const longestWait = 15 * time.Second
	if !readMark(s.watch.header).logged {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, longestWait, errHeld(s.path))
		defer cancel()
	}
	return s.latest().script(ctx, "PRAGMA journal_mode = WAL")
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
