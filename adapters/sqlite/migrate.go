package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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
func (s *Store) Schema(ctx context.Context) (schema int, err error) {
	err = s.glance(ctx, func(c *conn) error {
		schema, err = c.schema(ctx)
		return err
	})
	return schema, err
}

func (c *conn) schema(ctx context.Context) (int, error) {
	r, err := c.one(ctx, "PRAGMA user_version")
	if err != nil {
		return 0, err
	}
	return r.int(0), nil
}

// vet returns the schema of a database that is ours or empty, and refuses any other.
func (c *conn) vet(ctx context.Context, known int) (int, error) {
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
func (c *conn) migrate(ctx context.Context, steps []string) error {
	// A step that rebuilds a table must not set off the cascades of its DROP.
	if err := c.script(ctx, "PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	for schema, first := 0, true; schema < len(steps); first = false {
		err := c.transact(ctx, beginWrite, func() (err error) {
			if schema, err = c.vet(ctx, len(steps)); err != nil || schema == len(steps) {
				return err
			}
			if first && schema > 0 {
				if err := backUp(ctx, c.path, schema); err != nil {
					return fault.Unavailable.Errorf("the database was not migrated, because it could not be backed up first: %w", err)
				}
			}
			schema++
			return c.runStep(ctx, schema, steps[schema-1])
		})
		if err != nil {
			return err
		}
	}
	return c.script(ctx, "PRAGMA foreign_keys = ON")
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
func backUp(ctx context.Context, path string, schema int) error {
	backup := fmt.Sprintf("%s.schema-%d.bak", path, schema)
	partial := backup + ".tmp"
	if err := os.Remove(partial); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := createPrivate(partial); err != nil {
		return err
	}
	defer os.Remove(partial) // gone already if all went well

	// VACUUM cannot run inside the caller's transaction. It syncs what it writes.
	reader, err := dial(ctx, path, readWrite)
	if err != nil {
		return err
	}
	if err := cmp.Or(reader.script(ctx, "VACUUM INTO ?", partial), reader.close()); err != nil {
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
