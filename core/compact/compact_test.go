package compact

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func prose(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "Line %d says \"é%x\" of 日本 %d.\n", i, i*7919, i*i)
	}
	return text.String()
}

// historyOf returns the entries of a node that is created as n and then goes through the edits.
func historyOf(n book.Node, edits ...func(*book.Node)) (rows []Row) {
	before := ""
	for i, edit := range append([]func(*book.Node){func(*book.Node) {}}, edits...) {
		edit(&n)
		n.Version = int64(i + 2)
		after, _ := json.Marshal(n)
		rows = append(rows, Row{Node: n.ID, Version: n.Version, Before: before, After: string(after)})
		before = string(after)
	}
	return rows
}

func compacted(rows []Row) (stored []Row) {
	var series Series
	for _, r := range rows {
		stored = append(stored, series.Compact(r))
	}
	return stored
}

func loaderOf(stored []Row, read *int) Loader {
	return func(spans []Span, each func(Row) error) error {
		for _, span := range spans {
			for _, r := range stored {
				if r.Node != span.Node || r.Version < span.From || r.Version > span.To {
					continue
				}
				*read += len(r.After) + len(r.Delta)
				if err := each(r); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func note(body string) book.Node {
	return book.Node{ID: book.NewID(), Order: "a", Type: book.Content, Status: book.Active, Title: "Log", Body: body}
}

func TestAnEntryCostsAboutWhatItsEditChanged(t *testing.T) {
	for name, edit := range map[string]func(*book.Node){
		"append":  func(n *book.Node) { n.Body += "One more.\n" },
		"prepend": func(n *book.Node) { n.Body = "One more.\n" + n.Body },
		"two places": func(n *book.Node) {
			n.Body = strings.NewReplacer("Line 100 ", "Row ", "Line 4000 ", "Row ").Replace(n.Body)
		},
		"swapped halves": func(n *book.Node) {
			first, second, _ := strings.Cut(n.Body, "Line 2500 ")
			n.Body = second + first
		},
		"title":    func(n *book.Node) { n.Title = "Journal" },
		"move":     func(n *book.Node) { n.Parent = book.NewID() },
		"link":     func(n *book.Node) { n.Links = []book.Link{{Rel: "see", Target: book.NewID()}} },
		"revision": func(n *book.Node) { n.Proposal = &book.Proposal{By: "kim"} },
		"revised body": func(n *book.Node) {
			n.Proposal = &book.Proposal{Body: new(n.Body + "One more.\n")}
		},
	} {
		entry := compacted(historyOf(note(prose(5000)), edit))[1]
		if size := len(entry.Before) + len(entry.After) + len(entry.Delta); size > 600 {
			t.Errorf("%s: the entry takes %d bytes", name, size)
		}
	}
}

func TestReviewedAppendsCostWhatTheyAdd(t *testing.T) {
	propose := func(n *book.Node) { n.Proposal = &book.Proposal{Body: new(fmt.Sprintln(n.Body, len(n.Body)))} }
	approve := func(n *book.Node) { n.Body, n.Proposal = *n.Proposal.Body, nil }
	rows := historyOf(note(prose(2000)), slices.Repeat([]func(*book.Node){propose, approve}, 20)...)
	var replay Replay
	for i, entry := range compacted(rows) {
		if size := len(entry.After) + len(entry.Delta); i > 0 && size > 600 {
			t.Errorf("entry %d takes %d bytes", i, size)
		}
		if got, err := replay.Expand(entry); err != nil || got != rows[i] {
			t.Fatalf("entry %d came back wrong: %v", i, err)
		}
	}
}

func TestAnyEntryIsReadAtAboutTheCostOfItsNode(t *testing.T) {
	appendLine := func(n *book.Node) { n.Body += fmt.Sprintln("Entry", len(n.Body)) }
	rows := historyOf(note(prose(1000)), slices.Repeat([]func(*book.Node){appendLine}, 600)...)
	stored := compacted(rows)
	for i := 0; i < len(rows); i += 17 {
		page, read := []Row{stored[i]}, 0
		if err := Expand(page, loaderOf(stored, &read)); err != nil || page[0] != rows[i] {
			t.Fatalf("entry %d came back wrong: %v", i, err)
		}
		if read > 3*len(rows[i].After) {
			t.Errorf("entry %d took %d bytes to read, for a node of %d", i, read, len(rows[i].After))
		}
	}
}

func TestAnEntryThatDoesNotFollowItsPredecessorBecomesABase(t *testing.T) {
	grow := func(n *book.Node) { n.Body += "More." }
	rows := historyOf(note(prose(100)), grow, grow)
	if entry := rows[2].Compact(rows[0].Compact(Row{})); entry.isLink() {
		t.Error("the entry was linked to another state")
	}
}

func TestDamageIsFound(t *testing.T) {
	grow := func(n *book.Node) { n.Body += "More." }
	sound := compacted(historyOf(note(prose(100)), grow, grow))
	altered := slices.Clone(sound)
	altered[0].After = strings.Replace(altered[0].After, "Line", "Lime", 1)
	for name, stored := range map[string][]Row{"no base": sound[1:], "a gap": {sound[0], sound[2]}, "no row": nil, "altered": altered} {
		if err := Expand([]Row{sound[2]}, loaderOf(stored, new(0))); !errors.Is(err, ErrBroken) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Each edit is three bytes: what to do, where, and how much.
func editsFrom(script []byte, text string) (edits []func(*book.Node)) {
	for step := range slices.Chunk(script[:min(len(script), 120)/3*3], 3) {
		edits = append(edits, func(n *book.Node) {
			body := []rune(n.Body)
			from := len(body) * int(step[1]) / 255
			to := min(len(body), from+int(step[2])*int(step[2])/16)
			switch step[0] % 5 {
			case 0:
				n.Body = string(body[:from]) + text + string(body[to:])
			case 1:
				n.Body += string(body[from:to])
			case 2:
				n.Body = string(body[from:]) + string(body[:from])
			case 3:
				n.Title = text
			case 4:
				n.Order += "m"
			}
		})
	}
	return edits
}

func FuzzHistoryComesBackWhole(f *testing.F) {
	f.Add([]byte{0, 255, 0, 1, 9, 200, 2, 100, 0, 3, 0, 0, 4, 0, 0, 0, 0, 255, 0, 0, 255, 1, 0, 99}, "=1,2;+3;\n\"日本語")
	f.Add([]byte{3, 0, 0, 4, 0, 0, 0, 7, 1}, `,"type":,"title":`)
	f.Fuzz(func(t *testing.T, script []byte, text string) {
		rows := historyOf(note(prose(100)), editsFrom(script, text)...)
		stored := compacted(rows)
		var replay Replay
		for i, r := range stored {
			if !utf8.ValidString(r.Delta) {
				t.Fatalf("delta %d is not UTF-8", i)
			}
			if got, err := replay.Expand(r); err != nil || got != rows[i] {
				t.Fatalf("entry %d was replayed wrong: %v", i, err)
			}
			places, err := r.Places()
			moved := placeOf(rows[i].Before) != placeOf(rows[i].After)
			if err != nil || moved && (placeOf(places.Before) != placeOf(rows[i].Before) || placeOf(places.After) != placeOf(rows[i].After)) {
				t.Fatalf("entry %d lost its places: %v", i, err)
			}
		}
		from := len(text) % len(rows)
		page := slices.Clone(stored[from:])
		if err := Expand(page, loaderOf(stored, new(0))); err != nil || !slices.Equal(page, rows[from:]) {
			t.Fatalf("the page from %d came back wrong: %v", from, err)
		}

		// Any text in place of a patch is refused, or makes the same state.
		last := &stored[len(stored)-1]
		line, _, _ := strings.Cut(last.Delta, "\n")
		last.Delta = line + "\n" + text
		page = []Row{*last}
		if err := Expand(page, loaderOf(stored, new(0))); err == nil && page[0] != rows[len(rows)-1] {
			t.Fatal("a damaged delta was taken")
		}
	})
}
