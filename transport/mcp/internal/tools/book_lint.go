package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/health"
	"github.com/outlinemcp/outline-mcp/core/secrets"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

func bookLintTool() call.Tool {
	return call.Define("book_lint", call.Reads, "Find what needs tidying in a book. Changes nothing.", lintBook)
}

type bookLintArgs struct {
	healthArgs
	Checks    []string `arg:"checks" doc:"Default: all" enum:"root_content|similar_titles|property_key_variants|empty_sections|stale_drafts|dangling_links|stale_proposals|inject_budget|empty_rules|malformed_rules|drifted_anchors|similar_notes|secrets|broken_files|ignored_notes|lost_children"`
	Threshold *float64 `arg:"threshold" doc:"Title similarity; default 0.6"`
	StaleDays *int     `arg:"stale_days" doc:"Default 90"`
	Limit     int      `arg:"limit" min:"1" doc:"Per check; default 50"`
	Offset    int      `arg:"offset"`
}

func (a bookLintArgs) options(c *call.Call) health.Options {
	o := health.DefaultOptions(c.Service.Now())
	for _, check := range a.Checks {
		o.Checks = append(o.Checks, health.Check(check))
	}
	o.Threshold, o.StaleDays = *cmp.Or(a.Threshold, &o.Threshold), *cmp.Or(a.StaleDays, &o.StaleDays)
	o.Limit, o.Offset, o.Anchors = cmp.Or(a.Limit, o.Limit), a.Offset, c.Anchors
	o.Meaning = c.Service.SimilarNotes()
	return o
}

func lintBook(c *call.Call, a bookLintArgs) error {
	b, err := a.open(c)
	if err != nil {
		return err
	}
	options := a.options(c)
	options.Folder = c.Service.FolderOf(c.Ctx, b.Slug())
	// No finding is shorter than this, so no reply has room for more.
	const leastFindingChars = 20
	asked := options.Limit
	options.Limit = min(asked, c.Out.Bound()/leastFindingChars+1)
	results, err := health.Lint(c.Ctx, b, options)
	if err != nil {
		return err
	}
	r := lintReport{book: b, results: results, offset: a.Offset, asked: asked, shown: options.Limit, checks: len(results)}
	format := lintReport.text
	if a.JSON() {
		format = func(r lintReport) string {
			encoded, _ := reply.Marshal(r.view()) // it holds only strings and finite numbers
			return string(encoded)
		}
	}
	r = r.within(c.Out.Bound(), format)
	if a.JSON() {
		return c.Out.JSON(r.view())
	}
	c.Out.Print(r.text())
	return nil
}

// lintReport is one page of a lint. Every check shows the same number of
// findings, so that one offset goes on with them all.
type lintReport struct {
	book          *book.Book
	results       []health.Result
	offset, asked int
	// shown bounds the findings of a check, and nodes the nodes of a finding.
	shown, nodes int
	// checks is how many of the results show findings. Later ones are only counted.
	checks int
}

// within shortens long lists of nodes, and then the page, until it fits the bound.
func (r lintReport) within(bound int, format func(lintReport) string) lintReport {
	const leastNodeChars, fewNodes = 3, 10
	over := func() bool { return reply.Chars(format(r)) > bound }
	if r.nodes = bound / leastNodeChars; over() {
		r.nodes = fewNodes
	}
	for r.shown > 1 && over() {
		r.shown = r.shown * 7 / 8
	}
	if over() {
		r.nodes = 2
	}
	first := slices.IndexFunc(r.results, func(result health.Result) bool { return len(result.Findings) > 0 })
	for r.checks > first+1 && over() {
		r.checks--
	}
	return r
}

// page returns the findings of a check that are shown, and how many follow them.
func (r lintReport) page(result health.Result) (findings []health.Finding, following int) {
	if r.crowdedOut(result) {
		return nil, 0
	}
	findings = result.Findings[:min(r.shown, len(result.Findings))]
	return findings, max(0, result.Total-len(findings)-min(r.offset, result.Total))
}

func (r lintReport) crowdedOut(result health.Result) bool {
	return len(result.Findings) > 0 && slices.ContainsFunc(r.results[r.checks:], func(later health.Result) bool { return later.Check == result.Check })
}

func (r lintReport) note(result health.Result) string {
	if r.crowdedOut(result) {
		return "no room: pass it in checks"
	}
	return result.Note
}

