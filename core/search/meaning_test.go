package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// near gives the notes of these titles their similarities, and the others no vector.
func near(b *book.Book, similarities map[string]float32) meaning.Comparison {
	var matches []meaning.Match
	for title, similarity := range similarities {
		matches = append(matches, meaning.Match{Node: titled(b, title), Similarity: similarity})
	}
	return meaning.Comparison{Matches: map[*book.Book][]meaning.Match{b: matches}}
}

func payments(t *testing.T) *book.Book {
	t.Helper()
	return outline(t,
		"Idempotency | Send a key with each charge. | team=pay",
		"Invoices | Customers get one each month. | team=books",
		"Old way | Lock the cart. | status=archived",
		"Helper | Call retryLater when it fails.",
		"Lunch | At noon.",
	)
}

func TestMeaningFindsWhatSharesNoWordWithinTheQuerysBounds(t *testing.T) {
	b := payments(t)
	similarities := near(b, map[string]float32{"Idempotency": 0.6, "Invoices": 0.2, "Old way": 0.9, "Helper": 0.1, "Lunch": 0})
	search := func(q Query) Results {
		q.Meaning = similarities
		return new(Index).Search(b, q)
	}
	const question = "customers are billed double"
	found := search(Query{Text: question})
	wantHits(t, "the question", found, "Idempotency", "Invoices")
	if first, second := found.Hits[0], found.Hits[1]; !first.ByMeaning || first.Snippet != first.Node.Body || second.ByMeaning || found.Matches != 2 {
		t.Errorf("got %+v", found)
	}
	wantHits(t, "no known word", search(Query{Text: "billed double", Limit: 1}), "Idempotency")
	wantHits(t, "the second page", search(Query{Text: question, Offset: 1}), "Invoices")
	wantHits(t, "with retired notes", search(Query{Text: question, IncludeRetired: true}), "Old way", "Idempotency", "Invoices")
	wantHits(t, "a filter", search(Query{Text: question, Filter: map[string]string{"team": "books"}}), "Invoices")
	wantHits(t, "a subtree", search(Query{Text: question, Root: titled(b, "Invoices").ID}), "Invoices")
	wantHits(t, "a phrase", search(Query{Text: `billed "each month"`}), "Invoices")
	wantHits(t, "a phrase that nothing has", search(Query{Text: `"billed double"`}))
	for query, want := range map[string]string{"retryLater": "Helper", "who is billed by retryLater": "Helper", "lunch": "Lunch", "noon": "Lunch"} {
		if got := titles(search(Query{Text: query})); got[0] != want {
			t.Errorf("the name %s found %q", query, got)
		}
	}
}

func TestTheSnippetIsFromTheNearestPassageWhereMeaningLeads(t *testing.T) {
	filler := strings.Repeat("Lunch is at noon. ", 40)
	b := outline(t, "Payments handbook | Customers come first. "+filler+"\n\nSend a key with each charge. "+filler)
	n := titled(b, "Payments handbook")
	nearest := meaning.Match{Node: n, Similarity: 0.6, Start: int32(meaning.Passages(n)[1].Start)}
	comparison := meaning.Comparison{Matches: map[*book.Book][]meaning.Match{b: {nearest}}}
	for query, want := range map[string]string{
		"billed double":             "Send a key",
		"payments billed double":    "Send a key",
		"customers billed double":   "Send a key",
		`"customers" billed double`: "Customers come",
		"customers":                 "Customers come",
		"payments handbook":         "Customers come",
	} {
		if got := new(Index).Search(b, Query{Text: query, Meaning: comparison}).Hits[0].Snippet; !strings.HasPrefix(got, want) {
			t.Errorf("%s shows %q, want %q", query, got, want)
		}
	}
}

func TestANoteWithoutAVectorKeepsItsPlaceByWords(t *testing.T) {
	b := payments(t)
	const text = "customers each month"
	similarities := near(b, map[string]float32{"Idempotency": 0.5, "Lunch": 0.3})
	if got := titles(new(Index).Search(b, Query{Text: text, Meaning: similarities})); got[0] != "Invoices" {
		t.Errorf("search found %q", got)
	}
	if got := bearingTitles(text, near(b, map[string]float32{"Lunch": 0}), b); len(got) == 0 || got[0] != "Invoices" {
		t.Errorf("the prompt got %q", got)
	}
}

// bearingTitles returns nothing for a weak bearing, and marks with "~" a hit by meaning.
func bearingTitles(prompt string, c meaning.Comparison, books ...*book.Book) (found []string) {
	var sources []Source
	for _, b := range books {
		sources = append(sources, Source{new(Index), b})
	}
	bearing := BearingWithMeaning(sources, prompt, c, func(b *book.Book, n *book.Node) bool { return !b.Retired(n.ID) }, 8)
	for _, hit := range bearing.Hits {
		if bearing.Strength >= 1 {
			found = append(found, map[bool]string{true: "~"}[hit.ByMeaning]+hit.Node.Title)
		}
	}
	return found
}

func TestAPromptGetsNotesWhenWordsAndMeaningAddUp(t *testing.T) {
	b := payments(t)
	for _, c := range []struct {
		prompt       string
		similarities map[string]float32
		want         []string
	}{
		{"billed double", map[string]float32{"Idempotency": 0.8, "Lunch": 0.05}, []string{"~Idempotency"}},
		{"billed double", map[string]float32{"Idempotency": 0.3, "Lunch": 0.05}, nil},
		{"billed double", map[string]float32{"Old way": 0.9, "Lunch": 0}, nil},
		{"a double charge today", map[string]float32{"Idempotency": 0.5}, []string{"Idempotency"}},
		{"a double charge today", map[string]float32{"Idempotency": 0.05}, nil},
	} {
		if got := bearingTitles(c.prompt, near(b, c.similarities), b); !slices.Equal(got, c.want) {
			t.Errorf("%q with %v got %q, want %q", c.prompt, c.similarities, got, c.want)
		}
	}
}

func TestAPromptThatIsAsNearToEveryNoteGetsNone(t *testing.T) {
	b := outline(t, slices.Repeat([]string{"Notiz | Ein Satz."}, 100)...)
	var matches []meaning.Match
	for n := range b.Nodes() {
		matches = append(matches, meaning.Match{Node: n, Similarity: 0.6})
	}
	if got := bearingTitles("vielen Dank", meaning.Comparison{Matches: map[*book.Book][]meaning.Match{b: matches}}, b); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestTheEarlierLayerWinsAmongNotesThatAreAboutAsNear(t *testing.T) {
	own, shared := outline(t, "Own | Send a key."), outline(t, "Shared | Lock the cart.")
	c := near(own, map[string]float32{"Own": 0.7})
	c.Matches[shared] = near(shared, map[string]float32{"Shared": 0.75}).Matches[shared]
	if got := bearingTitles("billed double", c, own, shared); !slices.Equal(got, []string{"~Own", "~Shared"}) {
		t.Errorf("got %q", got)
	}
}
