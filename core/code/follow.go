package code

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// mostUnchanged bounds the files that are parsed for namesakes although
	// they have not changed since the code was last seen.
	mostUnchanged = 200
	// mostGuessed bounds the files that are tried for a new name.
	mostGuessed = 100
	// mostGuesses bounds, for one look, the declarations that are tried under a lost name.
	mostGuesses = 1_000_000
	// mostCompared bounds the new declarations of a file among which a similar one is sought.
	mostCompared = 100
	// leastTokens is the size from which the same text is seldom a coincidence,
	// and manyTokens that from which it never is.
	leastTokens, manyTokens = 8, 30
)

// search is the search for one anchor's code.
type search struct {
	*look
	subject
	// files are those that are being searched.
	files []string
	// mostCommits bounds each walk through the history.
	mostCommits int
	// last is nil if the history does not show the code at its place.
	last *sighting
}

func (l *look) newSearch(ctx context.Context, s subject, mostCommits int) *search {
	h := &search{look: l, subject: s, mostCommits: mostCommits}
	h.last = h.lastSighting(ctx)
	return h
}

// follow looks in files for code that is not at its place, first in those of its
// own scheme. It returns otherwise if there is no trace of it.
func (h *search) follow(ctx context.Context, files []string, otherwise Finding) Finding {
	var own, others []string
	for _, file := range files {
		switch {
		case otherwise.State == Unknown && file == h.file:
			// A syntax error can cut a member loose from its type, which is no move.
		case h.sameKind(h.subject, file):
			own = append(own, file)
		case h.otherScheme(h.subject, file):
			others = append(others, file)
		}
	}
	finding := h.followIn(ctx, own, otherwise)
	if finding.State != Missing || len(others) == 0 {
		return finding
	}
	return h.followToOtherScheme(ctx, others, finding)
}

// followIn looks for the same fingerprint, else the one declaration of that name,
// else the same body under a new name.
func (h *search) followIn(ctx context.Context, files []string, otherwise Finding) Finding {
	h.files = files
	same, namesakes := h.byName(ctx)
	if moved := h.arrivals(ctx, same); len(moved) > 0 {
		return h.conclude(ctx, moved)
	}
	if otherwise.State == Unknown {
		return otherwise // it may well be where it was
	}
	if len(namesakes) == 1 && h.isSuccessor(ctx, namesakes[0]) {
		return h.conclude(ctx, namesakes)
	}
	var renamed, doubtful []place
	if h.guesses < mostGuesses {
		renamed, doubtful = h.byBody(ctx)
	} else {
		otherwise.Reason = "too much code went at once to look for new names"
	}
	if len(renamed) > 0 {
		return h.conclude(ctx, renamed)
	}
	if file := h.hidingPlace(ctx); file != "" {
		return hiddenIn(file, h.printsAt(ctx, WorkingTree, file))
	}
	if candidates := slices.Concat(same, namesakes, doubtful); len(candidates) > 0 {
		return h.undecided(ctx, candidates)
	}
	return otherwise
}

// sameKind reports whether a file could hold an anchor's code.
func (a *Anchors) sameKind(s subject, file string) bool {
	if s.byBytes() {
		return strings.EqualFold(path.Ext(file), path.Ext(s.file))
	}
	return a.source.Scheme(file) == s.Scheme
}

// conclude takes the one place that the code went to, and never one of several.
func (h *search) conclude(ctx context.Context, places []place) Finding {
	if len(places) > 1 {
		return h.undecided(ctx, places)
	}
	to := places[0]
	prints := h.printsAt(ctx, WorkingTree, to.file)
	finding := Finding{State: Changed, MovedTo: to.target(), fingerprint: h.in(prints, to.name)}
	if h.otherScheme(h.subject, to.file) {
		finding.scheme = h.source.Scheme(to.file)
	}
	if h.is(prints, to.name, h.Fingerprint) || finding.scheme != "" && h.hasAnchoredText(ctx, to) {
		finding.State = Fresh
	}
	return finding
}

// undecided lists candidates once each, those first that came as the lost code went.
func (h *search) undecided(ctx context.Context, candidates []place) Finding {
	var likely, others []place
	for _, p := range candidates {
		switch {
		case slices.Contains(likely, p) || slices.Contains(others, p):
		case h.last == nil || !h.wasThere(ctx, p) && h.isSuccessor(ctx, p):
			likely = append(likely, p)
		default:
			others = append(others, p)
		}
	}
	all := slices.Concat(likely, others)
	finding := Finding{State: Missing, Candidates: targetsOf(firstOf(all, mostNames)), likely: firstOf(likely, mostNames)}
	switch {
	case len(likely) == 0:
		finding.Reason = "by the history, this is other code"
	case len(all) > 1:
		finding.Reason = "several places fit"
	default:
		finding.Reason = "it may have become"
	}
	return finding
}

// byName finds the places with the same fingerprint, and those with the same name.
func (h *search) byName(ctx context.Context) (same, namesakes []place) {
	if h.name == "" {
		return h.filesByName(ctx)
	}
	changed, unchanged := h.partition(ctx, h.mentioning(ctx, h.files, lastName(h.name)))
	for i, file := range slices.Concat(changed, firstOf(unchanged, mostUnchanged)) {
		if i >= len(changed) && len(namesakes) >= mostNames {
			break
		}
		prints := h.printsAt(ctx, WorkingTree, file)
		if prints.Of(h.name) != "" {
			namesakes = append(namesakes, place{file, h.name})
		}
		var names []string
		for _, name := range h.namesIn(file, prints)[lastName(h.name)] {
			if h.isKnownText(prints, name) {
				names = append(names, name)
			}
		}
		for _, name := range oneNameEach(names, h.name) {
			if p := (place{file, name}); name == h.name || h.convincing(ctx, p) {
				same = append(same, p)
			}
		}
	}
	// Of equal members of several types, that of the same type is meant.
	if exact := slices.DeleteFunc(slices.Clone(same), func(p place) bool { return p.name != h.name }); len(exact) > 0 {
		same = exact
	}
	return same, namesakes
}

