// Package health measures a book: Lint finds what needs tidying, and StatsOf counts.
package health

import (
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/secrets"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Check names one thing that Lint looks for.
type Check string

// The checks. All but StaleProposals and Secrets ignore retired nodes.
const (
	RootContent         Check = "root_content"
	SimilarTitles       Check = "similar_titles"
	PropertyKeyVariants Check = "property_key_variants"
	EmptySections       Check = "empty_sections"
	StaleDrafts         Check = "stale_drafts"
	DanglingLinks       Check = "dangling_links"
	StaleProposals      Check = "stale_proposals"
	InjectBudget        Check = "inject_budget"
	EmptyRules          Check = "empty_rules"
	MalformedRules      Check = "malformed_rules"
	DriftedAnchors      Check = "drifted_anchors"
	SimilarNotes        Check = "similar_notes"
	Secrets             Check = "secrets"
	BrokenFiles         Check = "broken_files"
	IgnoredNotes        Check = "ignored_notes"
	LostChildren        Check = "lost_children"
)

var checkTable = []struct {
	name Check
	run  func(*linter)
}{
	{RootContent, (*linter).rootContent},
	{SimilarTitles, (*linter).similarTitles},
	{PropertyKeyVariants, (*linter).propertyKeyVariants},
	{EmptySections, (*linter).emptySections},
	{StaleDrafts, (*linter).staleDrafts},
	{DanglingLinks, (*linter).danglingLinks},
	{StaleProposals, (*linter).staleProposals},
	{InjectBudget, (*linter).injectBudget},
	{EmptyRules, (*linter).emptyRules},
	{MalformedRules, (*linter).malformedRules},
	{DriftedAnchors, (*linter).driftedAnchors},
	{SimilarNotes, (*linter).similarNotes},
	{Secrets, (*linter).secrets},
	{BrokenFiles, (*linter).brokenFiles},
	{IgnoredNotes, (*linter).ignoredNotes},
	{LostChildren, (*linter).lostChildren},
}

// Checks lists every check, in the order in which they report.
func Checks() (checks []Check) {
	for _, row := range checkTable {
		checks = append(checks, row.name)
	}
	return checks
}

// Options tune Lint. Start from DefaultOptions.
type Options struct {
	// Checks is empty for all of them.
	Checks []Check
	// Threshold is the least similarity of two titles, above 0 and at most 1.
	Threshold float64
	// StaleDays is the age beyond which a draft or a revision is stale at Now.
	StaleDays int
	Now       book.Time
	// Offset and Limit choose the findings kept of each check.
	Offset, Limit int
	// Anchors is nil without access to the code.
	Anchors *code.Anchors
	// Meaning compares the notes, and says what it could not. While it is nil,
	// SimilarNotes is reported only if Checks names it.
	Meaning func(context.Context, *book.Book) (pairs meaning.Pairs, notice string)
	// Folder has the files of a folder book. For a stored book, the checks that need
	// them are reported only if Checks names them. So is BrokenFiles while no file is broken.
	Folder service.Folder
}

// DefaultOptions runs all checks and keeps 50 findings of each.
func DefaultOptions(now book.Time) Options {
	return Options{Threshold: 0.6, StaleDays: 90, Now: now, Limit: 50}
}

func (o Options) check() error {
	known := Checks()
	for _, check := range o.Checks {
		if !slices.Contains(known, check) {
			return fault.Invalid.Errorf("unknown check %s: use any of %v", book.Quote(string(check)), known)
		}
	}
	switch inRange := o.Threshold > 0 && o.Threshold <= 1; {
	case !inRange:
		return fault.Invalid.Errorf("threshold %v is out of range: use a number above 0 and at most 1", o.Threshold)
	case o.Limit < 1:
		return fault.Invalid.Errorf("limit must be at least 1")
	case o.Offset < 0 || o.StaleDays < 0:
		return fault.Invalid.Errorf("offset and stale_days cannot be negative")
	}
	return nil
}

// applies reports whether a check runs without being named.
func (o Options) applies(check Check) bool {
	switch check {
	case SimilarNotes:
		return o.Meaning != nil
	case BrokenFiles:
		return len(o.Folder.Broken) > 0
	case IgnoredNotes, LostChildren:
		return o.Folder.Path != ""
	default:
		return true
	}
}

// Result is what one check found.
type Result struct {
	Check Check
	// Findings are those within Offset and Limit; Total counts them all.
	Findings []Finding
	Total    int
	// AtLeast is set when the check stopped counting at Total.
	AtLeast bool
	// Note says what the check could not look at, if anything.
	Note string
}

// Finding is one thing to tidy.
type Finding struct {
	// Nodes is empty for a broken or ignored file.
	Nodes []*book.Node
	// Detail is one line.
	Detail string
	// Score is the similarity of two titles or notes, to two decimals; 0 in other checks.
	Score float64
}

// Lint runs checks over a book, and returns one result each in the order of Checks.
func Lint(ctx context.Context, b *book.Book, options Options) (results []Result, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	l := &linter{Options: options, ctx: ctx, book: b, live: make([]*book.Node, 0, b.Totals(book.Root).Live)}
	for v := range b.Walk(book.Scope{}) {
		l.live = append(l.live, v.Node)
	}
	for _, row := range checkTable {
		byDefault := len(options.Checks) == 0 && options.applies(row.name)
		if !byDefault && !slices.Contains(options.Checks, row.name) {
			continue
		}
		l.result = Result{Check: row.name}
		row.run(l)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		results = append(results, l.result)
	}
	return results, nil
}

type linter struct {
	Options
	ctx  context.Context
	book *book.Book
	// live holds the nodes that are not retired, in book order.
	live   []*book.Node
	result Result
}

// count counts a finding, and reports whether it is one to keep.
func (l *linter) count() bool {
	l.result.Total++
	return l.result.Total > l.Offset && len(l.result.Findings) < l.Limit
}

func (l *linter) keep(detail string, nodes ...*book.Node) {
	l.result.Findings = append(l.result.Findings, Finding{Nodes: nodes, Detail: secrets.Mask(detail)})
}

func (l *linter) brokenFiles() {
	for _, file := range l.Folder.Problems() {
		if l.count() {
			l.keep(book.OneLine(file))
		}
	}
}

// quoted gives a title as a detail shows it.
func quoted(n *book.Node) string {
	if strings.TrimSpace(n.Title) == "" {
		return `""`
	}
	return `"` + book.OneLine(secrets.Mask(n.Title)) + `"`
}
