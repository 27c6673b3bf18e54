package sqlite

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// shrink gives free pages back to the disk, if that is worth writing the file anew.
// What was deleted is gone whether or not this works.
func (s *Store) shrink(ctx context.Context) {
	const leastPages, leastShare, briefly = 64, 20, 200 * time.Millisecond
	r, err := s.latest().one(ctx, "SELECT freelist_count, page_count FROM pragma_freelist_count, pragma_page_count")
	if err == nil && r.int(0) >= max(leastPages, r.int(1)/leastShare) {
		err = s.rebuild(ctx, briefly)
	}
	if err != nil {
		slog.WarnContext(ctx, "the database keeps its size for now", "error", err)
	}
}

var errLogInUse = errors.New("another process is still reading an earlier state")

// rebuild writes the file anew without its free space, and empties the log. For
// that it waits for the readers of earlier states, but no longer than wait.
func (s *Store) rebuild(ctx context.Context, wait time.Duration) error {
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	defer s.giveTurn()
	if err := s.watch.check(0); err != nil {
		return err
	}
	c := s.latest()
	if err := c.script(ctx, "VACUUM"); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeoutCause(ctx, wait, fault.Unavailable.Errorf("%w", errLogInUse))
	defer cancel()
	return c.retryWhileBusy(waiting, func() error {
		var busy, frames, copied int
		err := s.db.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied)
		if err == nil && busy != 0 {
			return errLogInUse
		}
		return err
	})
}
