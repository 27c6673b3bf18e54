package search

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/internal/titlewords"
)

var sampleWords = strings.Fields(`deploy deploys deployment the of red fox foxes getUserName user 東京 東京都 café docker socket dokcer depl " "`)

func drawText(t *rapid.T, least, most int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(sampleWords), least, most).Draw(t, "words"), " ")
}

// drawEdit makes a few random edits. One that the book refuses is no edit.
func drawEdit(t *rapid.T, b *book.Book) *book.Book {
	return edit(t, b, func(e *book.Editor) {
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			ids := []book.ID{book.Root}
			for v := range e.Book().All() {
				ids = append(ids, v.ID)
			}
			id, other := rapid.SampledFrom(ids).Draw(t, "node"), rapid.SampledFrom(ids).Draw(t, "other")
			position := rapid.IntRange(0, e.Book().ChildCount(other)).Draw(t, "position")
			title, body := drawText(t, 1, 4), drawText(t, 0, 8)
			switch rapid.IntRange(0, 10).Draw(t, "kind") {
			case 0:
				_, _ = e.Remove(id)
			case 1, 2:
				_, _ = e.Move(id, other, position)
			case 3:
				_, _ = e.Update(id, book.Patch{Title: &title, Body: &body})
			case 4:
				_, _ = e.Update(id, book.Patch{SetProperties: map[string]string{title: body}})
			case 5:
				_, _ = e.Update(id, book.Patch{Status: rapid.SampledFrom([]book.Status{book.Active, book.Draft, book.Archived}).Draw(t, "status")})
			case 6:
				_, _ = e.Link(id, other, "see_also")
			default:
				_, _ = e.Create(other, position, book.NewNode{Title: title, Body: body})
			}
		}
	})
}

// walkVersions visits random versions of a book as it is edited, older ones too.
func walkVersions(t *rapid.T, visit func(*book.Book)) {
	versions := []*book.Book{outline(t)}
	for range rapid.IntRange(1, 40).Draw(t, "steps") {
		versions = append(versions, drawEdit(t, versions[len(versions)-1]))
		visit(versions[max(0, len(versions)-rapid.SampledFrom([]int{1, 1, 1, 2, 5}).Draw(t, "back"))])
	}
}

func TestAFollowingIndexRanksAsAFreshOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var following Index
		walkVersions(t, func(b *book.Book) {
			q := Query{Text: drawText(t, 1, 5), IncludeRetired: rapid.Bool().Draw(t, "retired"), Limit: 100}
			if got, want := following.Search(b, q), new(Index).Search(b, q); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q after edits gives\n%v, and afresh\n%v", q.Text, got, want)
			}
		})
	})
}

func TestEndlessEditsDoNotGrowTheIndex(t *testing.T) {
	b := outline(t, "A | fox", "B | fox")
	var x Index
	var similar Titles
	for i := range 2000 {
		title := fmt.Sprint("word", i)
		b = edit(t, b, func(e *book.Editor) { must(e.Update(b.Child(book.Root, 0).ID, book.Patch{Title: &title})) })
		wantHits(t, title, x.Search(b, Query{Text: title}), title)
		similar.Similar(b, b.Child(book.Root, 0))
	}
	if len(x.corpus.words) > 2*slack || len(similar.table.titles) > 2*slack {
		t.Errorf("two nodes left %d words and %d titles", len(x.corpus.words), len(similar.table.titles))
	}
}

func TestAnEditIndexesOnlyWhatChanged(t *testing.T) {
	b := zipfBook(500, true)
	var x Index
	n := x.Search(b, Query{Text: "aardvark"}).Hits[0].Node
	b = edit(t, b, func(e *book.Editor) { must(e.Update(n.ID, book.Patch{Append: " zebra"})) })
	if wantHits(t, "the new word", x.Search(b, Query{Text: "zebra"}), n.Title); len(x.corpus.texts) != 501 {
		t.Errorf("the index has %d texts, want the 500 it had and one more", len(x.corpus.texts))
	}
}

func TestConcurrentSearchesOfDifferentVersions(t *testing.T) {
	old := outline(t, "A | fox")
	now := edit(t, old, func(e *book.Editor) { must(e.Create(book.Root, 1, book.NewNode{Title: "B", Body: "fox"})) })
	var x Index
	var group sync.WaitGroup
	for _, b := range []*book.Book{old, now, old, now} {
		group.Go(func() {
			for range 200 {
				if r := x.Search(b, Query{Text: "fox"}); r.Matches != b.Len() {
					t.Errorf("found %q in a version of %d nodes", titles(r), b.Len())
					return
				}
			}
		})
	}
	group.Wait()
}

// likeness is the rule for similar titles, spelled out the slow way.
func likeness(a, b string) float64 {
	x, y := titlewords.Of(a), titlewords.Of(b)
	shared := len(slices.DeleteFunc(slices.Clone(x), func(token string) bool { return !slices.Contains(y, token) }))
	if shared*5 < (len(x)+len(y)-shared)*3 || shared == 0 || len(x) == 1 && !titlewords.Same(a, b) {
		return 0
	}
	return float64(shared) / float64(len(x)+len(y)-shared)
}

func TestSimilarAgreesWithComparingEveryTitle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var index Titles
		walkVersions(t, func(b *book.Book) {
			for n := range b.Nodes() {
				var want, got float64
				for v := range b.Query(book.Query{Status: book.Active}) {
					if v.ID != n.ID {
						want = max(want, likeness(n.Title, v.Title))
					}
				}
				similar := index.Similar(b, n)
				if similar != nil {
					got = likeness(n.Title, similar.Title)
				}
				if got != want || similar != nil && (got == 0 || similar != b.Node(similar.ID)) {
					t.Fatalf("%q is like %v by %v, want %v", n.Title, similar, got, want)
				}
			}
		})
	})
}

func TestSimilarAmongManyTitlesOfTheSameWords(t *testing.T) {
	lines := []string{"How to set up the server", "How to set up the mail relay"}
	for i := range 2 * maxComparisons {
		lines = append(lines, fmt.Sprint("How to set up the server number ", i))
	}
	b := outline(t, lines...)
	var index Titles
	for title, want := range map[string]string{"The server: how to set up": lines[0], "How to set up a mail relay": lines[1]} {
		if got := index.Similar(b, &book.Node{Title: title}); got == nil || got.Title != want {
			t.Errorf("%q is like %v, want %q", title, got, want)
		}
	}
}
