package code

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// State says how an anchor's code compares with its fingerprint.
type State string

// The states of an anchor.
const (
	Fresh   State = "fresh"   // the code is as it was
	Changed State = "changed" // the code is there, and differs
	Missing State = "missing" // the file or the declaration is gone
	Unknown State = "unknown" // the code cannot be compared from here
)

// Drifted reports whether the code is known to have changed or gone.
func (s State) Drifted() bool { return s == Changed || s == Missing }

// schemeBytes is the scheme of a file that is fingerprinted without a grammar.
const schemeBytes = "bytes-1"

// Anchors makes and checks anchors. A nil *Anchors stands for no code access:
// it resolves nothing and finds every anchor Unknown.
type Anchors struct{ source Source }

// NewAnchors returns anchors into the code of source.
func NewAnchors(source Source) *Anchors { return &Anchors{source} }

// Resolve fingerprints targets of the form "path", "path#Name" or
// "path#Type.Method". It refuses one that names nothing, with near names.
// Targets are stored in their full form, and repeated ones once.
func (a *Anchors) Resolve(ctx context.Context, targets []string) ([]book.Anchor, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	if a == nil {
		return nil, fault.Forbidden.Errorf("anchors need access to the code, which this server lacks: start it with --code-root DIR")
	}
	anchors := make([]book.Anchor, 0, len(targets))
	seen := map[string]bool{}
	for _, text := range targets {
		anchor, err := a.resolve(ctx, text)
		if err != nil {
			return nil, err
		}
		if !seen[anchor.Target] {
			seen[anchor.Target] = true
			anchor.Repository = a.source.Repository(ctx)
			anchors = append(anchors, anchor)
		}
	}
	// An interrupted search for the repository must not pass for having none.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return anchors, nil
}

func (a *Anchors) resolve(ctx context.Context, text string) (book.Anchor, error) {
	if err := book.CheckLine("anchor", text); err != nil {
		return book.Anchor{}, err
	}
	file, name := a.split(strings.TrimSpace(text))
	if !insideRoot(file) {
		return book.Anchor{}, fault.Invalid.Errorf("anchor %s: give a file's path relative to the code root, without leaving it", book.Quote(text))
	}
	prints, err := a.source.Fingerprints(ctx, file)
	if errors.Is(err, fault.NotFound) {
		wanted, _, _ := strings.Cut(file, "#")
		return book.Anchor{}, fault.NotFound.Errorf("anchor %s: %w%s", book.Quote(text), err, suggest(wanted, a.source.Files(ctx), "/"))
	}
	if err != nil {
		return book.Anchor{}, err
	}
	switch {
	case prints.Syntax == "" && name == "":
		return book.Anchor{Target: file, Fingerprint: prints.Bytes, Scheme: schemeBytes}, nil
	case prints.Syntax == "":
		return book.Anchor{}, fault.Invalid.Errorf("anchor %s: the file's declarations cannot be read (%s): anchor the whole file", book.Quote(text), prints.Problem)
	case name == "":
		return book.Anchor{Target: file, Fingerprint: prints.Syntax, Scheme: a.source.Scheme(file)}, nil
	}
	names := slices.Sorted(maps.Keys(prints.Declarations))
	switch found := matchNames(name, names); len(found) {
	case 0:
		if prints.Problem != "" {
			file += " (" + prints.Problem + ")"
		}
		return book.Anchor{}, fault.NotFound.Errorf("anchor %s: no such declaration in %s%s", book.Quote(text), file, suggest(name, names, "."))
	case 1:
		return book.Anchor{Target: file + "#" + found[0], Fingerprint: prints.Declarations[found[0]], Scheme: a.source.Scheme(file)}, nil
	default:
		return book.Anchor{}, fault.Invalid.Errorf("anchor %s fits several declarations: use one of %s", book.Quote(text), listNames(found))
	}
}

// split parts a target at the first "#" that follows a file with a grammar,
// since folders ("C#") and private members ("#count") may hold one too. Failing
// that, a "#" parts it if it follows any file extension.
func (a *Anchors) split(target string) (file, name string) {
	parsed := func(file string) bool { return a.source.Scheme(file) != "" }
	named := func(file string) bool {
		return path.Ext(file) != "" && !strings.Contains(target[len(file):], "/") && !parsed(target)
	}
	for _, isFile := range []func(string) bool{parsed, named} {
		for at, char := range target {
			if char == '#' && isFile(target[:at]) {
				return path.Clean(target[:at]), target[at+1:]
			}
		}
	}
	return path.Clean(target), ""
}

func insideRoot(file string) bool {
	return !path.IsAbs(file) && file != "." && file != ".." && !strings.HasPrefix(file, "../")
}

// State compares an anchor with the code as it is now.
func (a *Anchors) State(ctx context.Context, anchor book.Anchor) State {
	state, _ := a.check(ctx, anchor)
	return state
}

// Drifted reports whether any anchor of the node is Changed or Missing.
func (a *Anchors) Drifted(ctx context.Context, n *book.Node) bool {
	return slices.ContainsFunc(n.Anchors, func(anchor book.Anchor) bool { return a.State(ctx, anchor).Drifted() })
}

// Refresh returns a copy of anchors with new fingerprints. Those that are
// Missing or Unknown stay as they are.
func (a *Anchors) Refresh(ctx context.Context, anchors []book.Anchor) []book.Anchor {
	refreshed := slices.Clone(anchors)
	for i, anchor := range refreshed {
		state, fingerprint := a.check(ctx, anchor)
		if state != Fresh && state != Changed {
			continue
		}
		refreshed[i].Fingerprint = fingerprint
		if anchor.Repository == "" {
			refreshed[i].Repository = a.source.Repository(ctx)
		}
	}
	return refreshed
}

func (a *Anchors) foreign(ctx context.Context, anchor book.Anchor) bool {
	return anchor.Repository != "" && a.source.Foreign(ctx, anchor.Repository)
}

// check returns an anchor's state and, if its code is there, today's fingerprint.
func (a *Anchors) check(ctx context.Context, anchor book.Anchor) (State, string) {
	if a == nil {
		return Unknown, ""
	}
	file, name := a.split(anchor.Target)
	byBytes := anchor.Scheme == schemeBytes && name == ""
	bySyntax := anchor.Scheme != "" && anchor.Scheme == a.source.Scheme(file)
	// An imported anchor was never resolved here, so its path may be anything.
	if !insideRoot(file) || (!byBytes && !bySyntax) || a.foreign(ctx, anchor) {
		return Unknown, ""
	}
	prints, err := a.source.Fingerprints(ctx, file)
	var now string
	switch {
	case errors.Is(err, fault.NotFound):
		return Missing, ""
	case err != nil:
		return Unknown, ""
	case byBytes:
		now = prints.Bytes
	case prints.Syntax == "":
		return Unknown, ""
	case name == "":
		now = prints.Syntax
	default:
		now = prints.Declarations[name]
	}
	switch now {
	case "":
		return Missing, ""
	case anchor.Fingerprint:
		return Fresh, now
	}
	return Changed, now
}
