package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// applicationID marks the file as ours in SQLite's header. It reads "OUTL".
const applicationID = 0x4f55544c

// readSteps returns the migrations' SQL. Step i makes schema i+1.
func readSteps(files fs.FS) ([]string, error) {
	names, err := fs.Glob(files, "sqlite/*.sql")
	if err != nil {
		return nil, fmt.Errorf("list migrations: %w", err)
	}
	steps := make([]string, len(names))
	for i, name := range names {
		if !strings.HasPrefix(name, fmt.Sprintf("sqlite/%04d_", i+1)) {
			return nil, fmt.Errorf("migration %s should have the number %04d", name, i+1)
		}
		step, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, fmt.Errorf("read migration: %w", err)
		}
		steps[i] = string(step)
	}
	return steps, nil
}

// Schema returns the number of the last migration that the database has had.
func (s *Store) Schema(ctx context.Context) (int, error) { return s.latest().schema(ctx) }

func (c *conn) schema(ctx context.Context) (int, error) {
	r, err := c.one(ctx, "PRAGMA user_version")
	if err != nil {
		return 0, err
	}
	return r.int(0), nil
}

// checkOurs returns the schema of a database that is ours or empty, and refuses any other.
func (c *conn) checkOurs(ctx context.Context, known int) (int, error) {
	r, err := c.one(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`)
	if err != nil {
		return 0, err
	}
	switch application, found, objects := r.int(0), r.int(1), r.int(2); {
	case application == 0 && found == 0 && objects == 0:
		return 0, nil
	case application != applicationID || found < 1:
		return 0, errForeign(c.path)
	case found > known:
		return 0, errNewer(c.path, found, known)
	default:
		return found, nil
	}
}

// migrate runs the missing steps, each in one transaction with its number.
// Processes that start together take turns, and each step runs once.
func (s *Store) migrate(ctx context.Context, steps []string) error {
	d, err := connect(s.path, s.watch, withoutCascades)
	if err != nil {
		return err
	}
	defer d.close()
	backedUp := false
	for schema := 0; schema < len(steps); {
		err := d.transact(ctx, nil, func(c *conn) (err error) {
			schema, err = c.checkOurs(ctx, len(steps))
			if err != nil || schema == len(steps) {
				return err
			}
			if schema > 0 && !backedUp {
				if err := s.backUp(ctx, schema); err != nil {
					return fault.Unavailable.Errorf("the database was not migrated, because it could not be backed up first: %w", err)
				}
			}
			backedUp = true
			schema++
			return c.runStep(ctx, schema, steps[schema-1])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) runStep(ctx context.Context, number int, step string) error {
	err := c.script(ctx, step)
	if err == nil {
		err = c.query(ctx, func(r row) error {
			return errDamaged(c.path, fmt.Errorf("rows of %s belong to nothing in %s", r.text(0), r.text(2)))
		}, "PRAGMA foreign_key_check")
	}
	if err != nil {
		return fmt.Errorf("migration %d failed and was rolled back: %w", number, err)
	}
	return c.script(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, number))
}

// backUp copies the database, whose write lock the caller holds. Only a whole
// copy ever has the backup's name.
func (s *Store) backUp(ctx context.Context, schema int) error {
	backup := fmt.Sprintf("%s.schema-%d.bak", s.path, schema)
	partial := backup + ".tmp"
	if err := os.Remove(partial); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := createPrivate(partial); err != nil {
		return err
	}
	defer os.Remove(partial) // gone already if all went well

	// VACUUM cannot run inside the caller's transaction. It syncs what it writes.
	if err := s.latest().script(ctx, "VACUUM INTO ?", partial); err != nil {
		return err
	}

	if err := os.Rename(partial, backup); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(backup))
	if err != nil {
		return err
	}
	_ = folder.Sync() // not every system can sync a folder
	return folder.Close()
}

// seedCookie gives the file the random schema cookie by which a mark tells it from
// its backups. A file that cannot be written needs none.
func (s *Store) seedCookie(ctx context.Context) {
	if readMark(s.watch.header).cookie >= firstCookie {
		return
	}
	err := s.transact(ctx, nil, func(c *conn) error {
		r, err := c.one(ctx, "PRAGMA schema_version")
		if err != nil || r.int(0) >= firstCookie {
			return err
		}
		return c.script(ctx, fmt.Sprint("PRAGMA schema_version = ", firstCookie+rand.N(1<<30)))
	})
	if err == nil {
		_ = s.latest().script(ctx, "PRAGMA wal_checkpoint(PASSIVE)") // else a later one writes the header
	}
}
