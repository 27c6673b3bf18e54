package replay

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
)

// fate is what became of a declaration, by git and Go's parser alone.
type fate int

const (
	stayed fate = iota
	movedUnderOneName
	movedAmongNamesakes
	onlyStrangers
	nameGone
)

var fateNames = []string{"Still in its file", "Moved, and alone with its name", "Moved, and others have its name", "Gone, and others have its name", "Name gone"}

// verdict is what the product made of a declaration.
type verdict int

const (
	inPlace verdict = iota
	followed
	listed
	missing
	unknown
	wrong
	verdicts
)

var verdictNames = []string{"in place", "followed", "candidates", "missing", "unknown", "wrong place"}

// finding is an item of `drift --json`. The zero one is that of an anchor that is fresh in its place.
type finding struct {
	Target, State string
	MovedTo       string `json:"moved_to"`
	Candidates    []string
	NoOldText     bool `json:"no_old_text"`
}

// history is the two commits that are compared.
type history struct {
	early, latest checkout
	// lifetimes are keyed by file and name.
	lifetimes map[string]map[string]lifetime
}

func (h history) fateOf(d declaration) fate {
	namesakes := h.latest.byName[d.name]
	switch {
	case has(h.latest, d.target()):
		return stayed
	case len(namesakes) == 0:
		return nameGone
	case !slices.ContainsFunc(namesakes, func(to declaration) bool { return h.became(d, to) }):
		return onlyStrangers
	case len(namesakes) == 1:
		return movedUnderOneName
	}
	return movedAmongNamesakes
}

func has(c checkout, target string) bool {
	_, found := c.byTarget[target]
	return found
}

func (h history) verdictOn(d declaration, f finding) verdict {
	switch {
	case f.State == "unknown":
		return unknown
	case f.MovedTo != "" && h.isRightPlace(d, f.MovedTo):
		return followed
	case f.MovedTo != "":
		return wrong
	case len(f.Candidates) > 0:
		return listed
	case f.State == "missing":
		return missing
	case h.fateOf(d) != stayed:
		return wrong
	}
	return inPlace
}

func (h history) isRightPlace(d declaration, target string) bool {
	to, exists := h.latest.byTarget[target]
	return exists && !has(h.latest, d.target()) && h.became(d, to)
}

// became reports whether a declaration of the latest commit is one that left its
// file. It must be new. If it came in the commit that removed the other, it needs
// half of the words, or the name and the same package or one below it: a large
// commit has namesakes by chance. Otherwise it needs nearly all of the words, or
// half of them and the same folder.
func (h history) became(d, to declaration) bool {
	before, after := h.lifetimes[d.file][d.name], h.lifetimes[to.file][to.name]
	alike := likeness(before.last, after.first)
	switch {
	case has(h.early, to.target()):
		return false
	case before.removed == after.added:
		below := strings.HasPrefix(to.file, path.Dir(d.file)+"/")
		return alike >= 0.5 || d.name == to.name && below
	}
	return alike >= 0.9 || alike >= 0.5 && path.Dir(d.file) == path.Dir(to.file)
}

// report prints the counts, and reports whether the target is met.
func (h history) report(out io.Writer, anchored []declaration, findings map[string]finding, verbose bool) (met bool) {
	var counts [nameGone + 1][verdicts]int
	var faults, moves []string
	changed, explained := 0, 0
	for _, d := range anchored {
		f := findings[d.target()]
		fate, verdict := h.fateOf(d), h.verdictOn(d, f)
		counts[fate][verdict]++
		line := fmt.Sprintf("%s: %s: %s %s %s", verdictNames[verdict], d.target(), f.State, f.MovedTo, f.Candidates)
		switch {
		case verdict == wrong, fate == stayed && verdict != inPlace, fate == movedUnderOneName && verdict != followed:
			faults = append(faults, line)
		case verbose && fate != stayed:
			moves = append(moves, line)
		}
		if f.State == "changed" {
			changed++
		}
		if f.State == "changed" && !f.NoOldText {
			explained++
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, name := range verdictNames {
		fmt.Fprint(table, "\t", name)
	}
	for fate, row := range counts {
		fmt.Fprint(table, "\n", fateNames[fate])
		for _, count := range row {
			fmt.Fprint(table, "\t", count)
		}
	}
	fmt.Fprintln(table)
	_ = table.Flush()
	fmt.Fprintf(out, "Changed: %d, of which %d have a diff from the anchored text.\n", changed, explained)
	fmt.Fprintf(out, "Not followed under its one name, or followed to a wrong place: %d (target: 0).\n", len(faults))
	for _, line := range slices.Concat(faults, moves) {
		fmt.Fprintln(out, "  "+line)
	}
	return len(faults) == 0
}
