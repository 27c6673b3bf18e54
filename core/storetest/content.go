package storetest

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// fullNode returns a node with every field set, and text wherever text can go.
func fullNode(parent book.ID, position int, text string) *book.Node {
	return &book.Node{
		ID: book.NewID(), Parent: parent, Order: book.OrderAt(position), Type: book.Section, Status: book.Draft,
		Title: text + "t", Body: text, Placeholder: "p" + text,
		Properties: map[string]string{text: text, "empty": ""},
		Links:      []book.Link{{Rel: text, Target: parent}, {Rel: "dangling", Target: book.NewID()}},
		Proposal: &book.Proposal{
			Title: new("pt" + text), Body: new("pb" + text), Properties: map[string]string{"pp": text},
			PropertiesPatch: map[string]string{text: "patch"}, Base: "base", By: "by" + text, Person: true, Note: "note" + text, At: epoch + 1,
		},
		Anchors:   []book.Anchor{{Target: text, Fingerprint: "fingerprint", Scheme: "scheme", Repository: "repository"}},
		Origin:    &book.Origin{Source: "source", Path: text, Headings: []string{text, "second"}, Occurrence: 2, Hash: "hash"},
		UpdatedAt: epoch + 2, VerifiedAt: epoch + 3, VerifiedBy: "v" + text, Version: 1,
	}
}

// requireFilled fails for a field that was added to book.Node but not to fullNode.
func (f fixture) requireFilled(path string, v reflect.Value) {
	f.Helper()
	switch {
	case v.IsZero():
		f.Fatalf("the suite does not set %s", path)
	case v.Kind() == reflect.Pointer:
		f.requireFilled(path, v.Elem())
	case v.Kind() == reflect.Slice:
		f.requireFilled(path, v.Index(0))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			f.requireFilled(path+"."+field.Name, value)
		}
	}
}

// put stores node states as they are, past the limits that an editor would apply.
func (f fixture) put(m model, author string, nodes ...*book.Node) model {
	f.Helper()
	next := f.next(m, func(e *book.Editor) error {
		settings := m.book.Head().Settings
		settings.Archived = !settings.Archived
		return e.Configure(settings)
	})
	commit := &next.commits[len(next.commits)-1]
	commit.Tool, commit.Author = author, author
	for _, n := range nodes {
		commit.Changes = append(commit.Changes, book.Change{Action: book.ActionUpdate, At: commit.At, Node: n.ID, Before: m.book.Node(n.ID), After: n})
	}
	var err error
	next.book, err = m.book.Advance(next.book.Head(), commit.Changes)
	f.ok(err)
	f.ok(f.send(f.store, m, next))
	got, _ := f.caughtUp(f.store, m.book.Slug(), m.book)
	f.equalBooks("caught up", got, next.book)
	return next
}

func everyNodeFieldIsKept(f fixture) {
	nodes := notes(2)
	full := fullNode(nodes[0].ID, 0, "text")
	f.requireFilled("Node", reflect.ValueOf(full))
	m := f.install(f.draft("notes", append(nodes, full)...))
	loaded, _ := f.caughtUp(f.store, "notes", nil)
	if got := loaded.Node(full.ID); !reflect.DeepEqual(got, full) {
		f.Errorf("loaded node:\n got %s\nwant %s", show(got), show(full))
	}

	// An update both clears every field and sets it.
	bare := &book.Node{ID: full.ID, Order: book.OrderAt(9), Type: book.Content, Status: book.Archived, Version: 2}
	filled := fullNode(nodes[0].ID, 1, "other")
	filled.ID = nodes[1].ID
	m = f.put(m, "", bare, filled)
	f.holds(m)

	// In a proposal, empty is not the same as absent.
	clearing := *filled
	clearing.Proposal = &book.Proposal{Body: new(""), Properties: map[string]string{}}
	f.holds(f.put(m, "", &clearing))
}

var awkwardTexts = []string{
	`printf("hi\n")`, `C:\new\`, `\u0000`, `\\u0000`, `\N`, `\.`, `\x00`,
	"?", "?0 ?name $1 :a @b", "% _ %s", `'; DROP TABLE nodes; --`, `"{a,b}"`, "null", "NULL", "{}", "007", "1e3", "2026-03-01 09:00:00",
	" padded ", "tab\tline\nreturn\r\n", "\x01\x1f\x7f", "<b>&amp;</b>", "\u2028\u2029\ufeff\ufffd\uffff", "e\u0301 é İ ß 日本語 🌳",
}

func awkwardTextIsKept(f fixture) {
	root, all := notes(1)[0], strings.Join(awkwardTexts, "")
	nodes := []*book.Node{root}
	for i, text := range awkwardTexts {
		nodes = append(nodes, fullNode(root.ID, i, text))
	}
	m := f.draft("notes", nodes...)
	head := m.book.Head()
	head.Title, m.commits[0].Author = all, all
	var err error
	m.book, err = book.Build(head, nodes)
	f.ok(err)
	f.holds(f.install(m))

	for i, text := range awkwardTexts {
		n := fullNode(root.ID, i, text)
		n.ID, n.Title = nodes[1+(i+1)%len(awkwardTexts)].ID, text
		m = f.put(m, text, n)
	}
	long := notes(1)[0]
	long.Body = strings.Repeat(all, book.MaxBodyBytes/len(all)+1)
	m = f.snapshot(f.put(m, "", long), all)
	f.holds(m)

	s, err := f.store.LoadSnapshot(f.Context(), "notes", m.snapshots[0].At)
	f.ok(err)
	restored, err := s.Book("notes")
	f.ok(err)
	for n := range m.book.Nodes() {
		equal(f, fmt.Sprintf("node %q is the same in the snapshot", n.Title), sameNode(restored.Node(n.ID), n), true)
	}
}
