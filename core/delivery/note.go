package delivery

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Reason says why a note is due.
type Reason string

// The reasons.
const (
	Always   Reason = "rule"       // it is injected
	Scoped   Reason = "applies_to" // a file matches its globs
	Anchored Reason = "anchor"     // it is anchored in a file
	Drift    Reason = "drift"      // its code in an edited file has changed
	Relevant Reason = "prompt"     // it bears on the prompt
)

// Note is a node that is due.
type Note struct {
	Book *book.Book
	Node *book.Node
	Why  Reason
	// Cause is the file of a Scoped note, and the anchors of an Anchored or Drift one.
	Cause string
	// Level is 0, except for a descendant that comes as part of a rule.
	Level int
	// Whole is false for a note that is given by its title.
	Whole bool
	// Drifted says that the code behind the note has changed.
	Drifted bool
	// ByMeaning marks a Relevant note that shares no word with the prompt.
	ByMeaning bool

	// driftKeys stand for the drift that the note reports.
	driftKeys []string
	// titleOnly is set where even a note that fits is only named.
	titleOnly bool
}

// RuleText is the note as the Start gives it.
func (n Note) RuleText() string { return n.textUnder(n.Heading()) }

// Heading is the note's title as a Markdown heading.
func (n Note) Heading() string {
	const top, deepest = 2, 6
	return strings.Repeat("#", min(top+n.Level, deepest)) + " " + book.OneLine(n.Node.Title)
}

const driftWarning = "(drifted: the code behind this note has changed; check it before you rely on it)\n"

func (n Note) textUnder(heading string) string {
	text := "\n" + heading + "\n"
	if n.Node.Body != "" {
		text += n.Node.Body + "\n"
	}
	if n.Drifted {
		text += driftWarning
	}
	return text
}

// content is the same for two notes that say the same. The title counts,
// unless it only names the file of a long text. A heading stands for the nodes under it.
func (n Note) content() string {
	const longBodyBytes = 100
	body := strings.TrimSpace(n.Node.Body)
	isFile := n.Node.Origin != nil && len(n.Node.Origin.Headings) == 0
	switch {
	case isHeading(n.Book, n.Node):
		return n.Node.ID.String()
	case isFile && len(body) >= longBodyBytes:
		return body
	}
	return n.Node.Title + "\x00" + body
}

func key(kind string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return kind + ":" + hex.EncodeToString(sum[:12])
}

// wholeKey has no id, so that the copy of a note in another layer counts as seen.
func (n Note) wholeKey() string { return key("note", n.Node.Title, n.content()) }

// givenKey marks a node that was given whole. It has the slug, because a copied book keeps its ids.
func (n Note) givenKey() string { return key("given", n.Book.Slug(), n.Node.ID.String()) }

// latestKey names the text of the node that was given last.
func (n Note) latestKey() string { return key("latest", n.givenKey()) + "=" + n.wholeKey() }

func (n Note) titleKey() string { return key("title", n.Node.Title, n.content()) }

// driftKey changes when the anchor is verified, so that its next drift is news again.
func (n Note) driftKey(anchor book.Anchor) string {
	return key("drift", n.Node.ID.String(), anchor.Target, anchor.Fingerprint)
}

// goneKey is the driftKey of code that is gone. A move is often a cut and then a
// paste, after which a change to the code is still news.
func (n Note) goneKey(anchor book.Anchor) string { return key("gone", n.driftKey(anchor)) }

func (n Note) keys() []string {
	keys := []string{n.titleKey()}
	if n.Whole {
		keys = append(keys, n.wholeKey(), n.givenKey(), n.latestKey())
	}
	return append(keys, n.driftKeys...)
}

// repeats finds the notes whose text came earlier in a list.
type repeats map[string]bool

// add reports whether the note, or one that says the same, was added before.
func (seen repeats) add(n Note) bool {
	content := n.content()
	repeated := seen[content]
	seen[content] = true
	return repeated
}

// isHeading reports whether a node only names those under it. One with no children may be all title.
func isHeading(b *book.Book, n *book.Node) bool { return !hasText(n) && b.ChildCount(n.ID) > 0 }

func hasText(n *book.Node) bool { return strings.TrimSpace(n.Body) != "" }

// current reports whether a node may be delivered: it is active, not retired and not superseded.
func current(b *book.Book, n *book.Node) bool {
	return n.Status == book.Active && !b.Head().Archived && !b.Retired(n.ID) && !superseded(b, n)
}

// superseded ignores the claim of a draft, which nobody has accepted yet.
func superseded(b *book.Book, n *book.Node) bool {
	if b.SupersededBy(n.ID) == nil {
		return false
	}
	for _, link := range b.Backlinks(n.ID) {
		if link.Rel == book.RelSupersedes && link.Source.Status == book.Active && !b.Retired(link.Source.ID) {
			return true
		}
	}
	return false
}
