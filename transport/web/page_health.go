package web

import (
	"net/http"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/health"
	"github.com/outlinemcp/outline-mcp/core/secrets"
)

const (
	findingsPerCheck = 50
	nodesPerFinding  = 8
)

// advice says what a check's findings mean, and what to do about them.
var advice = map[health.Check]string{
	health.RootContent:         "Notes at the top level. Move them under a section.",
	health.SimilarTitles:       "Titles that may be about one thing. Merge them, or tell them apart.",
	health.SimilarNotes:        "Notes that may say the same. Merge them, or let one supersede the other.",
	health.BrokenFiles:         "These files are left out of the book until they are mended.",
	health.IgnoredNotes:        "These notes stay on this machine, since git leaves them out of commits.",
	health.LostChildren:        "Rules whose file may have been renamed without their folder. Rename that too.",
	health.PropertyKeyVariants: "One property key spelt in several ways. Settle on one.",
	health.EmptySections:       "Sections with nothing under them. Fill or remove them.",
	health.StaleDrafts:         "Drafts that nobody has touched for long. Finish or archive them.",
	health.DanglingLinks:       "Links to nodes that are no longer in the book. Repoint or remove them.",
	health.StaleProposals:      "Revisions that are old or overtaken. Approve or reject them.",
	health.InjectBudget:        "More text than a session start, or one reply, can carry. Shorten or split it.",
	health.EmptyRules:          "Rules that give a model only a title. Write their text, or inject their children.",
	health.MalformedRules:      "Rules whose properties cannot work as written. Correct them.",
	health.Secrets:             "Notes that seem to hold a key or a password.",
	health.DriftedAnchors:      "Notes whose code has changed. Check them, then verify them.",
}

type healthPage struct {
	frame
	Stats  health.Stats
	Charts []chart
	// Failed are the checks with findings. Of the others, Unfinished could not look at everything.
	Failed, Unfinished, Passed []checkRow
	// Moved are the anchors whose code is unchanged, but elsewhere.
	Moved     []anchorRow
	MoreMoved int
	// Pager is set when the page goes through one check's findings.
	Pager *pager
}

type checkRow struct {
	health.Result
	Advice string
	Rows   []findingRow
	// Drifts stand in for the Rows of the check of anchors.
	Drifts []anchorRow
}

type findingRow struct {
	Items     []item
	MoreItems int
	Detail    string
}

type chart struct {
	Title string
	Bars  []bar
}

// bar is a count, with its length as a percentage of the chart's longest.
type bar struct {
	Label        string
	Count, Share int
}

func (v *visit) health() error {
	b, err := v.open()
	if err != nil {
		return err
	}
	options := health.DefaultOptions(v.service.Now())
	options.Limit, options.Anchors, options.Meaning = findingsPerCheck, v.Anchors, v.service.SimilarNotes()
	options.Folder = v.service.FolderOf(v.ctx, b.Slug())
	if check := v.query.Get("check"); check != "" {
		options.Checks = []health.Check{health.Check(check)}
		if options.Offset, err = v.offset(); err != nil {
			return err
		}
	}
	results, err := health.Lint(v.ctx, b, options)
	if err != nil {
		return err
	}
	page := healthPage{frame: v.bookFrame(b, "health", "Health of "+book.OneLine(b.Title())), Stats: health.StatsOf(b, options.Now)}
	page.Charts = chartsOf(page.Stats)
	for _, result := range results {
		row := v.checkRow(b, result)
		if result.Check == health.DriftedAnchors && v.Anchors != nil {
			survey, err := v.Anchors.Survey(v.ctx, []*book.Book{b}, code.SurveyRequest{})
			if err != nil {
				return err
			}
			drifted := slices.DeleteFunc(slices.Clone(survey.Drifts), func(d code.Drift) bool { return !d.State.Drifted() })
			moved := survey.Drifts[len(drifted):] // a survey has them last
			row.Drifts = v.driftRows(pageOf(drifted, options.Offset, findingsPerCheck))
			page.Moved, page.MoreMoved = v.driftRows(pageOf(moved, 0, findingsPerCheck)), max(0, len(moved)-findingsPerCheck)
		}
		switch {
		case result.Total > 0:
			page.Failed = append(page.Failed, row)
		case row.Note != "":
			page.Unfinished = append(page.Unfinished, row)
		default:
			page.Passed = append(page.Passed, row)
		}
	}
	if len(options.Checks) > 0 {
		page.Pager = new(v.pager(options.Offset, findingsPerCheck, results[0].Total))
	}
	return render(v.w, http.StatusOK, "health", page)
}

func (v *visit) checkRow(b *book.Book, result health.Result) checkRow {
	row := checkRow{Result: result, Advice: advice[result.Check]}
	for _, finding := range result.Findings {
		shown := findingRow{Detail: finding.Detail, MoreItems: max(0, len(finding.Nodes)-nodesPerFinding)}
		for _, n := range pageOf(finding.Nodes, 0, nodesPerFinding) {
			item := v.plainItem(b, n)
			item.Title = secrets.Mask(item.Title)
			shown.Items = append(shown.Items, item)
		}
		row.Rows = append(row.Rows, shown)
	}
	return row
}

func chartsOf(s health.Stats) []chart {
	charts := []chart{
		{"Nodes by status", []bar{
			{Label: "active", Count: s.ByStatus.Active}, {Label: "draft", Count: s.ByStatus.Draft}, {Label: "archived", Count: s.ByStatus.Archived},
		}},
		{"Nodes by last update", []bar{
			{Label: "≤ 7 days", Count: s.Updated.Last7Days}, {Label: "7–30 days", Count: s.Updated.Last30Days},
			{Label: "30–90 days", Count: s.Updated.Last90Days}, {Label: "> 90 days", Count: s.Updated.Older},
			{Label: "unknown", Count: s.Updated.Unknown},
		}},
		{Title: "Sections by number of children"},
	}
	for _, bucket := range s.Children.Histogram {
		charts[2].Bars = append(charts[2].Bars, bar{Label: bucket.Children, Count: bucket.Sections})
	}
	for _, c := range charts {
		longest := 1
		for _, b := range c.Bars {
			longest = max(longest, b.Count)
		}
		for i := range c.Bars {
			c.Bars[i].Share = (100*c.Bars[i].Count + longest - 1) / longest
		}
	}
	return charts
}
