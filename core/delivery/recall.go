package delivery

import (
	"context"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const recallOpening = "Notes from outline-mcp that bear on this:\n"

// recall answers every moment but the Start. Drift comes first, then rules, anchored notes and the prompt's notes.
func (r *Request) recall(ctx context.Context) Result {
	drift, anchored := r.anchoredNotes(ctx)
	var due []Note
	listed := repeats{}
	for _, note := range slices.Concat(drift, r.scopedRules(), anchored, r.relevantNotes(ctx)) {
		if listed.add(note) || r.skips(note) && note.Why != Drift {
			continue
		}
		if r.has(note) {
			note.titleOnly = true
		}
		if note.Why == Drift || !note.titleOnly || !r.seen(note.titleKey()) {
			r.checkDrift(ctx, &note)
			due = append(due, note)
		}
	}
	notice, keys := r.untoldNotice()
	opening := recallOpening + notice
	if len(drift) > 0 {
		opening += r.driftRequest()
	}
	l := list{size: r.size, text: r.noteText, name: r.noteName, separator: "\n", opening: func(int) string {
		return "\nBy title (node_get reads one):\n"
	}}
	text, given := l.fit(due, r.Budget-r.size(opening))
	if len(given) == 0 && len(due) > 0 && r.Seen == nil { // whoever asked must not take silence for no notes
		return Result{Text: r.cut(fmt.Sprintf("No room for %s: raise the budget.\n", report.Count(len(due), "note")))}
	}
	// A name that came before is no news, even if the note is still too long to give.
	news := slices.ContainsFunc(given, func(n Note) bool { return n.Whole || n.Why == Drift || !r.seen(n.titleKey()) })
	if !news {
		return Result{}
	}
	return Result{Text: opening + text, Notes: given, Keys: keys}
}

func (r *Request) driftRequest() string {
	const fact = "This or an earlier edit changed the code behind the notes marked as drifted."
	if !r.offers("node_update") || !r.offers("node_verify") {
		return fact + " Tell the user if one no longer holds.\n"
	}
	request := fact + " Mend each that no longer holds with node_update and verify: true, and confirm each that does with node_verify."
	if r.offers("drift") {
		request += " drift shows the changes."
	}
	return request + "\n"
}

// reference is how the tools find a note, in whichever layer.
func (r *Request) reference(n Note) string {
	if r.isDefault(n.Book) {
		return "[" + n.Node.ID.Short() + "]"
	}
	return fmt.Sprintf("[%s] (book: %s)", n.Node.ID.Short(), n.Book.Slug())
}

func (n Note) cause() string {
	switch n.Why {
	case Scoped:
		return " (rule for " + book.OneLine(n.Cause) + ")"
	case Anchored, Drift:
		return " (about " + n.Cause + ")"
	}
	cause := ""
	// A heading such as "Impact" says little without its document.
	if origin := n.Node.Origin; origin != nil && len(origin.Headings) > 0 {
		cause = " (in " + book.OneLine(origin.Path) + ")"
	}
	if n.ByMeaning {
		cause += " (by meaning)"
	}
	return cause
}

func (r *Request) noteText(n Note) string {
	if n.Level > 0 {
		return n.RuleText()
	}
	return n.textUnder(n.Heading() + " " + r.reference(n) + n.cause())
}

func (r *Request) noteName(n Note) string {
	name := "- " + book.OneLine(n.Node.Title) + " " + r.reference(n) + n.cause()
	if n.Drifted {
		name += " (drifted)"
	}
	return name
}
