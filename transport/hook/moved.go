package hook

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/report"
)

// A client starts its MCP server once, in the project of that moment. A session or
// a subagent may then move, mostly into a git worktree, while the server stays.

// began marks a session whose first project is known.
const began = "began"

func rootKey(name, root string) string {
	return fmt.Sprintf("%s=%.8x", name, sha256.Sum256([]byte(root)))
}

// hasMoved reports whether the event's session began in another project than root.
// That has a ledger of its own, since subagents need it too and a compaction must not clear it.
func (h Hook) hasMoved(ctx context.Context, e event, root string) (bool, error) {
	if e.session == "" {
		return false, nil
	}
	origin, err := openLedger(ctx, h.StateDir, e.session)
	defer origin.close()
	if err != nil {
		return false, err
	}
	here := rootKey("began in", root)
	if e.launched {
		return false, origin.record(began, here)
	}
	return origin.keys.has(began) && !origin.keys.has(here), nil
}

// movedWarning keeps a model from mending and verifying the note of another checkout.
func movedWarning(root string) string {
	return "The outline-mcp tools see the notes and code of the folder in which this session began, not this one. " +
		"Here, run a tool in the shell: outline-mcp call TOOL 'JSON' --as-model --project " + report.ShellWord(root) + "\n"
}
