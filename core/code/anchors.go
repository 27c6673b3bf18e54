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
	l, end := a.begin(ctx)
	defer end()
	anchors := make([]book.Anchor, 0, len(targets))
	for _, text := range targets {
		anchor, err := l.resolve(ctx, text)
		if err != nil {
			return nil, err
		}
		anchor.Repository = l.repository(ctx)
		anchors = append(anchors, anchor)
	}
	// An interrupted search for the repository must not pass for having none.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return distinct(anchors), nil
}

func (l *look) noSuchFile(ctx context.Context, anchor, file string, cause error) error {
	wanted, _, _ := strings.Cut(file, "#")
	files := l.source.Files(ctx)
	inFolder := func(file string) bool { return strings.HasPrefix(file, wanted+"/") }
	if slices.ContainsFunc(files, inFolder) {
		return fault.NotFound.Errorf("anchor %s is a folder: anchor a file or declaration in it, or set the property applies_to to %s to get the note with any of its files",
			book.Quote(anchor), book.Quote(wanted+"/**"))
	}
	return fault.NotFound.Errorf("anchor %s: %w%s", book.Quote(anchor), cause, suggest(wanted, files, "/"))
}

func (l *look) resolve(ctx context.Context, text string) (book.Anchor, error) {
	if err := book.CheckLine("anchor", text); err != nil {
		return book.Anchor{}, err
	}
	file, name := l.split(strings.TrimSpace(text))
	if !insideRoot(file) {
		return book.Anchor{}, fault.Invalid.Errorf("anchor %s: give a file's path relative to the code root, without leaving it", book.Quote(text))
	}
	prints, err := l.read(ctx, file)
	if errors.Is(err, fault.NotFound) {
		return book.Anchor{}, l.noSuchFile(ctx, text, file, err)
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
		return book.Anchor{Target: file, Fingerprint: prints.Syntax, Scheme: l.source.Scheme(file)}, nil
	}
	switch found := l.namesIn(file, prints).match(name); len(found) {
	case 0:
		if prints.Problem != "" {
			file += " (" + prints.Problem + ")"
		}
		return book.Anchor{}, fault.NotFound.Errorf("anchor %s: no such declaration in %s%s", book.Quote(text), file, suggest(name, slices.Collect(maps.Keys(prints.Declarations)), "."))
	case 1:
		return book.Anchor{Target: file + "#" + found[0], Fingerprint: prints.Declarations[found[0]], Scheme: l.source.Scheme(file)}, nil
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
