package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The lines of a ledger besides the keys of notes.
const (
	// wantsRules marks a conversation whose start or compaction the hook has seen.
	wantsRules = "wants rules"
	// started says that it was given the names of its books and their contents.
	started = "started"
	// The lines between these two are a subagent's.
	subagentBegan = "subagent began"
	subagentEnded = "subagent ended"
)

const (
	lockSuffix = ".lock"
	day        = 24 * time.Hour
	ledgerLife = 30 * day
)

// ledger is what one conversation was given: a line for each key, and no text of a prompt or a note.
// It is locked while open, as a client runs the hooks of parallel tool calls at once.
type ledger struct {
	keys keySet
	// parents are the keys that are set aside while subagents work.
	parents []keySet
	// file is nil in a ledger that is not kept.
	file *os.File
	lock *flock.Flock
}

// keySet holds keys by name. One of the form NAME=VALUE takes the place of an earlier one of that NAME.
type keySet map[string]string

func (s keySet) add(key string) {
	name, value, _ := strings.Cut(key, "=")
	s[name] = value
}

func (s keySet) has(key string) bool {
	name, value, _ := strings.Cut(key, "=")
	known, found := s[name]
	return found && known == value
}

// openLedger always returns a ledger. After an error, or for no conversation, it is not kept.
func openLedger(ctx context.Context, dir, conversation string) (*ledger, error) {
	l := &ledger{keys: keySet{}}
	if conversation == "" || dir == "" {
		return l, nil
	}
	name := sha256.Sum256([]byte(conversation))
	if err := l.open(ctx, filepath.Join(dir, hex.EncodeToString(name[:16]))); err != nil {
		return l, fmt.Errorf("cannot remember what this conversation was given: %w", err)
	}
	return l, nil
}

func (l *ledger) open(ctx context.Context, path string) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	l.lock = flock.New(path + lockSuffix)
	if _, err := l.lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	content, err := io.ReadAll(l.file)
	if len(content) == 0 {
		removeOldLedgers(filepath.Dir(path))
	}
	l.note(strings.Split(string(content), "\n"))
	return err
}

func (l *ledger) note(lines []string) {
	for _, line := range lines {
		switch last := len(l.parents) - 1; {
		case line == subagentBegan:
			l.parents = append(l.parents, l.keys)
			l.keys = keySet{wantsRules: ""}
		case line != subagentEnded:
			l.keys.add(line)
		case last >= 0:
			l.keys, l.parents = l.parents[last], l.parents[:last]
		}
	}
}

func (l *ledger) record(lines ...string) error {
	lines = slices.DeleteFunc(slices.Clone(lines), l.keys.has)
	l.note(lines)
	if l.file == nil || len(lines) == 0 {
		return nil
	}
	_, err := l.file.WriteString(strings.Join(lines, "\n") + "\n")
	return err
}

func (l *ledger) clear() error {
	l.keys, l.parents = keySet{}, nil
	if l.file == nil {
		return nil
	}
	_, err := l.file.Seek(0, io.SeekStart)
	return cmp.Or(err, l.file.Truncate(0))
}

// close ignores errors: the worst that follows is a note given twice.
func (l *ledger) close() {
	if l.file != nil {
		_ = l.file.Close()
	}
	if l.lock != nil {
		_ = l.lock.Close()
	}
}

// removeOldLedgers looks at most once a day. What it cannot remove waits for the next time.
func removeOldLedgers(dir string) {
	stamp := filepath.Join(dir, "cleaned")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < day {
		return
	}
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
	locks, _ := os.ReadDir(dir)
	for _, lock := range locks {
		name, isLock := strings.CutSuffix(lock.Name(), lockSuffix)
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); isLock && err == nil && time.Since(info.ModTime()) > ledgerLife {
			_ = errors.Join(os.Remove(path), os.Remove(path+lockSuffix))
		}
	}
}
