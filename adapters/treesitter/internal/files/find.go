package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Found is a file to read, or with a problem a path that cannot be.
type Found struct {
	Path    string
	Info    fs.FileInfo
	Problem string
}

// Under lists the files below a folder that are not ignored, looking at no more than most entries.
func (d Disk) Under(ctx context.Context, dir string, most int) []Found {
	w := &walk{ctx: ctx, disk: d, dir: dir, budget: most}
	w.start(dir, []segment{{globstar: true}, {glob: "*"}})
	return w.found
}

// Find returns what a file's name, a folder's or a glob stands for. Of a folder
// it takes the files whose names isSource accepts.
func (d Disk) Find(ctx context.Context, dir, pattern string, isSource func(name string) bool) ([]Found, error) {
	if strings.TrimSpace(pattern) == "" || len(pattern) > longestPattern {
		return nil, fault.Invalid.Errorf("The pattern is empty or too long: give a file, a folder or a glob such as src/**/*.ts")
	}
	w := &walk{ctx: ctx, disk: d, dir: dir, budget: math.MaxInt, isSource: isSource}
	if _, err := d.Stat(Absolute(dir, pattern)); err == nil {
		w.start(Absolute(dir, pattern), nil)
	} else if err := w.glob(pattern); err != nil {
		return nil, fault.Invalid.Errorf("Cannot use the pattern %s: %w", book.Quote(pattern), err)
	}
	if slices.ContainsFunc(w.found, func(f Found) bool { return f.Problem != generatedFolder }) {
		return w.found, nil
	}
	advice := ""
	if w.passedOver > 0 {
		advice = "\nWildcards pass over what .gitignore lists, and node_modules, dist and build. Name such a file or folder to include it."
	}
	return nil, fault.NotFound.Errorf("No files found matching pattern: %s%s", pattern, advice)
}

func (w *walk) glob(pattern string) error {
	alternatives, err := expandBraces(pattern)
	if err != nil {
		return err
	}
	for _, alternative := range alternatives {
		base := w.dir
		if volume := filepath.VolumeName(alternative); filepath.IsAbs(alternative) {
			base, alternative = volume+string(filepath.Separator), alternative[len(volume):]
		}
		var segments []segment
		for text := range strings.SplitSeq(alternative, "/") {
			s, err := parseSegment(text)
			switch {
			case err != nil:
				return err
			case segments == nil && s.glob == "" && !s.globstar:
				base = filepath.Join(base, s.literal)
			case text != "" && text != ".":
				segments = append(segments, s)
			}
		}
		if len(segments) > 0 && segments[len(segments)-1].globstar {
			segments = append(segments, segment{glob: "*"})
		}
		if _, err := w.disk.Stat(base); errors.Is(err, errOutside) {
			return fmt.Errorf("it is %w", err)
		}
		w.start(base, segments)
	}
	return nil
}
