package sqlite

import (
	"errors"

	engine "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// primaryCode returns SQLite's result code without its extension, or 0.
func primaryCode(err error) int {
	if e, ok := errors.AsType[*engine.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func isBusy(err error) bool {
	code := primaryCode(err)
	return code == codes.SQLITE_BUSY || code == codes.SQLITE_PROTOCOL || errors.Is(err, errLogInUse)
}

// explain translates an error of the driver.
func explain(path string, err error) error {
	switch primaryCode(err) {
	case codes.SQLITE_FULL:
		return fault.Unavailable.Errorf("the disk that holds %s is full, so this write was not stored; earlier ones are safe. Free some space and try again: %w", path, err)
	case codes.SQLITE_IOERR:
		return fault.Unavailable.Errorf("the disk failed to read or write %s; earlier writes are safe. Check its free space, quota and health, then try again: %w", path, err)
	case codes.SQLITE_READONLY, codes.SQLITE_PERM:
		return fault.Unavailable.Errorf("the database %s is read-only, so nothing was stored. Make it, its folder and its -wal and -shm files writable for this user: %w", path, err)
	case codes.SQLITE_CANTOPEN:
		return fault.Unavailable.Errorf("cannot open the database %s. Check that this user may read and write it and its folder: %w", path, err)
	case codes.SQLITE_NOTADB:
		return errForeign(path)
	case codes.SQLITE_CORRUPT:
		return errDamaged(path, err)
	}
	return fault.Unavailable.Errorf("the database %s failed: %w", path, err)
}

func errForeign(path string) error {
	return fault.Unavailable.Errorf("%s is not an outline-mcp database, and was left as it is. Give the path of one, or of a file that does not exist yet.", path)
}

func errHeld(path string) error {
	return fault.Unavailable.Errorf("another process keeps the database %s locked. If a backup was copied over it, stop the processes that were using it then, and try again.", path)
}

func errDamaged(path string, err error) error {
	return fault.Unavailable.Errorf("the database %s is damaged. Keep a copy of it and restore a backup: %w", path, err)
}

func errNewer(path string, found, known int) error {
	return fault.Unavailable.Errorf("the database %s has schema %d, newer than this program's %d, and was left as it is. Upgrade outline-mcp and restart it.", path, found, known)
}

func errNoBook(slug string) error { return fault.NotFound.Errorf("book '%s' not found", slug) }
