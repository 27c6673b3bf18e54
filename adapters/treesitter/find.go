package treesitter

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

// found is a file to read, or with a problem a path that cannot be.
type found struct {
	path    string
	info    fs.FileInfo
	problem string
}

// find returns what a file's name, a folder's or a glob stands for.
func (s *Source) find(ctx context.Context, dir, pattern string) ([]found, error) {
	if strings.TrimSpace(pattern) == "" || len(pattern) > longestPattern {
		return nil, fault.Invalid.Errorf("The pattern is empty or too long: give a file, a folder or a glob such as src/**/*.ts")
	}
	w := s.newWalk(ctx, dir, math.MaxInt)
	if _, err := s.disk.stat(absolute(dir, pattern)); err == nil {
		w.start(absolute(dir, pattern), nil)
	} else if err := w.glob(pattern); err != nil {
		return nil, fault.Invalid.Errorf("Cannot use the pattern %s: %w", book.Quote(pattern), err)
	}
	if slices.ContainsFunc(w.found, func(f found) bool { return f.problem != generatedFolder }) {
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
		if _, err := w.disk.stat(base); errors.Is(err, errOutside) {
			return fmt.Errorf("it is %w", err)
		}
		w.start(base, segments)
	}
	return nil
}