func (r lintReport) text() string {
	var sections strings.Builder
	total, atLeast := 0, false
	for _, result := range r.results {
		total, atLeast = total+result.Total, atLeast || result.AtLeast
		if result.Total == 0 {
			fmt.Fprintf(&sections, "\n## %s: none\n", result.Check)
		} else {
			fmt.Fprintf(&sections, "\n## %s (%s)\n", result.Check, counted(result.Total, result.AtLeast))
		}
		findings, following := r.page(result)
		for _, f := range findings {
			sections.WriteString("- ")
			if len(f.Nodes) > 0 {
				sections.WriteString(r.numbers(f.Nodes) + ": ")
			}
			sections.WriteString(f.Detail + r.ids(f.Nodes) + "\n")
		}
		if following > 0 && len(findings) == r.asked && r.offset == 0 {
			fmt.Fprintf(&sections, "… %d more not shown (raise `limit`)\n", following)
		} else if following > 0 {
			fmt.Fprintf(&sections, "… %d more not shown (continue with offset: %d)\n", following, r.offset+len(findings))
		}
		if note := r.note(result); note != "" {
			fmt.Fprintf(&sections, "(%s)\n", note)
		}
	}
	return fmt.Sprintf("# Lint for \"%s\" (%s): %s finding(s)\n%s", book.OneLine(secrets.Mask(r.book.Title())), r.book.Slug(), counted(total, atLeast), &sections)
}

func counted(count int, atLeast bool) string {
	if atLeast {
		return fmt.Sprint("at least ", count)
	}
	return fmt.Sprint(count)
}

func (r lintReport) numbers(nodes []*book.Node) string {
	var numbers []string
	for _, n := range nodes[:min(r.nodes, len(nodes))] {
		numbers = append(numbers, r.book.Number(n.ID))
	}
	if more := len(nodes) - len(numbers); more > 0 {
		numbers = append(numbers, fmt.Sprintf("… %d more", more))
	}
	return strings.Join(numbers, ", ")
}

// ids ends a line with those of the nodes that numbers names, since the batch tools take no numbers.
func (r lintReport) ids(nodes []*book.Node) string {
	var ids []string
	for _, n := range nodes[:min(r.nodes, len(nodes))] {
		ids = append(ids, n.ID.Short())
	}
	switch len(ids) {
	case 0:
		return ""
	case 1:
		return " (id: " + ids[0] + ")"
	}
	return " (ids: " + strings.Join(ids, ", ") + ")"
}

type lintView struct {
	Book       string                  `json:"book"`
	Title      string                  `json:"title"`
	Checks     []health.Check          `json:"checks"`
	Findings   []findingView           `json:"findings"`
	Omitted    map[health.Check]int    `json:"omitted"`
	AtLeast    []health.Check          `json:"at_least,omitempty"`
	Notes      map[health.Check]string `json:"notes,omitempty"`
	Matches    int                     `json:"matches,omitempty"`
	NextOffset int                     `json:"next_offset,omitempty"`
}

type findingView struct {
	Kind         health.Check  `json:"kind"`
	Nodes        []findingNode `json:"nodes"`
	NodesOmitted int           `json:"nodes_omitted,omitempty"`
	Detail       string        `json:"detail"`
	Score        *float64      `json:"score,omitempty"`
}

type findingNode struct {
	ID    book.ID `json:"id"`
	TocID string  `json:"toc_id"`
	Title string  `json:"title"`
}

func (r lintReport) view() lintView {
	v := lintView{Book: r.book.Slug(), Title: secrets.Mask(r.book.Title()), Findings: []findingView{}, Omitted: map[health.Check]int{}, Notes: map[health.Check]string{}}
	total := 0
	for _, result := range r.results {
		findings, following := r.page(result)
		v.Checks, v.Omitted[result.Check] = append(v.Checks, result.Check), result.Total-len(findings)
		total += result.Total
		for _, f := range findings {
			v.Findings = append(v.Findings, r.findingView(result.Check, f))
		}
		if following > 0 {
			v.NextOffset = r.offset + len(findings)
		}
		if result.AtLeast {
			v.AtLeast = append(v.AtLeast, result.Check)
		}
		if note := r.note(result); note != "" {
			v.Notes[result.Check] = note
		}
	}
	if len(v.Findings) < total {
		v.Matches = total
	}
	return v
}

func (r lintReport) findingView(check health.Check, f health.Finding) findingView {
	v := findingView{Kind: check, Nodes: []findingNode{}, Detail: f.Detail, NodesOmitted: max(0, len(f.Nodes)-r.nodes)}
	if check == health.SimilarTitles || check == health.SimilarNotes {
		v.Score = &f.Score
	}
	for _, n := range f.Nodes[:len(f.Nodes)-v.NodesOmitted] {
		v.Nodes = append(v.Nodes, findingNode{n.ID, r.book.Number(n.ID), secrets.Mask(n.Title)})
	}
	return v
}
