package treesitter

import (
	"context"
	"hash/maphash"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/files"
	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/git"
	"github.com/outlinemcp/outline-mcp/core/code"
)

var _ code.Inspector = (*Source)(nil)

// AnchorPath returns the path that anchors use for one that starts from the
// default base of patterns, if it lies in the code root.
func (s *Source) AnchorPath(path string) (_ string, inside bool) {
	full := files.Absolute(s.dir, path)
	if relative, inside := files.Within(s.root, full); inside {
		return relative, true
	}
	// The code root and the path may reach one folder through different symlinks.
	root, rootErr := filepath.EvalSymlinks(s.root)
	full, err := filepath.EvalSymlinks(full)
	if rootErr != nil || err != nil {
		return "", false
	}
	return files.Within(root, full)
}

// Holds reports whether the code root has a file or a folder.
func (s *Source) Holds(path string) bool {
	_, err := s.disk.Stat(files.Absolute(s.root, path))
	return err == nil
}

// Exists implements code.Inspector.
func (s *Source) Exists(path string) bool {
	_, err := s.regular(path)
	return err == nil
}

// SameLanguage implements code.Inspector.
func (s *Source) SameLanguage(a, b string) bool {
	family := familyOf(a)
	return family != "" && family == familyOf(b)
}

// Inventory implements code.Inspector.
func (s *Source) Inventory(ctx context.Context, folder string, most int) (paths []string, complete bool) {
	return s.disk.Inventory(ctx, s.root, folder, most)
}

// Sketches implements code.Inspector.
func (s *Source) Sketches(ctx context.Context, paths []string) []*code.Sketch {
	sketches := make([]*code.Sketch, len(paths))
	jobs := make([]func(), len(paths))
	for i, path := range paths {
		jobs[i] = func() {
			if f, err := s.regular(path); err == nil && f.Info.Size() <= maxParsedBytes {
				sketches[i], _ = load(ctx, s, f, sketchView, sketchOf)
			}
		}
	}
	onAllCores(ctx, jobs)
	return sketches
}

var wordSeed = maphash.MakeSeed()

// sketchOf keeps a hash of each word, so that a search need not read the file again.
func sketchOf(c content) (*code.Sketch, int) {
	hashes := slices.Clone(slices.Compact(slices.Sorted(wordHashes(c.text))))
	mentions := func(text string) bool {
		for hash := range wordHashes(text) {
			if _, found := slices.BinarySearch(hashes, hash); !found {
				return false
			}
		}
		return true
	}
	return &code.Sketch{Content: git.ContentID([]byte(c.text)), Mentions: mentions}, 4 * len(hashes)
}

// wordHashes yields a hash for each run of ASCII letters, digits and underscores.
// Other letters part words too, in a file and in a name alike.
func wordHashes(text string) iter.Seq[uint32] {
	parts := func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}
	return func(yield func(uint32) bool) {
		for word := range strings.FieldsFuncSeq(text, parts) {
			if !yield(uint32(maphash.String(wordSeed, word))) {
				return
			}
		}
	}
}

// Dissect implements code.Inspector.
func (s *Source) Dissect(ctx context.Context, path string) (*code.Dissection, error) {
	f, err := s.regular(path)
	if err != nil {
		return nil, err
	}
	return load(ctx, s, f, dissectionView, func(c content) (*code.Dissection, int) { return dissectionOf(ctx, path, c) })
}

func dissectionOf(ctx context.Context, path string, c content) (dissection *code.Dissection, weight int) {
	if language, _ := parserFor(path); language != nil {
		err := c.parse(func() (err error) {
			dissection, weight, err = language.Dissect(ctx, c.text)
			return err
		})
		if err == nil {
			return dissection, weight
		}
	}
	if c.text == "" || isBinary(c.text) || !utf8.ValidString(c.text) {
		return &code.Dissection{}, 0
	}
	whole := code.Excerpt{Source: c.text, Code: c.text, FirstLine: 1, Tokens: len(strings.Fields(c.text))}
	return &code.Dissection{Excerpts: map[string]code.Excerpt{"": whole}}, len(c.text)
}
