package speed

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

type table struct{ io.Writer }

func newTable(out io.Writer, title string, columns ...string) table {
	fmt.Fprintf(out, "\n### %s\n\n", title)
	t := table{out}
	t.row(columns...)
	t.row(slices.Repeat([]string{"---"}, len(columns))...)
	return t
}

func (t table) row(cells ...string) { fmt.Fprintf(t, "| %s |\n", strings.Join(cells, " | ")) }

func (r *run) report(out io.Writer) {
	r.reportTargets(newTable(out, "Targets", "Measure", "Target", "Measured (worst case)", "Met"))
	for _, transport := range []string{overStdio, overHTTP} {
		r.reportCalls(out, transport)
	}
	r.reportWholeBooks(out)
	r.reportOthers(out)
}

func (r *run) reportCalls(out io.Writer, transport string) {
	t := newTable(out, "Single calls over "+transport+": median (p99) in ms",
		"Store", "Call", "1,000", "10,000", "100,000", "1,000 flat", "10,000 flat", "100,000 flat")
	calls := slices.Concat(scaledCalls, []string{question, "shelf"})
	if transport == overStdio {
		calls = append(calls, foreignRead)
	}
	for _, store := range stores {
		for _, what := range calls {
			cells := []string{store, what}
			for _, arrangement := range shapes {
				for _, size := range sizes {
					cells = append(cells, r.samples.cell(subject{what, store, transport, arrangement, size}))
				}
			}
			t.row(cells...)
		}
		for _, what := range []string{ping, floorOf("node_update")} {
			floor := func(arrangement shape) string { return r.samples.cell(subject{what, store, transport, arrangement, 0}) }
			t.row(store, "floor: "+what, floor(balanced), "", "", floor(flat), "", "")
		}
	}
}

func (r *run) reportWholeBooks(out io.Writer) {
	t := newTable(out, "Whole-book work in a new process: median (slowest) in ms, peak MiB", "Store", "Work", "10,000", "100,000", "10,000 flat", "100,000 flat")
	for _, store := range stores {
		for _, what := range wholeBookWork {
			cells := []string{store, what}
			for _, arrangement := range shapes {
				for _, size := range []int{medium, large} {
					s := subject{what: what, store: store, shape: arrangement, size: size}
					cells = append(cells, fmt.Sprintf("%s, %.0f", r.samples.cell(s), r.samples.median(s.memory())))
				}
			}
			t.row(cells...)
		}
	}
}

func (r *run) reportOthers(out io.Writer) {
	t := newTable(out, "Start-up, the peer and the baseline: median (p99) in ms", "Program", "Measure", "Time")
	for _, name := range []string{embedded, postgres, peer} {
		t.row(name, "start to the initialize reply", r.samples.cell(subject{what: startUp, store: name}))
		t.row(name, "start and first search, 10,000 notes", r.samples.cell(subject{what: firstSearch, store: name}))
	}
	for _, pair := range [][2]string{{"node_create", "create_entities"}, {"node_get", "open_nodes"}, {"search", "search_nodes"}} {
		t.row(peer, pair[1]+", 10,000 notes", r.samples.cell(subject{what: pair[0], store: peer}))
	}
	for _, pair := range [][2]string{{"node_get", "read"}, {"node_update", "write"}} {
		var cells []string
		for _, size := range sizes {
			cells = append(cells, r.samples.cell(subject{what: pair[0], store: baseline, size: size}))
		}
		t.row(baseline, pair[1]+" at 1,000; 10,000; 100,000", strings.Join(cells, "; "))
	}
}
