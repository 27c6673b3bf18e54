package tools

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func TestVerifyStampsEachNodeOnce(t *testing.T) {
	c := newGoBook(t)
	c.wait(time.Minute)
	c.equal(c.ok("node_verify", `{"node_ids":"[\"Naming\",\"2\",\"1-1\"]","by":" kim "}`), `Verified 2 node(s) at 2026-03-01T09:01:00.000Z by kim:
  1-1. Naming (id: $id(1-1))
  2. Tests (id: $id(2))
(book: go, version: 3)`)
	c.equal(c.node("2").UpdatedAt.String(), "2026-03-01T09:00:00.000Z")
	c.contains(c.ok("node_query", `{"verified_before":"2026-03-01T09:01:00Z"}`), "(2 matches)")
	c.ok("node_verify", `{"node_ids":[2]}`)
	c.equal(c.node("2").VerifiedBy, "")
	c.refused("node_verify", `{"node_ids":[]}`, "empty")
	c.refused("node_verify", `{"node_ids":["1","9"]}`, "No node at position 9")
	c.refused("node_verify", `{"node_ids":["2"],"if_version":3}`, "if_version")
}

// plainFiles is code without a grammar, by path.
type plainFiles map[string]string

func (plainFiles) Scheme(string) string                 { return "" }
func (plainFiles) Files(context.Context) []string       { return nil }
func (plainFiles) Repository(context.Context) string    { return "" }
func (plainFiles) Foreign(context.Context, string) bool { return false }

func (f plainFiles) Fingerprints(_ context.Context, path string) (*code.Fingerprints, error) {
	if content, found := f[path]; found {
		return &code.Fingerprints{Bytes: content}, nil
	}
	return nil, fault.NotFound
}

func TestVerifyClearsDriftButNotAMissingAnchor(t *testing.T) {
	c := newGoBook(t)
	files := plainFiles{"a.txt": "1", "b.txt": "1"}
	c.env.Anchors = code.NewAnchors(files)
	c.ok("node_update", `{"node_id":"2","anchors":["a.txt","b.txt"]}`)
	files["a.txt"] = "2"
	delete(files, "b.txt")
	const lint = `{"checks":"drifted_anchors"}`
	c.contains(c.ok("book_lint", lint), "## drifted_anchors (2)", `- 2: "Tests" is anchored to a.txt, which is changed`)
	c.contains(c.ok("node_verify", `{"node_ids":"2"}`), "anchor b.txt is still missing")
	c.contains(c.ok("book_lint", lint), "## drifted_anchors (1)", "b.txt, which is missing")
	c.contains(c.ok("node_history", `{"node_id":"2"}`), "~ a.txt (new fingerprint)")

	c.env.Anchors = nil
	c.contains(c.ok("node_verify", `{"node_ids":"2"}`), "anchor a.txt is still unknown")
	c.equal(c.node("2").Anchors[0].Fingerprint, "2")
	c.contains(c.ok("book_lint", lint), "2 anchors not checked")
}

func TestAnEditThatAwaitsReviewIsNotVerified(t *testing.T) {
	c := newGoBook(t)
	files := plainFiles{"a.txt": "1"}
	c.env.Anchors = code.NewAnchors(files)
	c.person().ok("node_update", `{"node_id":"2","anchors":["a.txt"],"properties":{"protected":"true"}}`)
	files["a.txt"] = "2"
	c.contains(c.ok("node_update", `{"node_id":"2","body":"New.","verify":true}`), "pending revision", "not verified")
	c.contains(c.ok("drift", `{}`), "1 note", "a.txt [changed]")
	c.contains(c.ok("drift", `{"paths":["b.txt"]}`), "0 notes", "No anchor lies in these paths")
	c.refused("drift", `{"since":"main"}`, "no history")

	c.equal(c.ok("node_update", `{"node_id":"2","verify":true}`), "Updated: 2. Tests\nIt is verified.\n(book: go, version: 5)")
	c.contains(c.ok("drift", `{}`), "0 notes")
	c.equal(*c.node("2").Proposal.Body, "New.")
	c.env.Anchors = nil
	c.refused("drift", `{}`, "--code-root")
}

func TestLocateNeedsNoSelection(t *testing.T) {
	c := newGoBook(t)
	id := c.node("Naming").ID
	c.connection.Selection = nil
	c.equal(c.ok("node_locate", `{"node_id":"`+id.Short()+`"}`), fmt.Sprintf("go \"Go Rules\": 1-1. Naming (id: %s, active)\n", id))
	c.refused("node_locate", `{"node_id":"1-1"}`, "not an id")
	c.refused("node_locate", `{"node_id":"Naming"}`, "not an id")
	c.refused("node_locate", fmt.Sprintf(`{"node_id":"%s"}`, book.NewID()), "in any book")
	c.ok("node_update", `{"book":"go","node_id":"1","status":"archived"}`)
	c.ok("book_update", `{"slug":"go","archived":true}`)
	c.refused("node_locate", fmt.Sprintf(`{"node_id":"%s"}`, id), "include_archived")
	c.contains(c.ok("node_locate", fmt.Sprintf(`{"node_id":"%s","include_archived":true}`, id)), `"Go Rules" [archived]: 1-1. `, ", archived)")
}

func TestVerifiedBeforeTheEpochFindsWhatWasNeverVerified(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_verify", `{"node_ids":["Naming"]}`)
	found := c.ok("node_query", `{"verified_before":"1970-01-01"}`)
	c.contains(found, "(3 matches)", "Verified: never")
	c.lacks(found, "Naming")
}
