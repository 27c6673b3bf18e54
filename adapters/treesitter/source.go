// Package treesitter finds source files and parses them in process. It is the
// code.Reader and the code.Source of a folder on disk. Built without cgo it has no
// grammars, and can only fingerprint the bytes of files.
package treesitter

import (
	"context"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/files"
	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/git"

	"golang.org/x/sync/semaphore"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Source reads code from disk. It is safe for concurrent use.
type Source struct {
	disk files.Disk
	// root is the code root, and dir the default base of patterns.
	root, dir  string
	cache      *cache
	repository *git.Repository
	// parsing bounds the bytes being parsed at once, since a syntax tree takes
	// many times the memory of its text.
	parsing *semaphore.Weighted
}

var (
	_ code.LazyReader = (*Source)(nil)
	_ code.Source     = (*Source)(nil)
)

// Confined returns a Source that reads nothing outside root, which is also the
// default base of patterns.
func Confined(root string) (*Source, error) {
	d, err := files.Confined(root)
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot open the code root %s: %s: give a readable folder", book.Quote(root), files.Reason(err))
	}
	return newSource(d, d.Root(), d.Root()), nil
}

// Unconfined returns a Source that reads any path. Patterns start from dir, and
// the code root is the top of the git repository around dir, or else dir.
func Unconfined(dir string) (*Source, error) { return UnconfinedIn("", dir) }

// UnconfinedIn is Unconfined for a dir in the project whose top folder is
// project. Outside a git repository that folder is the code root, unless it is "".
func UnconfinedIn(project, dir string) (*Source, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fault.Unavailable.Errorf("cannot find the working directory: %w", err)
	}
	// Git, too, looks for the repository from the real folder.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	root, found := files.Disk{}.RepositoryTop(dir)
	if !found {
		root = dir
	}
	if !found && project != "" {
		if root, err = filepath.EvalSymlinks(files.Absolute(dir, project)); err != nil {
			return nil, fault.Unavailable.Errorf("cannot find the project's folder: %w", err)
		}
	}
	return newSource(files.Disk{}, root, dir), nil
}

func newSource(d files.Disk, root, dir string) *Source {
	return &Source{
		disk: d, root: root, dir: dir, cache: newCache(cacheBytes),
		repository: git.At(d, root), parsing: semaphore.NewWeighted(maxParsedBytes),
	}
}

// Close releases the code root.
func (s *Source) Close() error { return s.disk.Close() }

// Read implements code.Reader.
func (s *Source) Read(ctx context.Context, dir string, patterns []string, detail code.Detail) ([]code.Match, error) {
	matches, err := s.Find(ctx, dir, patterns)
	if err != nil {
		return nil, err
	}
	var all []*code.File
	for _, match := range matches {
		for i := range match.Files {
			all = append(all, &match.Files[i])
		}
	}
	s.Parse(ctx, all, detail)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return matches, nil
}

// Find implements code.LazyReader.
func (s *Source) Find(ctx context.Context, dir string, patterns []string) ([]code.Match, error) {
	dir = files.Absolute(s.dir, dir)
	if info, err := s.disk.Stat(dir); err != nil || !info.IsDir() {
		if err == nil {
			err = syscall.ENOTDIR
		}
		return nil, files.KindOf(err).Errorf("cannot use %s as cwd: %s", book.Quote(dir), files.Reason(err))
	}
	matches := make([]code.Match, len(patterns))
	for i, pattern := range patterns {
		found, err := s.disk.Find(ctx, dir, pattern, hasParser)
		matches[i] = code.Match{Pattern: pattern, Files: make([]code.File, len(found)), Err: err}
		for j, f := range found {
			file := &matches[i].Files[j]
			*file = code.File{Path: printedPath(dir, f.Path), AbsolutePath: f.Path, Problem: f.Problem}
			file.AnchorPath, _ = files.Within(s.root, f.Path)
		}
	}
	return matches, ctx.Err()
}

// Parse implements code.LazyReader.
func (s *Source) Parse(ctx context.Context, found []*code.File, detail code.Detail) {
	var jobs []func()
	for _, file := range found {
		if file.Problem == "" {
			jobs = append(jobs, func() { file.Parsed, file.Problem = s.outline(ctx, file.AbsolutePath, detail) })
		}
	}
	onAllCores(ctx, jobs)
}

func onAllCores(ctx context.Context, jobs []func()) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(jobs)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				jobs[i]()
			}
		})
	}
	workers.Wait()
}

func hasParser(name string) bool {
	language, _ := parserFor(name)
	return language != nil
}

// Repository implements code.Source.
func (s *Source) Repository(ctx context.Context) string { return s.repository.Identity(ctx) }

// Foreign implements code.Source.
func (s *Source) Foreign(ctx context.Context, identity string) bool {
	return s.repository.Foreign(ctx, identity)
}

// Scheme implements code.Source.
func (s *Source) Scheme(path string) string {
	_, scheme := parserFor(path)
	return scheme
}

// Fingerprints implements code.Source.
func (s *Source) Fingerprints(ctx context.Context, path string) (*code.Fingerprints, error) {
	f, err := s.regular(path)
	if err != nil {
		return nil, err
	}
	prints, err := load(ctx, s, f, fingerprintsView, func(c content) (*code.Fingerprints, int) { return fingerprintsOf(ctx, path, c) })
	if err != nil && ctx.Err() == nil {
		err = unreadable(path, err)
	}
	return prints, err
}

// regular finds a regular file by its path from the code root.
func (s *Source) regular(path string) (files.Found, error) {
	full := files.Absolute(s.root, path)
	if _, inside := files.Within(s.root, full); !inside {
		return files.Found{}, fault.Forbidden.Errorf("%s is outside the code root", book.Quote(path))
	}
	info, err := s.disk.Stat(full)
	switch {
	case files.IsAbsent(err):
		return files.Found{}, fault.NotFound.Errorf("no file %s in the code root", book.Quote(path))
	case err != nil:
		return files.Found{}, unreadable(path, err)
	case !info.Mode().IsRegular():
		return files.Found{}, fault.NotFound.Errorf("%s is not a regular file", book.Quote(path))
	}
	return files.Found{Path: full, Info: info}, nil
}

func unreadable(path string, err error) error {
	return files.KindOf(err).Errorf("cannot read %s: %s", book.Quote(path), files.Reason(err))
}

// Files implements code.Source.
func (s *Source) Files(ctx context.Context) []string {
	const mostEntries = 20_000
	var paths []string
	for _, f := range s.disk.Under(ctx, s.root, mostEntries) {
		if path, inside := files.Within(s.root, f.Path); inside && f.Problem == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func printedPath(dir, path string) string {
	if relative, inside := files.Within(dir, path); inside {
		return relative
	}
	return filepath.ToSlash(path)
}
