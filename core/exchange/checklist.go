package exchange

import (
	"bufio"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const (
	deepestHeading   = 4
	writeBufferBytes = 64 << 10
)

var (
	bullet   = regexp.MustCompile(`^([ \t]*)[-*] `)
	checkbox = regexp.MustCompile(`^[ \t]*[-*] +\[[ xX]\]([ \t]|$)`)
	rule     = regexp.MustCompile(`^[ \t]*([-*][ \t]*){3,}$`)
	fence    = regexp.MustCompile("^([ \t]*(?:(?:[-*+]|[0-9]+[.)]) +)?)(```+|~~~+)(.*)$")
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

type checklistWriter struct {
	part
	out *bufio.Writer
	err error
	// gap asks for one blank line before whatever comes next.
	gap bool
	// margin is the level of the items at the left margin. A heading ends every
	// list, so indenting the item after it would turn that item into code.
	margin int
}

func writeChecklist(out io.Writer, p part) error {
	w := &checklistWriter{part: p, out: bufio.NewWriterSize(out, writeBufferBytes)}
	title := p.title()
	if p.MarkStatus && p.book.Head().Archived {
		title += " (archived)"
	}
	w.heading(1, title, p.book.Node(p.Root))
	w.nodes(p.Root, 0)
	return w.out.Flush()
}

func (w *checklistWriter) nodes(parent book.ID, level int) {
	for n := range w.children(parent) {
		if w.err != nil {
			return // Flush reports it
		}
		if n.Type == book.Section {
			w.gap = true
			w.heading(min(level+2, deepestHeading), w.titleOf(n), n)
		} else {
			w.margin = min(w.margin, level)
			indent := strings.Repeat("  ", level-w.margin)
			w.line(indent, "- [ ] "+book.OneLine(w.titleOf(n)))
			w.text(indent+"  ", n)
		}
		w.nodes(n.ID, level+1)
	}
}

func (w *checklistWriter) titleOf(n *book.Node) string {
	switch successor := w.book.SupersededBy(n.ID); {
	case !w.MarkStatus && !w.book.IsProtectedDraft(n):
	case w.book.Retired(n.ID):
		return n.Title + " (archived)"
	case n.Status == book.Draft:
		return n.Title + " (draft, not in force)"
	case successor != nil && successor.Status == book.Active:
		return n.Title + " (superseded, not in force)"
	}
	return n.Title
}

// heading writes a heading and the text of its node, if it has one.
func (w *checklistWriter) heading(rank int, title string, n *book.Node) {
	w.line("", strings.Repeat("#", rank)+" "+book.OneLine(title))
	w.gap, w.margin = true, math.MaxInt
	if n != nil {
		w.text("", n)
		w.gap = true
	}
}

func (w *checklistWriter) text(indent string, n *book.Node) {
	var open []string // the code fence that the body is in: the match of fence
	for _, line := range lines(n.Body) {
		marker := fence.FindStringSubmatch(line)
		switch {
		case open != nil:
			if marker != nil && strings.HasPrefix(marker[2], open[2]) && strings.TrimSpace(marker[1]+marker[3]) == "" {
				open = nil
			}
		case marker != nil && (marker[2][0] == '~' || !strings.Contains(marker[3], "`")):
			open = marker
		case bullet.MatchString(line) && !checkbox.MatchString(line) && !rule.MatchString(line):
			line = bullet.ReplaceAllString(line, "$1- [ ] ")
		}
		w.line(indent, line)
	}
	if open != nil { // left open, it would swallow the nodes that follow
		w.line(indent, strings.Repeat(" ", len(open[1]))+open[2])
	}
	if !w.OmitPlaceholders && strings.TrimSpace(n.Placeholder) != "" {
		for _, line := range lines(strings.TrimSpace(n.Placeholder) + ": ___") {
			w.line(indent, "> "+line)
		}
	}
}

// lines splits text, without the blank lines at its ends.
func lines(text string) []string {
	all := strings.Split(lineEnds.Replace(text), "\n")
	for len(all) > 0 && strings.TrimSpace(all[0]) == "" {
		all = all[1:]
	}
	for len(all) > 0 && strings.TrimSpace(all[len(all)-1]) == "" {
		all = all[:len(all)-1]
	}
	return all
}

func (w *checklistWriter) line(indent, text string) {
	if text != "" {
		text = indent + text
	}
	if w.gap {
		text, w.gap = "\n"+text, false
	}
	_, w.err = w.out.WriteString(text + "\n")
}
