package service

import (
	"context"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Decision is a reviewer's answer about a revision or a protected draft.
type Decision struct {
	Approve bool
	// Force approves a revision although its node changed since.
	Force bool
}

// Decide makes one decision about each referenced node, in one commit. It also
// returns those nodes, once each.
func (s *Service) Decide(ctx context.Context, w Write, d Decision, refs ...string) (written Written, ids []book.ID, err error) {
	written, err = s.Write(ctx, w, func(tx *Tx) error {
		ids = nil
		for _, ref := range refs {
			n, err := tx.Target(ref)
			if err != nil {
				return err
			}
			if slices.Contains(ids, n.ID) {
				continue
			}
			ids = append(ids, n.ID)
			if err := d.apply(tx.Editor, n.ID); err != nil {
				return err
			}
		}
		return nil
	})
	return written, ids, err
}
