package movein

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func idFor(letter rune) book.ID { return book.ID{byte(letter)} }

func idsFor(letters string) (ids []book.ID) {
	for _, letter := range letters {
		ids = append(ids, idFor(letter))
	}
	return ids
}

// sketch builds a book of one-letter nodes, each given as "letter:parent:children".
func sketch(roots string, nodes ...string) StoredBook {
	b := StoredBook{MaxDepth: 9, RootNodes: idsFor(roots), Nodes: map[book.ID]StoredNode{}}
	for _, node := range nodes {
		parts := strings.Split(node, ":")
		n := StoredNode{ID: idsFor(parts[0])[0], Title: parts[0], Type: "Content", Children: idsFor(parts[2])}
		if parts[1] != "" {
			n.Parent = &idsFor(parts[1])[0]
		}
		b.Nodes[n.ID] = n
	}
	return b
}

func shape(b *book.Book, parent book.ID) (text string) {
	for n := range b.Children(parent, 0) {
		if text += n.Title; b.ChildCount(n.ID) > 0 {
			text += "(" + shape(b, n.ID) + ")"
		}
	}
	return text
}

func mended(t *testing.T, stored StoredBook) (*book.Book, []string) {
	t.Helper()
	b, repairs, err := mend(stored, "notes", book.Version{Number: 1})
	if err != nil {
		t.Fatal(err)
	}
	return b, repairs
}

func wantRepairs(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("repairs:\n got %q\nwant %q", got, want)
	}
}

func TestDamagedTreeKeepsEveryNode(t *testing.T) {
	for name, test := range map[string]struct {
		stored  StoredBook
		shape   string
		repairs []string
	}{
		"sound":             {sketch("ba", "a::", "b::dc", "c:b:", "d:b:"), "b(dc)a", nil},
		"its own parent":    {sketch("z", "a:a:ba", "b:a:", "z::"), "za(b)", []string{"was its own parent"}},
		"orphan":            {sketch("z", "a:x:b", "b:a:", "z::"), "za(b)", []string{"was under the missing node"}},
		"cycle":             {sketch("z", "a:c:", "b:d:c", "c:b:da", "d:c:b", "z::"), "zc(d(b)a)", []string{"was its own ancestor"}},
		"unlisted":          {sketch("a", "a::c", "b:a:", "c:a:", "d::"), "a(cb)d", []string{`last under "a"`, "last under the top level"}},
		"listed elsewhere":  {sketch("ab", "a::", "b::c", "c:a:"), "ab(c)", []string{`but was listed under "b"`}},
		"listed by two":     {sketch("ab", "a::c", "b::c", "c:b:"), "ab(c)", []string{"listed 2 times"}},
		"listed twice":      {sketch("aba", "a::", "b::"), "ab", []string{"listed 2 times"}},
		"lists a lost node": {sketch("xa", "a::"), "a", []string{"the top level listed the missing node"}},
		"lists itself":      {sketch("a", "a::a"), "a", []string{"listed itself"}},
	} {
		t.Run(name, func(t *testing.T) {
			b, repairs := mended(t, test.stored)
			if got := shape(b, book.Root); got != test.shape {
				t.Errorf("got %s, want %s", got, test.shape)
			}
			wantRepairs(t, repairs, test.repairs...)
		})
	}
}

func TestAnyDamageIsMendedTheSameWayEachTime(t *testing.T) {
	const letters = "abcdefghx"
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) (text string) {
		for range random.IntN(most + 1) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	for range 2000 {
		var nodes []string
		for _, letter := range letters[:8] {
			nodes = append(nodes, fmt.Sprintf("%c:%s:%s", letter, some(1), some(2)))
		}
		stored := sketch(some(2), nodes...)
		stored.MaxDepth = 1
		b, repairs := mended(t, stored)
		again, repairsAgain := mended(t, stored)
		if b.Len() != 8 || b.Head().MaxDepth != b.Totals(book.Root).Height || shape(b, book.Root) != shape(again, book.Root) || !slices.Equal(repairs, repairsAgain) {
			t.Fatalf("%q became %s with max_depth %d, then %s", nodes, shape(b, book.Root), b.Head().MaxDepth, shape(again, book.Root))
		}
	}
}

func TestDepthLimitFitsTheTree(t *testing.T) {
	for stored, want := range map[int]int{0: 4, 1: 2, 2: 2, 64: 64, 255: 64} {
		sketched := sketch("a", "a::b", "b:a:")
		sketched.MaxDepth = stored
		if b, repairs := mended(t, sketched); b.Head().MaxDepth != want || (repairs == nil) != (stored == want) {
			t.Errorf("max_depth %d became %d with %q, want %d", stored, b.Head().MaxDepth, repairs, want)
		}
	}
}

func TestRowsAreListedUnderTheirParents(t *testing.T) {
	nodes := sketch("", "a::", "b::", "c:b:", "d:b:", "e:e:").Nodes
	stored := StoredBook{MaxDepth: 4}
	stored.SetRows([]StoredNode{nodes[idFor('d')], nodes[idFor('b')], nodes[idFor('e')], nodes[idFor('a')], nodes[idFor('c')]})
	b, repairs := mended(t, stored)
	if got := shape(b, book.Root); got != "b(dc)ae" {
		t.Errorf("got %s", got)
	}
	wantRepairs(t, repairs, "was its own parent")
}

