package code

import (
	"context"
	"path"
	"slices"
	"strings"
)

// otherScheme reports whether a file is in an anchor's language, but is read by another grammar.
func (l *look) otherScheme(s subject, file string) bool {
	return !s.byBytes() && l.inspector.SameLanguage(s.file, file) && !l.sameKind(s, file)
}

// mayHold reports whether an anchor's code can have moved to a file.
func (l *look) mayHold(s subject, file string) bool {
	return l.sameKind(s, file) || l.otherScheme(s, file)
}

// hasFileName reports whether a file has the name of an anchor's, with the extension of its own scheme.
func (l *look) hasFileName(s subject, file string) bool {
	return path.Base(file) == s.fileName() || stem(file) == stem(s.file) && l.otherScheme(s, file)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// followToOtherScheme goes on with a search that ended as missing. A namesake in such a
// file may be a C prototype or compiled TypeScript, so changed code is followed only
// if its whole file took another extension.
func (h *search) followToOtherScheme(ctx context.Context, files []string, missing Finding) Finding {
	if successors := h.withNewExtension(files); len(successors) > 0 {
		found := h.followIn(ctx, successors, Finding{State: Missing})
		if found.State == Fresh || found.State == Changed && len(missing.likely) == 0 {
			return found
		}
	}
	found := h.followIn(ctx, files, Finding{State: Missing})
	if found.State == Fresh && len(missing.likely) == 0 && h.last != nil {
		return found
	}
	targets := slices.Concat(missing.Candidates, targetsOf(found.likely))
	if found.MovedTo != "" {
		targets = append(targets, found.MovedTo)
	}
	if len(targets) == len(missing.Candidates) {
		return missing
	}
	var candidates []place
	for _, target := range targets {
		file, name := h.split(target)
		candidates = append(candidates, place{file, name})
	}
	return h.undecided(ctx, candidates)
}

// withNewExtension returns the new files that have the name of the anchor's, if that one is gone.
func (h *search) withNewExtension(files []string) (found []string) {
	if h.inspector.Exists(h.file) {
		return nil
	}
	for _, file := range files {
		if h.hasFileName(h.subject, file) && !h.hadFile(file) {
			found = append(found, file)
		}
	}
	return found
}

// hasAnchoredText compares text, since two grammars can give the same code different fingerprints.
func (h *search) hasAnchoredText(ctx context.Context, p place) bool {
	if h.last == nil || p.name != h.name || !h.is(h.printsAt(ctx, h.last.commit, h.file), h.name, h.Fingerprint) {
		return false
	}
	old, now := h.dissectAt(ctx, h.last.commit, h.file).Excerpts, h.dissectAt(ctx, WorkingTree, p.file).Excerpts
	name := h.name
	if old[name].Constant {
		name = ownerName(name) // its place among the others may be its value
	}
	return old[name].Code != "" && dedent(old[name].Code) == dedent(now[name].Code)
}
