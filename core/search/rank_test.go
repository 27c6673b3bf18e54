package search

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestAPlainQuestionFindsTheRightNoteFirst(t *testing.T) {
	b := outline(t,
		"Operations",
		" Shipping | We deploy services with Argo CD after the checks on main have passed.",
		" Rollback | How do we undo a bad release? Revert the commit and the services follow.",
		" On call | The pager rotates on Mondays. Hand over open incidents in the channel.",
		" Secrets | Keep API keys in Vault. Never put them in the repository or in logs.",
		"Postgres",
		" Backups",
		"  Schedule | Every night at two, kept for thirty days.",
		"  Restoring | Use pg_restore on a scratch host first.",
		" Migrations | Numbered SQL files. A migration is never edited once it has been merged.",
		" Connection pool | At most twenty connections for each service; see maxOpenConns.",
		"Redis | Only a cache: it has no backups, and may be flushed at any time.",
		"Style",
		" Errors | Wrap errors with context. Log an error once, where it is handled.",
		" Logging | Structured logs go to stderr. Errors in logs carry the request id.",
		" Tests | Table tests, with a real Postgres. A test never sleeps.",
		" Reviews | Every change needs one review. Tests and style are checked by the pipeline.",
		"People",
		" Ann | Wrote the billing service. Works from Lisbon, mornings only.",
		" Meeting schedule | Planning is on Monday and the demo on Friday.",
	)
	for question, want := range map[string]string{
		"how do we deploy the services?":                 "Shipping",
		"what do I do about a bad release":               "Rollback",
		"where should API keys be kept?":                 "Secrets",
		"when does the pager rotate":                     "On call",
		"what is the postgres backup schedule?":          "Schedule",
		"how to restore a postgres backup":               "Restoring",
		"can I edit a merged migration?":                 "Migrations",
		"how many connections can a service open":        "Connection pool",
		"max open conns":                                 "Connection pool",
		"is redis backed up?":                            "Redis",
		"how should errors be handled":                   "Errors",
		"where do logs go":                               "Logging",
		"may a test sleep?":                              "Tests",
		"how many reviews does a change need?":           "Reviews",
		"who has written the billing service":            "Ann",
		"which day is the demo":                          "Meeting schedule",
		"postgres":                                       "Postgres",
		"backups":                                        "Backups",
		"tests":                                          "Tests",
		"please remind me how we do migartions in here?": "Migrations",
	} {
		wantFirst(t, b, question, want)
	}
}

// Each case has two notes that tie but for one signal, which favours the later.
func TestEachSignalBreaksATie(t *testing.T) {
	for signal, c := range map[string]struct {
		query string
		lines []string
	}{
		"title":       {"fox", []string{"A", " loser | fox", "B", " winner fox | other"}},
		"length":      {"fox", []string{"A", " loser | fox and several more words", "B", " winner | fox"}},
		"parent":      {"red fox", []string{"Blue", " loser | fox", "Red", " winner | fox"}},
		"grandparent": {"red fox", []string{"Blue", " A", "  loser | fox", "Red", " B", "  winner | fox"}},
		"sibling":     {"red fox", []string{"A", " Q | blue", " loser | fox", "B", " Q | red", " winner | fox"}},
		"proximity":   {"red fox", []string{"A", " loser | red big old fox", "B", " winner | big old red fox"}},
		"spelling":    {"universe", []string{"A", " loser | university", "B", " winner | universe"}},
		"whole name":  {"getUserName", []string{"A", " loser | get user name", "B", " winner | get_user_name"}},
	} {
		for _, title := range titles(find(outline(t, c.lines...), c.query)) {
			if strings.HasPrefix(title, "winner") {
				signal = ""
			} else if title == "loser" {
				break
			}
		}
		if signal != "" {
			t.Errorf("%s did not put the winner first", signal)
		}
	}
}

func TestLinkedHitsRiseAndTiesKeepBookOrder(t *testing.T) {
	b := outline(t, "A", " one | fox", "B", " two | fox", "C", " three | fox")
	wantHits(t, "equal notes", find(b, "fox"), "one", "two", "three")
	b = edit(t, b, func(e *book.Editor) { must(e.Link(titled(b, "three").ID, titled(b, "two").ID, "see_also")) })
	wantHits(t, "linked notes", find(b, "fox"), "two", "three", "one")
}

func TestSurroundingsNeverMakeAHit(t *testing.T) {
	wantHits(t, "fox", find(outline(t, "Fox", " child | red", "Sibling | red"), "fox"), "Fox")
}

func TestAShortNeighbourDoesNotOutrankTheLongNoteThatAnswers(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 100)
	b := outline(t, "Long | "+filler+"rotate "+filler+"certificates "+filler+"server", "Short | server", "Other | server room")
	wantFirst(t, b, "rotate server certificates", "Long")
}

func TestScoresCompareAcrossBooks(t *testing.T) {
	// By its own book's figures, "fox" would be a rare word in the first and worthless in the second.
	first := outline(t, "A", " weak | a fox among many other words", "B | red", "C | blue", "D | green")
	second := outline(t, "Fox | fox", " strong | fox")
	sources := []Source{{new(Index), first}, {new(Index), second}}
	r := Across(sources, Query{Text: "fox"})
	if wantHits(t, "fox", r, "Fox", "strong", "weak"); r.Matches != 3 || r.Hits[2].Book != first {
		t.Errorf("%d matches, the last in %p", r.Matches, r.Hits[2].Book)
	}
	wantHits(t, "a word that only another book lacks", Across(append(sources, Source{new(Index), outline(t, "Greed")}), Query{Text: "green"}), "D")
}
