package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

// draft shelves the book "ops" with one protected draft, at version 2.
func (s *site) draft(fields book.NewNode) (id book.ID) {
	s.shelve("ops", "Ops", func(e *book.Editor) {
		fields.Status = book.Draft
		id = add(e, add(e, book.Root, book.NewNode{Title: "Locked", Properties: map[string]string{"protected": "true"}}), fields)
	})
	return id
}

func TestReviewShowsAllThatApprovalStores(t *testing.T) {
	const hidden, spelled = "\U000e0041\u202e\ufe01", `\U000e0041\u202e\ufe01`
	s := newSite(t)
	id := s.draft(book.NewNode{Title: "T" + hidden, Body: "<!-- B" + hidden + " -->", Placeholder: "P" + hidden, Properties: map[string]string{"k": "V" + hidden}})
	s.edit("ops", func(e *book.Editor) {
		must(e.Propose(id, book.Proposal{Title: new("R" + hidden), Note: "N" + hidden, By: "A" + hidden}, false))
	})
	for _, path := range []string{"/ui/review", nodePath("ops", id)} {
		s.get(path).in(".card").lacks("\U000e0041", "\u202e", "\ufe01").
			shows("protected draft", "T"+spelled, "P"+spelled, "V"+spelled, "<!-- B"+spelled, "A"+spelled, "N"+spelled, "R"+spelled, "review approve")
	}
}

func TestWhatIsTooLongForTheListIsDecidedOnItsOwnPage(t *testing.T) {
	s := newSite(t)
	s.draft(book.NewNode{Title: "Long", Body: strings.Repeat("a\n", 70_000) + "the last line"})
	list := s.get("/ui/review").lacks("outline-mcp review")
	list.follow("too long for a list").in(".card").shows("+the last line", "review approve", "review reject")
}

func TestOnlyCommandsThatWorkAreShown(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	command := func(verb string, version int, force string) string {
		return fmt.Sprintf("outline-mcp review %s %s --if-version %d%s --book go --database-url sqlite:/srv/a.db", verb, r.naming, version, force)
	}
	s.get("/ui/review").texts(".copy", command("approve", 2, ""), command("reject", 2, ""))

	s.edit("go", func(e *book.Editor) { must(e.Update(r.naming, book.Patch{Append: "!"})) })
	s.get("/ui/review").texts(".copy", command("approve", 3, " --force"), command("reject", 3, ""))
	s.get("/ui/book/go/history/3").texts(".copy", `outline-mcp call undo '{"version":3}' --book go --database-url sqlite:/srv/a.db`)
	s.get("/ui/book/go/history/2").texts(".copy").shows("Not possible", "later changes are in the way")

	s.edit("go", func(e *book.Editor) { must(e.Update(r.style, book.Patch{Status: book.Archived})) })
	s.get("/ui/review").texts(".copy", command("reject", 4, "")).shows("Not possible", "is archived")
}

func TestCommandsNameTheStore(t *testing.T) {
	for url, want := range map[string]string{
		"sqlite:/kim's $HOME/a.db": `--database-url 'sqlite:/kim'\''s $HOME/a.db'`,
		"postgres://kim@db/a?x=y":  `--database-url 'postgres://kim@db/a?x=y' Run on the server’s machine, with the database’s password`,
		"":                         "cannot reach this server’s store",
	} {
		s := siteOn(t, memory.New(), web.Options{DatabaseURL: url})
		s.rules()
		for _, path := range []string{"/ui/review", "/ui/book/go/history/2"} {
			if p := s.get(path).shows(want); url == "" {
				p.lacks("outline-mcp ")
			}
		}
	}
}

func TestAnAccountSeesItsNameAndOnlyItsCommands(t *testing.T) {
	s := newSite(t)
	s.draft(book.NewNode{Title: "Fridays"})
	s.get("/ui/").lacks("Logged in")

	reviewer := s.as(service.Caller{Account: "ada", PersonIn: []string{"ops"}, Books: []string{"ops"}})
	reviewer.get("/ui/book/ops/review").shows("Logged in as ada review", "approve", "--book ops --server http://example.com", "OUTLINE_MCP_TOKEN").lacks("sqlite")
	reviewer.getStatus("/ui/book/payroll", http.StatusNotFound).shows("Logged in as ada").lacks("payroll")

	s.as(service.Caller{Account: "bob"}).get("/ui/review").shows("Logged in as bob write", "Not possible").texts(".copy")
	reader := s.as(service.Caller{Account: "cy", ReadOnly: true})
	reader.get("/ui/review").shows("Logged in as cy read", "read-only").texts(".copy")
	reader.get("/ui/book/ops/history/2").shows("read-only").texts(".copy")
}

func TestReviewShowsWhatJoinsARule(t *testing.T) {
	s := newSite(t)
	s.shelve("a", "A", func(e *book.Editor) {
		top := add(e, book.Root, book.NewNode{Title: "Top"})
		add(e, top, book.NewNode{Title: "Below", Body: "Push to main."})
		must(e.Propose(top, book.Proposal{PropertiesPatch: map[string]string{"inject": "all"}}, false))
	})
	s.get("/ui/review").shows(`inject = "all"`, "+Push to main.", "review approve")
}

func TestATextThatBecomesARuleIsShownWhole(t *testing.T) {
	body := "Far above\u202e.\n" + strings.Repeat("Same.\n", 20)
	for _, proposal := range []book.Proposal{
		{Properties: map[string]string{"inject": "true"}},
		{Properties: map[string]string{"applies_to": "**"}, Body: new(body + "More.")},
	} {
		s := newSite(t)
		s.shelve("a", "A", func(e *book.Editor) {
			must(e.Propose(add(e, book.Root, book.NewNode{Title: "Note", Body: body}), proposal, false))
		})
		s.get("/ui/review").shows(`Far above\u202e.`)
	}
}
