package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// flat shelves the book "flat": one section with so many notes in it.
func (s *site) flat(notes int) *book.Book {
	section := &book.Node{ID: book.NewID(), Order: book.OrderAt(0), Type: book.Section, Status: book.Active, Title: "All"}
	nodes := []*book.Node{section}
	for i := range notes {
		nodes = append(nodes, &book.Node{
			ID: book.NewID(), Parent: section.ID, Order: book.OrderAt(i), Type: book.Content, Status: book.Active,
			Title: fmt.Sprint("Note ", i+1), Body: "Some *text*.",
		})
	}
	b := must(book.Build(must(book.New("flat", "Flat", 4)).Head(), nodes))
	must(0, s.books.Create(s.Context(), service.Write{}, b))
	return b
}

func TestPagesOfAHugeBookStaySmall(t *testing.T) {
	s := newSite(t)
	b := s.flat(100_000)
	note := s.get(nodePath("flat", b.AtNumber("1-50000").ID))
	tree := note.in(".tree").shows("↑ 49,991 earlier", "Note 49992", "Note 50008", "↓ 49,992 more")
	tree.follow("more").in(".tree").shows("↑ 50,008 earlier 1-50009")
	tree.follow("earlier").in(".tree").shows("Note 49991↓")

	section := s.get(nodePath("flat", b.AtNumber("1").ID)).shows("Children 100,000", "1–100 of 100,000")
	section.follow("Last").shows("Note 99901", "Note 100000")

	contents := s.get("/ui/book/flat").counts(".item", 1000)
	contents.follow("Next").shows("1,001–2,000 of 100,001", "Continued: All", "1-1000 Note 1000")
	contents.follow("Last").counts(".item", 1).shows("Note 100000")
	note.follow("Contents").shows("50,001–51,000 of").follow("Next").shows("51,001–52,000 of")
	s.get("/ui/book/flat?depth=1").counts(".item", 1).counts(".pager", 0)

	for p, most := range map[page]int{note: 30_000, section: 60_000, contents: 250_000} {
		if len(p.source) > most {
			t.Errorf("%s has %d bytes, over %d", p.path, len(p.source), most)
		}
	}
}

func BenchmarkNodePage(b *testing.B) {
	for _, notes := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(notes), func(b *testing.B) {
			s := newSite(b)
			path := nodePath("flat", s.flat(notes).AtNumber(fmt.Sprint("1-", notes/2)).ID)
			s.get(path)
			for b.Loop() {
				s.request(http.MethodGet, path)
			}
		})
	}
}
