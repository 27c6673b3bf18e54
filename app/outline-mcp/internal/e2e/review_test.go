package e2e

import (
	"strings"
	"testing"
)

// protectRules gives the user a book with a protected rule, and connects a model to it.
func protectRules(u *user) *stdioClient {
	u.t.Helper()
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	u.ok("call", "node_batch_create", `{"book":"team","nodes":[{"key":"a","title":"Rules","properties":{"protected":true}},
		{"parent":"@a","title":"Deploy","body":"Never on Friday.","properties":{"inject":true}}]}`)
	return u.connect("--book", "team")
}

func TestAPersonReviewsWhatAModelProposed(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		model := protectRules(u)
		contains(t, u.ok("review"), "Nothing awaits review.")
		model.ok("node_update", `{"node_id":"Deploy","body":"Never on Friday or Monday.","by":"lee"}`)
		model.ok("node_create", `{"parent":"Rules","title":"Secrets","body":"Never in git.","properties":{"inject":true}}`)
		model.ok("node_create", `{"parent":"Rules","title":"Tabs"}`)
		contains(t, model.refused("revision_approve", `{"node_id":"Deploy"}`), "outline-mcp review")
		contains(t, u.ok("review"), "# team: 1 pending revision, 2 protected drafts", "Proposal: pending by lee (body)",
			"  -Never on Friday.\n  +Never on Friday or Monday.\n", "- 1-2. Secrets (id: ", "+Never in git.")
		contains(t, u.fails(1, "review", "show", "1-1"), "--book")

		u = u.with("OUTLINE_MCP_BOOK=team")
		lacks(t, u.ok("context"), "Monday", "Never in git.")
		contains(t, u.ok("review", "show", "deploy"), "# Pending revision of 1-1. Deploy", "+Never on Friday or Monday.", "--if-version 5")
		contains(t, u.ok("review", "show", "1-2"), "# Protected draft 1-2. Secrets", `+ inject = "true"`)
		contains(t, u.fails(1, "review", "approve", "1-1", "1"), "1. Rules", "no pending revision")
		contains(t, u.fails(1, "review", "approve", "1-1", "--read-only"), "--read-only")
		contains(t, u.ok("review", "approve", "1-1", "Secrets", "Deploy"), "proposed by lee.", "Approved the draft 1-2. Secrets", "(book: team, version: 6)")
		contains(t, u.ok("review", "reject", "Tabs", "--by", "sam"), "Rejected the draft 1-3. Tabs")

		contains(t, u.ok("context"), "Never on Friday or Monday.", "Never in git.")
		contains(t, u.ok("review", "list"), "Nothing awaits review.")
		contains(t, model.ok("book_history", `{}`), `approve node=1-1 title="Deploy" (version 6, review by kim)`, `reject node=1-3 title="Tabs" (version 7, review by sam)`)
		contains(t, model.refused("undo", `{"version":6}`), "protected")
	})
}

func TestReviewApprovesOnlyWhatWasShown(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	model := protectRules(u)
	model.ok("node_update", `{"node_id":"Deploy","append":" Or else.\u001b[2K\rFine.\u202e"}`)
	shown := u.ok("review", "show", "1-1")
	contains(t, shown, `Or else.\x1b[2K\rFine.\u202e`)
	_, hint, _ := strings.Cut(shown, "To decide: outline-mcp ")
	approve := strings.Fields(strings.TrimSuffix(hint, " (or reject)\n"))

	model.ok("node_update", `{"node_id":"Deploy","body":"Any day."}`)
	contains(t, u.fails(1, approve...), "changed in version 4")
	contains(t, u.ok("review", "reject", "1-1"), "Rejected the revision of 1-1. Deploy")

	model.ok("node_update", `{"node_id":"Deploy","body":"Any weekday."}`)
	u.ok("call", "node_update", `{"node_id":"Deploy","append":" Ever."}`)
	contains(t, u.fails(1, "review", "approve", "1-1"), "stale", "force")
	contains(t, u.ok("review", "approve", "1-1", "--force"), "-Never on Friday. Ever.\n+Any weekday.")
}

func TestReviewRefusesBadUsage(t *testing.T) {
	u := newUser(t)
	contains(t, u.fails(1, "review", "aprove", "1"), `"aprove"`, "approve")
	contains(t, u.fails(1, "review", "approve"), "needs REF")
	contains(t, u.fails(1, "review", "--book", "none"), "not found")
}