// filesByName is byName for a whole file, whose name is no part of its fingerprint.
func (h *search) filesByName(ctx context.Context) (same, namesakes []place) {
	tried := firstOf(h.holdingOldText(ctx), mostGuessed)
	for _, file := range h.files {
		if h.hasFileName(h.subject, file) {
			namesakes = append(namesakes, place{file: file})
			tried = append(tried, file)
		}
	}
	slices.Sort(tried)
	for _, file := range slices.Compact(tried) {
		if h.isKnownText(h.printsAt(ctx, WorkingTree, file), "") {
			same = append(same, place{file: file})
		}
	}
	return same, namesakes
}

// isKnownText reports whether a name has the text that was anchored, or the last one seen.
func (h *search) isKnownText(prints *Fingerprints, name string) bool {
	return h.is(prints, name, h.Fingerprint) || h.last != nil && h.is(prints, name, h.last.fingerprint)
}

// byBody finds the declarations that are new, and differ from the lost one only
// in their name. Those that are short, or only resemble it, are doubtful.
func (h *search) byBody(ctx context.Context) (sure, doubtful []place) {
	files := h.holdingOldText(ctx)
	if h.name == "" {
		files = append(files, h.newFilesWithSomeOldText(ctx)...)
	}
	files = firstOf(files, mostGuessed)
	if slices.Contains(h.files, h.file) && !slices.Contains(files, h.file) {
		files = append(files, h.file)
	}
	for _, file := range files {
		dissection := h.dissectAt(ctx, WorkingTree, file)
		var renamed, similar []string
		names := h.newNames(ctx, file, dissection)
		h.guesses += len(names)
		for _, name := range names {
			switch {
			case h.isRenamed(dissection, name):
				renamed = append(renamed, name)
			case len(names) <= mostCompared && h.cameAsItWent(ctx, place{file, name}) && h.resembles(ctx, place{file, name}):
				similar = append(similar, name)
			}
		}
		for _, name := range oneNameEach(renamed, h.name) {
			if p := (place{file, name}); h.convincing(ctx, p) {
				sure = append(sure, p)
			} else if file == h.file || h.cameAsItWent(ctx, p) {
				doubtful = append(doubtful, p)
			}
		}
		for _, name := range oneNameEach(similar, h.name) {
			doubtful = append(doubtful, place{file, name})
		}
	}
	return sure, doubtful
}

// newNames returns the declarations that a file gained since the lost one was
// seen. For a lost file that is "", if the file is new.
func (h *search) newNames(ctx context.Context, file string, dissection *Dissection) []string {
	before := &Fingerprints{}
	if h.last != nil {
		before = h.printsAt(ctx, h.last.commit, file)
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(dissection.Excerpts)), func(name string) bool {
		return (name == "") != (h.name == "") || h.in(before, name) != ""
	})
}

// isRenamed reports whether a declaration has the anchored text, or the last one seen, under another name.
func (h *search) isRenamed(dissection *Dissection, name string) bool {
	if name == h.name {
		return false
	}
	known := func(fingerprint string) bool {
		return fingerprint == h.Fingerprint || h.last != nil && fingerprint == h.last.fingerprint
	}
	return slices.ContainsFunc(dissection.renamed(name, h.name), known)
}

// convincing reports whether the same text under another name is the same code.
// A line such as "count int" is that only if it took the old one's place.
func (h *search) convincing(ctx context.Context, p place) bool {
	tokens := h.dissectAt(ctx, WorkingTree, p.file).Excerpts[p.name].Tokens
	owner := ownerName(h.name)
	switch {
	case tokens >= manyTokens:
		return true
	case h.last == nil:
		return tokens >= leastTokens
	case tokens >= leastTokens, owner == ownerName(p.name) && p.file == h.file:
		return h.cameAsItWent(ctx, p) || h.descends(ctx, p)
	case owner == "" || owner == ownerName(p.name) || lastName(p.name) != lastName(h.name):
		return false
	}
	// It is a member, whose owner must have taken the new name.
	former := h.printsAt(ctx, h.last.commit, h.file).Of(owner)
	return slices.Contains(h.dissectAt(ctx, WorkingTree, p.file).renamed(ownerName(p.name), owner), former)
}

func (d *Dissection) renamed(name, former string) []string {
	if d.Renamed == nil {
		return nil
	}
	return d.Renamed(name, former)
}

// hidingPlace returns a file that has gained the name, but in which a syntax
// error may hide its declaration, or "".
func (h *search) hidingPlace(ctx context.Context) string {
	if h.name == "" {
		return ""
	}
	word := lastName(h.name)
	changed, _ := h.partition(ctx, h.mentioning(ctx, h.files, word))
	for _, file := range changed {
		if h.printsAt(ctx, WorkingTree, file).Of(h.name) != "" || !h.mayHide(ctx, file, h.name) {
			continue
		}
		if h.last == nil && len(changed) == 1 {
			return file
		}
		if h.last != nil && !strings.Contains(h.dissectAt(ctx, h.last.commit, file).Excerpts[""].Source, word) {
			return file
		}
	}
	return ""
}