func TestNilUUIDGetsAnotherIDEverywhere(t *testing.T) {
	stored := sketch("\x00", "\x00::b", "b:\x00:")
	top, child := stored.Nodes[book.Root], stored.Nodes[idFor('b')]
	top.Title, child.Links = "a", []book.Link{{Rel: "up"}}
	stored.Nodes[book.Root], stored.Nodes[child.ID] = top, child
	b, repairs := mended(t, stored)
	if shape(b, book.Root) != "a(b)" || b.Node(b.Node(child.ID).Links[0].Target) != b.Child(book.Root, 0) {
		t.Errorf("got %s with the links %v", shape(b, book.Root), b.Node(child.ID).Links)
	}
	wantRepairs(t, repairs, "had the id 00000000-")
}

func TestNULIsReplacedAndNamed(t *testing.T) {
	stored := sketch("a", "a::")
	n := stored.Nodes[idFor('a')]
	stored.Title, n.Body, n.Properties = "t\x00", `b`+"\x00"+`\u0000`, map[string]string{"k\x00": "one\x00", "k\uFFFD": "two"}
	n.Proposal = &StoredProposal{Title: new("\x00"), Base: (&book.Node{Title: n.Title, Body: n.Body, Properties: n.Properties}).Fingerprint()}
	stored.Nodes[n.ID] = n
	b, repairs := mended(t, stored)
	got := b.Node(n.ID)
	if b.Title() != "t\uFFFD" || got.Body != "b\uFFFD\\u0000" || !maps.Equal(got.Properties, map[string]string{"k\uFFFD\uFFFD": "one\uFFFD", "k\uFFFD": "two"}) {
		t.Errorf("got %q with %+v", b.Title(), got)
	}
	if err := got.CheckStorable(); err != nil || got.Proposal.Base != got.Fingerprint() {
		t.Errorf("the revision went stale, or: %v", err)
	}
	wantRepairs(t, repairs, "had NUL in its body, properties, proposal", "the book's title had NUL")
}

func TestEveryStoredFieldIsRead(t *testing.T) {
	const id, other = "61000000-0000-0000-0000-000000000000", "62000000-0000-0000-0000-000000000000"
	var scrub scrubber
	got, err := scrub.nodeState([]byte(`{"id":"` + id + `","parent":"` + other + `","children":[],"title":"","body":"b","placeholder":"p",
		"node_type":"Section","properties":{"k":"v"},"status":"archived","updated_at":"1970-01-01T00:00:01.5Z",
		"verified_at":"1970-01-01T00:00:02.0009+09:00","verified_by":"v","links":[{"rel":"r","target":"` + other + `"}],
		"proposal":{"title":"t","body":{"set":"clear"},"properties":{},"properties_patch":{"a":"b"},"base":"ff","by":"y","note":"n","at":"1970-01-01T00:00:03Z"}}`))
	want := &book.Node{
		ID: idFor('a'), Parent: idFor('b'), Body: "b", Placeholder: "p", Type: book.Section, Status: book.Archived, Version: 1,
		Properties: map[string]string{"k": "v"}, UpdatedAt: 1500, VerifiedAt: 2000, VerifiedBy: "v", Links: []book.Link{{Rel: "r", Target: idFor('b')}},
		Proposal: &book.Proposal{
			Title: new("t"), Body: new("clear"), Properties: map[string]string{}, PropertiesPatch: map[string]string{"a": "b"},
			Base: "ff", By: "y", Note: "n", At: 3000,
		},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	var p StoredProposal
	if err := json.Unmarshal([]byte(`{"body":"clear"}`), &p); err != nil || p.Body == nil || *p.Body != "" {
		t.Errorf("a proposal to clear the body: got %v, %v", p.Body, err)
	}
}

func TestMalformedNodeIsRefused(t *testing.T) {
	for field, want := range map[string]string{
		`"node_type":"Chapter"`:               `unknown node type "Chapter"`,
		`"status":"done"`:                     `unknown status "done"`,
		`"updated_at":1740819600000`:          "updated_at cannot be a JSON number",
		`"updated_at":"2026-03-01"`:           "is not a time",
		`"updated_at":"2026-13-01T09:00:00Z"`: "is not a time",
		`"properties":{"inject":true}`:        "cannot be a JSON bool",
		`"proposal":{"body":"text"}`:          "proposal's body",
		"\"title\":\"caf\xe9\"":               "not valid UTF-8",
	} {
		var scrub scrubber
		if _, err := scrub.nodeState([]byte(`{"node_type":"Content",` + field + `}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", field, err, want)
		}
	}
}

func TestEveryNameGetsASlugOfItsOwn(t *testing.T) {
	long := strings.Repeat("x", 300)
	names := []string{"my notes", "my-notes", "my.notes", "(work log)", "日本語", "中文", "2026", long, long + "y"}
	slugs := slugsFor(names)
	for name, want := range map[string]string{"my-notes": "my-notes", "(work log)": "work-log", "2026": "2026"} {
		if slugs[name] != want {
			t.Errorf("%q got %q, want %q", name, slugs[name], want)
		}
	}
	taken := map[string]bool{}
	for name, slug := range slugs {
		if err := book.CheckSlug(slug); err != nil || taken[slug] {
			t.Errorf("%q got %q, which is taken or: %v", name, slug, err)
		}
		taken[slug] = true
	}
	if slices.Reverse(names); len(slugs) != len(names) || !maps.Equal(slugsFor(names), slugs) {
		t.Error("the slugs depend on the order of the names")
	}
}
