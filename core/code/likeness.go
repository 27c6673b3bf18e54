package code

import (
	"context"
	"path"
	"slices"
)

// sweepingFiles is the number of changed files above which a change, such as a
// squashed branch, may well drop a name in one place and use it anew in another.
const sweepingFiles = 30

// version is a place in one commit, or in the WorkingTree.
type version struct {
	commit string
	place
}

// resembles reports whether the code at a place and the lost code have most of their telling words in common.
func (h *search) resembles(ctx context.Context, p place) bool {
	const leastShared = 3
	shared, share := overlap(h.lastWords(ctx), h.wordsAt(ctx, WorkingTree, p))
	return shared >= leastShared && share > 0.5
}

// isChanceNamesake reports whether a sweeping change removed one declaration and
// added another that has only the name in common with it.
func (l *look) isChanceNamesake(ctx context.Context, removed, added version) bool {
	const leastShare = 0.4
	if removed.name == "" || removed.name != added.name || areRelatedFiles(removed.file, added.file) {
		return false
	}
	if l.fingerprintOf(ctx, removed) == l.fingerprintOf(ctx, added) {
		return false
	}
	_, share := overlap(l.wordsAt(ctx, removed.commit, removed.place), l.wordsAt(ctx, added.commit, added.place))
	if share >= leastShare {
		return false
	}
	return len(l.history().Replaced(ctx, removed.commit, added.commit, removed.file)) > sweepingFiles
}

func (l *look) fingerprintOf(ctx context.Context, v version) string {
	return l.printsAt(ctx, v.commit, v.file).Of(v.name)
}

// areRelatedFiles reports whether two files have one name or one folder, or one is a level below the other.
func areRelatedFiles(a, b string) bool {
	folderA, folderB := path.Dir(a), path.Dir(b)
	return path.Base(a) == path.Base(b) || folderA == folderB || folderA == path.Dir(folderB) || folderB == path.Dir(folderA)
}

// wordsAt returns the words of the code at a place, but for its own name.
func (l *look) wordsAt(ctx context.Context, commit string, p place) map[string]bool {
	words, own := map[string]bool{}, wordPattern.FindAllString(p.name, -1)
	for _, word := range wordPattern.FindAllString(l.dissectAt(ctx, commit, p.file).Excerpts[p.name].Code, -1) {
		if !isNumber(word) && !slices.Contains(own, word) {
			words[word] = true
		}
	}
	return words
}

// overlap counts the telling words that two sets have in common, and gives their share of both.
func overlap(a, b map[string]bool) (shared int, share float64) {
	total := 0
	for word := range a {
		if isEveryday(word) {
			continue
		}
		total++
		if b[word] {
			shared++
		}
	}
	for word := range b {
		if !isEveryday(word) {
			total++
		}
	}
	return shared, float64(2*shared) / float64(max(total, 1))
}
