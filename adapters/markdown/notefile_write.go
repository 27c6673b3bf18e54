package markdown

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
)

var (
	plainKey   = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	plainValue = regexp.MustCompile(`^([A-Za-z]([\w./ -]*[\w./])?|-?[1-9][0-9]{0,8})$`)
	// listKeys are the properties that Obsidian wants as lists.
	listKeys = []string{"tags", "aliases", "cssclasses"}
)

// formatNote returns the file of a node in a folder book. name is that of the
// file or, with forFolder, of the folder. Of the file's old text, which may be "",
// it keeps every front-matter entry that the node does not contradict. former
// is front matter that the note once had, and spells the properties that come back.
func formatNote(n *book.Node, name string, forFolder bool, old, former string) string {
	t, err := cutNote(cmp.Or(old, former))
	if err != nil {
		t = &noteText{entries: []string{""}}
	}
	nested := t.placeProperties(n.Properties, typedEntries(former))
	t.entries[t.ours] = commentsIn(t.entries[t.ours]) + formatOurEntry(n, norm.NFC.String(name), forFolder, nested)
	return t.withBody(n.Body)
}

func (t *noteText) withBody(body string) string {
	text := fence + "\n" + strings.Join(t.entries, "") + fence + "\n"
	if body != "" {
		text += body + "\n"
	}
	if t.crlf && !strings.Contains(body, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// commentsIn returns what a person noted among our keys, as lines to put above them.
func commentsIn(entry string) string {
	if !strings.Contains(entry, "#") {
		return ""
	}
	var comments strings.Builder
	for _, t := range lexer.Tokenize(entry) {
		if t.Type == token.CommentType {
			comments.WriteString("#" + t.Value + "\n")
		}
	}
	return comments.String()
}

// placeProperties makes top-level entries of properties, where Obsidian and
// GitHub show them. It returns those that would not read back from there.
func (t *noteText) placeProperties(properties map[string]string, typed map[[2]string]string) (nested map[string]string) {
	had := withTopLevel(nil, t.theirs().properties)
	for _, key := range slices.Sorted(maps.Keys(merged(had, properties))) {
		value, wanted := properties[key]
		if old, present := had[key]; present && wanted && old == value {
			continue
		}
		entry := ""
		if wanted && len(properties) < book.MaxProperties-2 {
			entry = cmp.Or(typed[[2]string{key, value}], topLevelEntry(key, value))
		}
		t.replaceEntry(key, entry)
		if wanted && entry == "" {
			nested = merged(nested, map[string]string{key: value})
		}
	}
	return nested
}

// topLevelEntry returns "" for a property that cannot be one.
func topLevelEntry(key, value string) string {
	if !plainKey.MatchString(key) || key+":" == ourKey {
		return ""
	}
	spellings := []string{key + ": " + scalar(value) + "\n"}
	if slices.Contains(listKeys, key) && value != "" {
		list := key + ":\n"
		for item := range strings.SplitSeq(value, ", ") {
			list += "  - " + scalar(item) + "\n"
		}
		spellings = slices.Insert(spellings, 0, list)
	}
	for _, entry := range spellings {
		if back, found := withTopLevel(nil, parseFrontMatter(entry).properties)[key]; found && back == value {
			return entry
		}
	}
	return ""
}

func scalar(value string) string {
	if plainValue.MatchString(value) && !strings.EqualFold(value, "null") {
		return value
	}
	return strconv.Quote(value)
}

// replaceEntry puts entry, or nothing, where a key was. A new key goes above ours.
func (t *noteText) replaceEntry(key, entry string) {
	placed := false
	for i, old := range t.entries {
		first, _, _ := strings.Cut(old, "\n")
		if head := entryStart.FindStringSubmatch(first); i == t.ours || head == nil || unquote(head[1]) != key {
			continue
		}
		t.entries[i] = ""
		if !placed {
			t.entries[i], placed = entry, true
		}
	}
	if !placed {
		t.entries = slices.Insert(t.entries, t.ours, entry)
		t.ours++
	}
}

// formatOurEntry leaves out defaults, and all that changes with another note.
func formatOurEntry(n *book.Node, name string, forFolder bool, nested map[string]string) string {
	var w yamlWriter
	w.WriteString(ourKey + "\n")
	w.bare("  id", n.ID)
	titled := n.Title != titleOfName(name)
	if titled {
		w.optional("  title", &n.Title)
	}
	if titled || forFolder {
		w.text("  name", name)
	}
	if forFolder {
		w.bare("  folder", true)
	}
	if n.Type != book.Content {
		w.bare("  type", n.Type)
	}
	if n.Status != book.Active {
		w.bare("  status", n.Status)
	}
	if n.Order != folderbook.OrderOfName(name) {
		w.text("  order", n.Order)
	}
	w.text("  placeholder", n.Placeholder)
	w.pairs("  ", "properties", nested)
	w.relations(n)
	w.proposal(n.Proposal)
	w.origin(n.Origin)
	w.stamp("  verified_at", n.VerifiedAt)
	w.text("  verified_by", n.VerifiedBy)
	w.markers(n.Body)
	return w.String()
}

// markers counts the conflicts that a body quotes, so that they are not taken for git's.
func (w *yamlWriter) markers(body string) {
	if quoted := len(conflictsIn(body)); quoted > 0 {
		w.bare("  quoted_conflicts", quoted)
	}
}
