package movein

import (
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
)

// Counts say how much of a book there is.
type Counts struct{ Nodes, Entries, Snapshots int }

// Result is what became of one book.
type Result struct {
	Slug string
	// Err is why the book was not moved and compared. The fields below then mean nothing.
	Err error
	// Source counts what was found, Stored what was read back.
	Source, Stored Counts
	// SameHash says that all that was written was read back, in every field.
	SameHash bool
	// Repairs are the changes that a damaged book needed, a line each.
	Repairs []string
	// Unreadable are the snapshots that were left out, each with the reason.
	Unreadable []string
}

// Matched reports whether the book arrived whole. Repairs do not count against it.
func (r Result) Matched() bool { return r.Err == nil && r.SameHash && r.Source == r.Stored }

// Report writes a tab-separated row for each result as it comes, and a last line
// of totals. It returns how many books did not match.
func Report(w io.Writer, results iter.Seq[Result]) (unmatched int, err error) {
	if _, err := io.WriteString(w, "slug\tresult\tnodes(src/db)\thash\thistory(src/db)\tsnapshots(src/db)\n"); err != nil {
		return 0, err
	}
	books := 0
	for r := range results {
		if books++; !r.Matched() {
			unmatched++
		}
		if _, err := io.WriteString(w, r.rows()); err != nil {
			return unmatched, err
		}
	}
	_, err = fmt.Fprintf(w, "%d book(s): %d matched, %d failed or differ\n", books, books-unmatched, unmatched)
	return unmatched, err
}

func (r Result) rows() string {
	if r.Err != nil {
		return fmt.Sprintf("%s\tFAILED\t%s\n", r.Slug, cell(r.Err.Error()))
	}
	result, hash := "ok", "same"
	if !r.Matched() {
		result = "MISMATCH"
	}
	if !r.SameHash {
		hash = "DIFFERS"
	}
	var rows strings.Builder
	fmt.Fprintf(&rows, "%s\t%s\t%d/%d\t%s\t%d/%d\t%d/%d\n", r.Slug, result, r.Source.Nodes, r.Stored.Nodes, hash,
		r.Source.Entries, r.Stored.Entries, r.Source.Snapshots, r.Stored.Snapshots)
	for _, snapshot := range r.Unreadable {
		fmt.Fprintf(&rows, "  unreadable snapshot %s\n", cell(snapshot))
	}
	for _, repair := range r.Repairs {
		fmt.Fprintf(&rows, "  repaired: %s\n", cell(repair))
	}
	return rows.String()
}

// cell keeps a file name or message from breaking its row or steering a terminal.
func cell(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
