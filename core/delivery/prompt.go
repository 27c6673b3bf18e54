package delivery

import (
	"context"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// How many notes a prompt gets.
const (
	mostWhole   = 3
	mostByTitle = 5
)

// Ranker returns, best first, at most limit of the nodes that keep accepts and
// that bear on a prompt. It returns none for a prompt that needs no note.
type Ranker func(ctx context.Context, prompt string, keep func(*book.Book, *book.Node) bool, limit int) []search.Hit

// ByWords is the Ranker that goes by the words of the prompt.
func ByWords(sources []search.Source) Ranker { return WithMeaning(sources, meaning.Comparison{}) }

// WithMeaning is the Ranker that also goes by the prompt's comparison with the books.
func WithMeaning(sources []search.Source, near meaning.Comparison) Ranker {
	return func(_ context.Context, prompt string, keep func(*book.Book, *book.Node) bool, limit int) []search.Hit {
		bearing := search.BearingWithMeaning(sources, prompt, near, keep, limit)
		if bearing.Strength < 1 {
			return nil
		}
		return bearing.Hits
	}
}

// relevantNotes returns the notes that bear on the prompt. One that was seen
// keeps its place, so that asking twice does not bring ever weaker ones.
func (r *Request) relevantNotes(ctx context.Context) (notes []Note) {
	if r.Moment != Prompt || strings.TrimSpace(r.Prompt) == "" {
		return nil
	}
	rank := r.Rank
	if rank == nil {
		var sources []search.Source
		for _, b := range r.Books {
			sources = append(sources, search.Source{Index: new(search.Index), Book: b})
		}
		rank = ByWords(sources)
	}
	for i, hit := range rank(ctx, r.Prompt, saysSomething, mostWhole+mostByTitle) {
		notes = append(notes, Note{Book: hit.Book, Node: hit.Node, Why: Relevant, ByMeaning: hit.ByMeaning, titleOnly: i >= mostWhole})
	}
	return notes
}

// untoldNotice returns the notice as a line, with its key, if this is a conversation that has had none of its kind.
func (r *Request) untoldNotice() (line string, keys []string) {
	kind, _, _ := strings.Cut(r.Notice, ":")
	key := "notice:" + strings.ReplaceAll(kind, " ", "-")
	if r.Notice == "" || r.Seen == nil || r.seen(key) {
		return "", nil
	}
	return r.Notice + "\n", []string{key}
}

// saysSomething leaves out bare headings and empty sections.
func saysSomething(b *book.Book, n *book.Node) bool {
	isBare := isHeading(b, n) || !hasText(n) && n.Type == book.Section
	return !isBare && current(b, n)
}
