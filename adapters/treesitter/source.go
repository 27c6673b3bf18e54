// Package treesitter finds source files and parses them in process. It is the
// code.Reader and the code.Source of a folder on disk. Built without cgo it has no
// grammars, and can only fingerprint the bytes of files.
package treesitter

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/semaphore"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Source reads code from disk. It is safe for concurrent use.
type Source struct {
	disk disk
	// root is the code root, and dir the default base of patterns.
	root, dir  string
	cache      *cache
	repository repository
	// parsing bounds the bytes being parsed at once, since a syntax tree takes
	// many times the memory of its text.
	parsing *semaphore.Weighted
}

var (
	_ code.Reader = (*Source)(nil)
	_ code.Source = (*Source)(nil)
)

// Confined returns a Source that reads nothing outside root, which is also the
// default base of patterns.
func Confined(root string) (*Source, error) {
	d, err := confinedDisk(root)
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot open the code root %s: %s: give a readable folder", book.Quote(root), reason(err))
	}
	return newSource(d, d.path, d.path), nil
}

// Unconfined returns a Source that reads any path. Patterns start from dir, and
// the code root is the top of the git repository around dir, or else dir.
func Unconfined(dir string) (*Source, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fault.Unavailable.Errorf("cannot find the working directory: %w", err)
	}
	// Git, too, looks for the repository from the real folder.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	root, found := disk{}.repositoryTop(dir)
	if !found {
		root = dir
	}
	return newSource(disk{}, root, dir), nil
}

func newSource(d disk, root, dir string) *Source {
	return &Source{
		disk: d, root: root, dir: dir, cache: newCache(cacheBytes),
		repository: repository{foreign: map[string]bool{}}, parsing: semaphore.NewWeighted(maxParsedBytes),
	}
}

// Close releases the code root.
func (s *Source) Close() error { return s.disk.close() }

// Read implements code.Reader.
func (s *Source) Read(ctx context.Context, dir string, patterns []string, detail code.Detail) ([]code.Match, error) {
	dir = absolute(s.dir, dir)
	if info, err := s.disk.stat(dir); err != nil || !info.IsDir() {
		if err == nil {
			err = syscall.ENOTDIR
		}
		return nil, refusal(err).Errorf("cannot use %s as cwd: %s", book.Quote(dir), reason(err))
	}
	matches := make([]code.Match, len(patterns))
	var jobs []func()
	for i, pattern := range patterns {
		found, err := s.find(ctx, dir, pattern)
		matches[i] = code.Match{Pattern: pattern, Files: make([]code.File, len(found)), Err: err}
		for j, f := range found {
			file := &matches[i].Files[j]
			*file = code.File{Path: printedPath(dir, f.path), AbsolutePath: f.path, Problem: f.problem}
			file.AnchorPath, _ = within(s.root, f.path)
			if f.problem == "" {
				jobs = append(jobs, func() { file.Parsed, file.Problem = s.outline(ctx, f, detail) })
			}
		}
	}
	onAllCores(ctx, jobs)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return matches, nil
}

func onAllCores(ctx context.Context, jobs []func()) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), runtime.NumCPU(), len(jobs)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(jobs)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				jobs[i]()
			}
		})
	}
	workers.Wait()
}

// Scheme implements code.Source.
func (s *Source) Scheme(path string) string {
	_, scheme := parserFor(path)
	return scheme
}

// Fingerprints implements code.Source.
func (s *Source) Fingerprints(ctx context.Context, path string) (*code.Fingerprints, error) {
	full := absolute(s.root, path)
	if _, inside := within(s.root, full); !inside {
		return nil, fault.Forbidden.Errorf("%s is outside the code root", book.Quote(path))
	}
	info, err := s.disk.stat(full)
	switch {
	case isAbsent(err):
		return nil, fault.NotFound.Errorf("no file %s in the code root", book.Quote(path))
	case err == nil && !info.Mode().IsRegular():
		return nil, fault.NotFound.Errorf("%s is not a regular file", book.Quote(path))
	}
	var prints *code.Fingerprints
	if err == nil {
		prints, err = s.fingerprints(ctx, found{path: full, info: info})
	}
	if err != nil && ctx.Err() == nil {
		err = refusal(err).Errorf("cannot read %s: %s", book.Quote(path), reason(err))
	}
	return prints, err
}

// Files implements code.Source.
func (s *Source) Files(ctx context.Context) []string {
	const mostEntries = 20_000
	w := s.newWalk(ctx, s.root, mostEntries)
	w.start(s.root, []segment{{globstar: true}, {glob: "*"}})
	var paths []string
	for _, f := range w.found {
		if path, inside := within(s.root, f.path); inside && f.problem == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// within returns a clean path relative to dir, with slashes, if it lies inside.
func within(dir, path string) (string, bool) {
	if path == dir {
		return ".", true
	}
	rest, inside := strings.CutPrefix(path, dir)
	if !inside || (!os.IsPathSeparator(rest[0]) && !os.IsPathSeparator(dir[len(dir)-1])) {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(rest), "/"), true
}

func printedPath(dir, path string) string {
	if relative, inside := within(dir, path); inside {
		return relative
	}
	return filepath.ToSlash(path)
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func refusal(err error) fault.Kind {
	switch {
	case isAbsent(err):
		return fault.NotFound
	case errors.Is(err, errOutside) || errors.Is(err, fs.ErrPermission):
		return fault.Forbidden
	}
	return fault.Unavailable
}

// reason is an error's message without the path, which the caller prints its own way.
func reason(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}
