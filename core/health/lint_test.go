package health

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const now book.Time = 1772355600000

// tree is a node with its children. What it leaves unset is active content, updated now.
type tree struct {
	book.Node
	children []tree
}

func note(title string) tree { return tree{Node: book.Node{Title: title}} }

func section(title string, children ...tree) tree {
	return tree{book.Node{Title: title, Type: book.Section}, children}
}

func (t tree) with(change func(*book.Node)) tree {
	change(&t.Node)
	return t
}

func (t tree) status(status book.Status) tree {
	return t.with(func(n *book.Node) { n.Status = status })
}

func (t tree) aged(age book.Time) tree {
	return t.with(func(n *book.Node) { n.UpdatedAt = now - age })
}

func (t tree) keys(keys ...string) tree {
	t.Properties = map[string]string{}
	for _, key := range keys {
		t.Properties[key] = "true"
	}
	return t
}

func grow(t *testing.T, top ...tree) *book.Book {
	t.Helper()
	var nodes []*book.Node
	var add func(parent book.ID, family []tree)
	add = func(parent book.ID, family []tree) {
		for _, member := range family {
			n := &member.Node
			n.ID, n.Parent = book.NewID(), parent
			if n.Type == "" {
				n.Type = book.Content
			}
			if n.Status == "" {
				n.Status = book.Active
			}
			nodes = append(nodes, n)
			add(n.ID, member.children)
		}
	}
	add(book.Root, top)
	empty, _ := book.New("b", "B", 4)
	e := empty.Edit(book.Actor{}, now)
	if err := e.Replace("B", 4, nodes); err != nil {
		t.Fatal(err)
	}
	return e.Book()
}

