package delivery

import (
	"context"
	"crypto/sha256"
	"fmt"
)

// continued gives the warnings and the rules that were not seen. It does not
// speak only to name rules that are too long, as the start has done that.
func (r *Request) continued(ctx context.Context) Result {
	text := ""
	for _, warning := range r.Warnings {
		if !r.seen(warningKey(warning)) {
			text += warning + "\n"
		}
	}
	if len(r.Books) == 0 {
		return r.startResult(text, nil)
	}
	const opening = "More rules from outline-mcp. One that has changed replaces its earlier text."
	rules, notes := r.fitRules(ctx, r.Budget-r.size(text+opening))
	if countRules(notes) == 0 {
		return r.startResult(text, nil)
	}
	return r.startResult(text+opening+rules, notes)
}

func warningKey(warning string) string {
	sum := sha256.Sum256([]byte(warning))
	return fmt.Sprintf("warning:%x", sum[:8])
}
