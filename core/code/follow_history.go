package code

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

// The history tells code that moved from a look-alike that was there all along,
// and narrows the files that have to be parsed. A search works without it.

// sighting is an anchor's code in the last commit that had it at its place.
type sighting struct {
	commit, fingerprint string
	// removedIn is the next commit, or the WorkingTree.
	removedIn string
	// words is nil until they are needed.
	words map[string]bool
}

func (h *search) lastSighting(ctx context.Context) *sighting {
	for commit := range h.changes(ctx, WorkingTree, h.file, h.mostCommits) {
		for _, parent := range commit.Parents {
			if fingerprint := h.in(h.printsAt(ctx, parent, h.file), h.name); fingerprint != "" {
				return &sighting{commit: parent, fingerprint: fingerprint, removedIn: commit.ID}
			}
		}
	}
	return nil
}

// changedAsItWent returns the nearest files that the commit which removed the code also wrote.
func (h *search) changedAsItWent(ctx context.Context) []string {
	if h.last == nil || h.last.removedIn == WorkingTree {
		return nil
	}
	return firstOf(byNearness(h.file, h.history().Replaced(ctx, h.last.removedIn, h.last.commit, h.file)), nearbyFiles)
}

// partition parts files by whether they changed since the last sighting, nearest first.
func (h *search) partition(ctx context.Context, files []string) (changed, unchanged []string) {
	files = byNearness(h.file, files)
	if h.last == nil {
		return files, nil
	}
	h.sketch(ctx, files)
	for _, file := range files {
		if sketch := h.sketches[file]; sketch != nil && sketch.Content == h.history().ContentAt(h.last.commit, file) {
			unchanged = append(unchanged, file)
		} else {
			changed = append(changed, file)
		}
	}
	return changed, unchanged
}

// holdingOldText returns, nearest first, the files that may hold the lost code under any name.
func (h *search) holdingOldText(ctx context.Context) []string {
	if h.last == nil {
		return byNearness(h.file, h.files)
	}
	changed, _ := h.partition(ctx, h.mentioning(ctx, h.files, strings.Join(h.longestWords(ctx), " ")))
	return changed
}

// newFilesWithSomeOldText returns, nearest first, the new files that have most of the
// lost one's longest words, but not all: a file is often renamed along with its class.
func (h *search) newFilesWithSomeOldText(ctx context.Context) (found []string) {
	if h.last == nil {
		return nil
	}
	words := h.longestWords(ctx)
	h.sketch(ctx, h.files)
	for _, file := range h.files {
		sketch := h.sketches[file]
		if sketch == nil {
			continue
		}
		lacking := len(slices.DeleteFunc(slices.Clone(words), sketch.Mentions))
		if lacking > 0 && 2*lacking < len(words) && !h.hadFile(file) {
			found = append(found, file)
		}
	}
	return byNearness(h.file, found)
}

// longestWords returns a few of the lastWords, which tell as much as all of them.
func (h *search) longestWords(ctx context.Context) []string {
	words := slices.Sorted(maps.Keys(h.lastWords(ctx)))
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return firstOf(words, 12)
}

// lastWords returns the words of the code as it was last seen, but for its own name.
func (h *search) lastWords(ctx context.Context) map[string]bool {
	if h.last.words == nil {
		h.last.words = h.wordsAt(ctx, h.last.commit, h.place)
	}
	return h.last.words
}

// isSuccessor reports whether the one declaration or file with the lost one's name
// is that code, and not a stranger: common names come up again all the time.
func (h *search) isSuccessor(ctx context.Context, p place) bool {
	switch {
	case h.last == nil:
		return true
	case h.wasThere(ctx, p):
		return h.resembles(ctx, p) && h.isLaterCopy(ctx, p)
	}
	if path.Dir(p.file) == path.Dir(h.file) && h.resembles(ctx, p) {
		return true
	}
	if arrival, soon := h.arrivalAfterRemoval(ctx, p); soon {
		return !h.isChanceNamesake(ctx, version{h.last.commit, h.place}, version{arrival, p})
	}
	return h.descends(ctx, p)
}

// arrivalAfterRemoval returns the commit that filled a place, if that is the one
// that removed the lost code, or one of the next few.
func (h *search) arrivalAfterRemoval(ctx context.Context, p place) (commit string, soon bool) {
	if h.cameAsItWent(ctx, p) {
		return h.last.removedIn, true
	}
	const fewCommits = 3
	filled := func(commit string) bool { return h.in(h.printsAt(ctx, commit, p.file), p.name) != "" }
	for arrival := range h.changes(ctx, WorkingTree, p.file, h.mostCommits) {
		if slices.ContainsFunc(arrival.Parents, filled) {
			continue
		}
		for commit := range h.changes(ctx, arrival.ID, h.file, fewCommits) {
			if commit.ID == h.last.removedIn {
				return arrival.ID, true
			}
		}
		break
	}
	return "", false
}

// cameAsItWent reports whether the change that removed the lost code has something at a place.
func (h *search) cameAsItWent(ctx context.Context, p place) bool {
	return h.last != nil && h.in(h.printsAt(ctx, h.last.removedIn, p.file), p.name) != ""
}

// descends reports whether a chain of moves and edits leads from the lost code to a place.
func (h *search) descends(ctx context.Context, p place) bool {
	t := tracer{look: h.look, sought: h.subject, mostCommits: h.mostCommits, doubtsNames: true}
	t.sought.Fingerprint = h.last.fingerprint
	return t.traceFrom(ctx, WorkingTree, p, mostMoves) != nil
}

// wasThere reports whether a place was taken while the lost code was still at its own.
func (h *search) wasThere(ctx context.Context, p place) bool {
	return h.last != nil && h.in(h.printsAt(ctx, h.last.commit, p.file), p.name) != ""
}

// hadFile is wasThere for a file of any content.
func (h *search) hadFile(file string) bool {
	return h.last != nil && h.history().ContentAt(h.last.commit, file) != ""
}

// arrivals returns those of the places with the same text that the code can
// have gone to: the new ones or else, if there is just one place, a copy that
// was made before the original was removed.
func (h *search) arrivals(ctx context.Context, same []place) []place {
	arrived := slices.DeleteFunc(slices.Clone(same), func(p place) bool { return h.wasThere(ctx, p) })
	if len(arrived) == 0 && len(same) == 1 && h.isLaterCopy(ctx, same[0]) {
		return same
	}
	return arrived
}

// isLaterCopy reports whether a place was still free when the lost code got its last text.
func (h *search) isLaterCopy(ctx context.Context, p place) bool {
	if p.name != h.name || h.dissectAt(ctx, WorkingTree, p.file).Excerpts[p.name].Tokens < leastTokens {
		return false
	}
	hasText := func(commit string) bool { return h.is(h.printsAt(ctx, commit, h.file), h.name, h.last.fingerprint) }
	for commit := range h.changes(ctx, h.last.commit, h.file, h.mostCommits) {
		if !slices.ContainsFunc(commit.Parents, hasText) {
			return h.in(h.printsAt(ctx, commit.ID, p.file), p.name) == ""
		}
	}
	return false
}