// undated returns the book with no time of update on one node.
func undated(t *testing.T, b *book.Book, number string) *book.Book {
	t.Helper()
	n := *b.AtNumber(number)
	n.UpdatedAt = 0
	next, err := b.Advance(b.Head(), []book.Change{{Node: n.ID, After: &n}})
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func expectFindings(t *testing.T, b *book.Book, check Check, tune func(*Options), want ...string) Result {
	t.Helper()
	options := DefaultOptions(now)
	options.Checks = []Check{check}
	if tune != nil {
		tune(&options)
	}
	results, err := Lint(t.Context(), b, options)
	if err != nil || len(results) != 1 {
		t.Fatalf("got %v, %v", results, err)
	}
	var got []string
	for _, f := range results[0].Findings {
		var numbers []string
		for _, n := range f.Nodes {
			numbers = append(numbers, b.Number(n.ID))
		}
		got = append(got, strings.Join(numbers, ", ")+": "+f.Detail)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got\n%s\nwant\n%s", check, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return results[0]
}

func TestShapeChecksIgnoreRetiredNodes(t *testing.T) {
	b := grow(t, note("Loose"), note("Gone").status(book.Archived), section("Bare"),
		section("Emptied", note("Old").status(book.Archived)), section("Attic", section("Box")).status(book.Archived))
	expectFindings(t, b, RootContent, nil, `1: "Loose" is a content node at the root`)
	expectFindings(t, b, EmptySections, nil, `3: section "Bare" has no children`)
}

func TestSimilarTitles(t *testing.T) {
	b := grow(t, note("Error handling"), note("Error handling tips"), note("C"), note("C++"), note(" c"),
		note("言語入門"), note("言語入門編"), note("—"), note("—"), note("Error handling").status(book.Archived))
	all := []string{`3, 5: "C" ~ " c" (similarity 1.00)`, `6, 7: "言語入門" ~ "言語入門編" (similarity 0.75)`,
		`1, 2: "Error handling" ~ "Error handling tips" (similarity 0.67)`}
	if r := expectFindings(t, b, SimilarTitles, nil, all...); r.AtLeast || r.Findings[2].Score != 0.67 {
		t.Errorf("got %+v", r)
	}
	expectFindings(t, b, SimilarTitles, func(o *Options) { o.Threshold = 0.75 }, all[:2]...)
	if r := expectFindings(t, b, SimilarTitles, func(o *Options) { o.Offset, o.Limit = 1, 1 }, all[1]); r.Total != 3 {
		t.Errorf("counted %d", r.Total)
	}
}

func TestPropertyKeyVariantsNameTheUsersOfOtherSpellings(t *testing.T) {
	b := grow(t, note("a").keys("added_by", "tag"), note("b").keys("Added-By", "added by", "Tag"), note("c").keys("added_by", "other"),
		note("d").keys("Other").status(book.Archived))
	expectFindings(t, b, PropertyKeyVariants, nil,
		`2: property key variants: "Added-By" ×1, "added by" ×1, "added_by" ×2 (most used: "added_by")`,
		`1: property key variants: "Tag" ×1, "tag" ×1 (most used: "Tag")`)
}

func TestStaleDrafts(t *testing.T) {
	b := undated(t, grow(t, note("Edge").status(book.Draft).aged(90*day), note("Old").status(book.Draft).aged(120*day+5),
		note("Undated").status(book.Draft), note("Active").aged(200*day)), "3")
	old, never := `2: draft "Old": last updated 120 days ago`, `3: draft "Undated": never updated`
	expectFindings(t, b, StaleDrafts, nil, old, never)
	expectFindings(t, b, StaleDrafts, func(o *Options) { o.StaleDays = 0 }, `1: draft "Edge": last updated 90 days ago`, old, never)
	expectFindings(t, b, StaleDrafts, func(o *Options) { o.StaleDays = math.MaxInt }, never)
}

func TestDanglingLinks(t *testing.T) {
	gone := book.NewID()
	linked := note("T").with(func(n *book.Node) { n.Links = []book.Link{{Rel: "see_also", Target: gone}} })
	expectFindings(t, grow(t, linked, linked.status(book.Archived)), DanglingLinks, nil,
		fmt.Sprintf(`1: "T" has a see_also link to %s, which is not in the book`, gone))
}

func TestStaleProposalsGiveEveryReason(t *testing.T) {
	fresh := func(n *book.Node) { n.Proposal = &book.Proposal{Title: new("x"), Base: n.Fingerprint(), At: now} }
	stale := func(n *book.Node) { n.Proposal = &book.Proposal{Title: new("x"), By: "lee", At: now - 100*day} }
	expectFindings(t, grow(t, note("Fine").with(fresh), note("T").with(stale).status(book.Archived)), StaleProposals, nil,
		`2: pending revision of "T" by lee: the node is archived; the node changed since; proposed 100 days ago`)
}

func TestInjectBudgetCountsBytesThatAreInjected(t *testing.T) {
	rule := func(title string, chars int) tree {
		return note(title).keys("inject").with(func(n *book.Node) { n.Body = strings.Repeat("規", chars) })
	}
	expectFindings(t, grow(t, rule("A", 3000), rule("B", 9000).status(book.Draft)), InjectBudget, nil)
	expectFindings(t, grow(t, rule("A", 200), rule("B", 3000)), InjectBudget, nil,
		`2, 1: the text of 2 injected nodes takes 9614 bytes, too much for the 9500 of a conversation's start; the longest is "B" (9007)`)
}

func TestRulesThatDeliverNothingAreFound(t *testing.T) {
	rule := func(title, body, key, value string) tree {
		return note(title).with(func(n *book.Node) { n.Body, n.Properties = body, map[string]string{key: value} })
	}
	b := grow(t, rule("Bare", " ", "inject", "true"), rule("Scoped", "", "applies_to", "*.go"), rule("Fine", "Text.", "inject", "all"),
		rule("Off", "", "inject", "false"), rule("Yes", "Text.", "inject", "yes"), rule("Brace", "Text.", "applies_to", "*.md, *.{ts"))
	expectFindings(t, b, EmptyRules, nil,
		`1: rule "Bare" has no text: only its title is delivered`, `2: rule "Scoped" has no text: only its title is delivered`)
	expectFindings(t, b, MalformedRules, nil,
		`5: "Yes": inject is "yes", which injects nothing: use true or all`, `6: "Brace": the glob "*.{ts" of applies_to is malformed`)
}

// files is code without a grammar, by path.
type files map[string]string

func (files) Scheme(string) string                 { return "" }
func (files) Files(context.Context) []string       { return nil }
func (files) Repository(context.Context) string    { return "" }
func (files) Foreign(context.Context, string) bool { return false }

func (f files) Fingerprints(_ context.Context, path string) (*code.Fingerprints, error) {
	if content, found := f[path]; found {
		return &code.Fingerprints{Bytes: content}, nil
	}
	return nil, fault.NotFound
}

func TestDriftedAnchors(t *testing.T) {
	source := files{"same": "1", "edited": "1", "deleted": "1"}
	checker := code.NewAnchors(source)
	anchors, err := checker.Resolve(t.Context(), []string{"same", "edited", "deleted"})
	if err != nil {
		t.Fatal(err)
	}
	source["edited"] = "2"
	delete(source, "deleted")
	anchored := note("T").with(func(n *book.Node) { n.Anchors = anchors })
	b := grow(t, anchored, anchored.status(book.Archived))
	expectFindings(t, b, DriftedAnchors, func(o *Options) { o.Anchors = checker },
		`1: "T" is anchored to edited, which is changed`, `1: "T" is anchored to deleted, which is missing`)
	if r := expectFindings(t, b, DriftedAnchors, nil); !strings.HasPrefix(r.Note, "3 anchors not checked") {
		t.Errorf("without code the note is %q", r.Note)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, tune := range map[string]func(*Options){
		`unknown check "typo"`: func(o *Options) { o.Checks = []Check{"typo"} },
		"threshold 0":          func(o *Options) { o.Threshold = 0 },
		"threshold 1.1":        func(o *Options) { o.Threshold = 1.1 },
		"threshold NaN":        func(o *Options) { o.Threshold = math.NaN() },
		"limit":                func(o *Options) { o.Limit = 0 },
		"stale_days":           func(o *Options) { o.StaleDays = -1 },
	} {
		options := DefaultOptions(now)
		tune(&options)
		if _, err := Lint(t.Context(), grow(t), options); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStats(t *testing.T) {
	linked := func(n *book.Node) {
		n.Links, n.Proposal = []book.Link{{Rel: "r", Target: book.NewID()}}, &book.Proposal{Title: new("x")}
	}
	b := undated(t, grow(t,
		section("A", note("a").keys("inject").aged(7*day), note("b").keys("inject", "k").status(book.Draft).aged(7*day+1)),
		section("B", note("c").keys("inject").aged(90*day)).status(book.Archived).aged(91*day),
		section("C").with(linked), note("d")), "4")
	got, _ := json.Marshal(StatsOf(b, now))
	const want = `{"nodes":7,"sections":3,"contents":4,"max_depth":2,"mean_depth":1.43,"children":{"max":2,"mean":1,"histogram":[` +
		`{"children":"0","sections":1},{"children":"1","sections":1},{"children":"2-5","sections":1},{"children":"6-10","sections":0},` +
		`{"children":"11-50","sections":0},{"children":"\u003e50","sections":0}]},"by_status":{"active":5,"archived":1,"draft":1},"injected":1,` +
		`"updated":{"last_7d":3,"last_30d":1,"last_90d":1,"older":1,"unknown":1},"property_keys":2,"links":1,"pending_proposals":1}`
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if empty := StatsOf(grow(t), now); empty.MeanDepth != 0 || empty.Children.Mean != 0 || len(empty.Children.Histogram) != 6 {
		t.Errorf("an empty book gave %+v", empty)
	}
}
