package speed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reading is one case of a target, with its figure.
type reading struct {
	subject
	value float64
}

// cases lists every combination of the given calls, transports and sizes with both stores and shapes.
func cases(calls, transports []string, sizes ...int) (all []subject) {
	for _, what := range calls {
		for _, store := range stores {
			for _, transport := range transports {
				for _, arrangement := range shapes {
					for _, size := range sizes {
						all = append(all, subject{what, store, transport, arrangement, size})
					}
				}
			}
		}
	}
	return all
}

func on(store string, all []subject) []subject {
	return slices.DeleteFunc(all, func(s subject) bool { return s.store != store })
}

// target judges a figure by its worst case.
func (t table) target(measure string, atMost bool, bound float64, unit string, all []subject, figureOf func(subject) float64) {
	var readings []reading
	for _, s := range all {
		readings = append(readings, reading{s, figureOf(s)})
	}
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Compare(a.value, b.value) })
	worst, wording := readings[0], "at least"
	if atMost {
		worst, wording = readings[len(readings)-1], "at most"
	}
	where := strings.Fields(fmt.Sprint(worst.what, " ", worst.store, " ", worst.transport, " ", worst.shape))
	t.row(measure, fmt.Sprintf("%s %v%s", wording, bound, unit), fmt.Sprintf("%s%s (%s)", figure(worst.value), unit, strings.Join(where, " ")),
		verdict(worst.value == bound || (worst.value < bound) == atMost))
}

func verdict(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

func (r *run) reportTargets(t table) {
	const atMost, atLeast = true, false
	median, stdio, both := r.samples.median, []string{overStdio}, []string{overStdio, overHTTP}

	t.target("Single calls, 100,000 nodes against 1,000", atMost, 2, "×", cases(scaledCalls, both, large),
		func(s subject) float64 { return median(s) / median(s.sized(small)) })
	for _, goal := range []struct {
		name, what, store, rival string
		rivalSize                int
		times                    float64
	}{
		{"Add", "node_create", embedded, peer, 0, 50},
		{"Read", "node_get", embedded, peer, 0, 100},
		{"Search", "search", embedded, peer, 0, 50},
	} {
		t.target(fmt.Sprintf("%s at 10,000 nodes, faster than the %s", goal.name, goal.rival), atLeast, goal.times, "×",
			on(goal.store, cases([]string{goal.what}, stdio, medium)),
			func(s subject) float64 {
				return median(subject{what: s.what, store: goal.rival, size: goal.rivalSize}) / median(s)
			})
	}
	againstPeer := func(s subject) float64 { return median(subject{what: s.what, store: peer}) / median(s) }
	t.target("Start to the initialize reply, faster than the peer", atLeast, 15, "×", []subject{{what: startUp, store: embedded}}, againstPeer)

	t.target("First search in a new process, faster than the peer", atLeast, 1, "×",
		[]subject{{what: firstSearch, store: embedded}, {what: firstSearch, store: postgres}}, againstPeer)

	t.target("A read after another process wrote, against a warm read", atMost, 4, "×", cases([]string{foreignRead}, stdio, sizes...),
		func(s subject) float64 { return median(s) / median(s.named("node_get")) })
	peak := func(s subject) float64 { return median(s.memory()) }
	t.target("Peak memory with the index built, 10,000 nodes", atMost, 80, " MiB", cases([]string{indexBuild}, []string{""}, medium), peak)
	t.target("Peak memory with the index built, 100,000 nodes", atMost, 400, " MiB", cases([]string{indexBuild}, []string{""}, large), peak)
	t.target("Peak memory after all single calls, 10,000 nodes", atMost, 80, " MiB", cases([]string{workload}, stdio, medium), peak)
	t.target("Peak memory after all single calls, 100,000 nodes", atMost, 400, " MiB", cases([]string{workload}, stdio, large), peak)
	whole := cases(wholeBookWork, []string{""}, large)
	t.target("Whole-book work, time at 100,000 nodes against 10,000", atMost, 13, "×", whole,
		func(s subject) float64 { return median(s) / median(s.sized(medium)) })
	t.target("Whole-book work, memory at 100,000 nodes against 10,000", atMost, 13, "×", whole,
		func(s subject) float64 { return peak(s) / peak(s.sized(medium)) })

	load := subject{store: postgres, transport: "load", shape: balanced, size: medium}
	t.row(fmt.Sprintf("%d HTTP clients, two servers, %.0f s", loadClients, r.load.duration.Seconds()), "no error",
		fmt.Sprintf("%d errors; %.0f calls a second; reads %s ms, writes %s ms", r.load.failures, float64(r.load.calls)/r.load.duration.Seconds(),
			r.samples.cell(load.named("node_get")), r.samples.cell(load.named("node_update"))), verdict(r.load.failures == 0))
}
