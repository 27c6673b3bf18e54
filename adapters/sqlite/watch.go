package sqlite

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/storefile"
)

// watch notices when a database is removed, or another is moved or copied over
// it. SQLite does not, and would apply the old write-ahead log to the new file.
type watch struct {
	path string // with symbolic links resolved, as SQLite names its other files
	file fs.FileInfo
	// header stays open: closing it could drop SQLite's locks.
	header  *os.File
	release func()
	users   int // guarded by opening

	mu       sync.Mutex
	lookedAt time.Time
	seen     fs.FileInfo
	mark     mark
	saved    bool        // PATH-mark has this mark
	log      fs.FileInfo // the log that our connections use
	replaced bool
}

// opening is held while a database file is opened or closed outside SQLite, and guards watches.
var (
	opening sync.Mutex
	watches []*watch
)

// watchFile returns the file's one watch in this process. The caller holds opening.
func watchFile(path string, file fs.FileInfo) (*watch, error) {
	for _, w := range watches {
		if w.path == path && os.SameFile(w.file, file) {
			w.users++
			return w, nil
		}
	}
	header, err := os.Open(path)
	if err != nil {
		return nil, fault.Unavailable.Errorf("cannot open the database %s. Check that this user may read and write it and its folder: %w", path, err)
	}
	w := &watch{path: path, file: file, header: header, users: 1, mark: markOfLog(path)}
	if !w.takeMark() {
		w.setLogAside()
		w.mark = mark{}
	}
	w.release = storefile.Reserve(w.owns)
	watches = append(watches, w)
	return w, nil
}

// leave is called once the user's connections are closed.
func (w *watch) leave() {
	opening.Lock()
	defer opening.Unlock()
	w.users--
	if w.users > 0 {
		return
	}
	watches = slices.DeleteFunc(watches, func(other *watch) bool { return other == w })
	w.release()
	_ = w.header.Close()
	if _, err := os.Stat(w.path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(w.path + "-mark")
	}
}

// owns reports whether a file is one on which SQLite holds locks.
func (w *watch) owns(file fs.FileInfo) bool {
	const indexBlock = 32 << 10
	if os.SameFile(w.file, file) {
		return true
	}
	if file.IsDir() || file.Size()%indexBlock != 0 {
		return false
	}
	index, err := os.Stat(w.path + "-shm")
	return err == nil && os.SameFile(index, file)
}

// takeMark reads the header, and reports whether it follows from the last.
func (w *watch) takeMark() bool {
	now := readMark(w.header)
	if !now.follows(w.mark) {
		now = readMark(w.header) // a checkpoint may have been writing it
	}
	if !now.follows(w.mark) {
		return false
	}
	w.saved = w.saved && now == w.mark
	w.mark = now
	return true
}

// check fails unless the path still names the database that was opened. It skips
// the look if the last one was good and is younger than age.
func (w *watch) check(age time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.lookedAt) < age {
		return nil
	}
	w.lookedAt = time.Time{}
	now, err := os.Stat(w.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Unavailable.Errorf("cannot reach the database: %w", err)
	}
	if err == nil && !w.replaced && !w.isSame(now) {
		w.replaced = true
		if log, err := os.Stat(w.path + "-wal"); err == nil && os.SameFile(log, w.log) {
			w.setLogAside()
		}
	}
	if err != nil || w.replaced {
		return fault.Unavailable.Errorf("the database %s was removed or replaced while in use. Restart outline-mcp.", w.path)
	}
	w.lookedAt, w.seen = time.Now(), now
	return nil
}

func (w *watch) isSame(now fs.FileInfo) bool {
	if !os.SameFile(w.file, now) {
		return false
	}
	untouched := w.seen != nil && now.Size() == w.seen.Size() && now.ModTime().Equal(w.seen.ModTime())
	return untouched || w.takeMark()
}

func (w *watch) isReplaced() bool {
	_ = w.check(0)
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.replaced
}

// noteLog is called once a connection has read the database.
func (w *watch) noteLog() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log, _ = os.Stat(w.path + "-wal") // a file that is not in WAL mode has none
}

// noteWrite tells later processes which database the log belongs to, in case this one is killed.
func (w *watch) noteWrite() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.saved || w.replaced {
		return
	}
	w.saved = true
	_ = w.header.Sync() // after a power cut the mark must not be ahead of the file
	saveMark(w.path, w.mark)
}

// setLogAside keeps the log of a replaced database from being applied to its successor.
func (w *watch) setLogAside() {
	aside := w.path + "-wal.replaced"
	if os.Rename(w.path+"-wal", aside) == nil {
		_ = os.Remove(w.path + "-shm")
		slog.Warn("the database was replaced while in use, so the log of the earlier one was set aside", "log", aside)
	}
}
