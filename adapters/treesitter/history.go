package treesitter

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/helper/chroot"
	"github.com/go-git/go-billy/v5/helper/polyfill"
	"github.com/go-git/go-git/v5/plumbing"
	gitcache "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

var errPartialHistory = errors.New("the history is not all here")

// history reads the commits of a git repository whose history is complete.
type history struct {
	storage *filesystem.Storage
	// head is a commit's hash or a reference's name.
	head string
}

func openHistory(d disk, top string) (*history, error) {
	own := filepath.Join(top, ".git")
	// In a worktree or a submodule .git is a file that points to the folder.
	if text, err := d.readSmall(own); err == nil {
		own = absolute(top, strings.TrimSpace(strings.TrimPrefix(text, "gitdir:")))
	}
	head, err := d.readSmall(filepath.Join(own, "HEAD"))
	if err != nil {
		return nil, err
	}
	common := own
	if text, err := d.readSmall(filepath.Join(own, "commondir")); err == nil {
		common = absolute(own, strings.TrimSpace(text))
	}
	if _, err := d.stat(filepath.Join(common, "shallow")); err == nil {
		return nil, errPartialHistory
	}
	files := polyfill.New(gitFiles{d})
	options := filesystem.Options{KeepDescriptors: true, AlternatesFS: chroot.New(files, string(filepath.Separator))}
	return &history{
		storage: filesystem.NewStorageWithOptions(chroot.New(files, common), gitcache.NewObjectLRU(4*gitcache.MiByte), options),
		head:    strings.TrimSpace(strings.TrimPrefix(head, "ref:")),
	}, nil
}

func (h *history) close() { _ = h.storage.Close() }

func (h *history) headCommit() (plumbing.Hash, error) {
	if plumbing.IsHash(h.head) {
		return plumbing.NewHash(h.head), nil
	}
	reference, err := storer.ResolveReference(h.storage, plumbing.ReferenceName(h.head))
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return reference.Hash(), nil
}

// firstCommit follows first parents from HEAD to the commit that has none.
func (h *history) firstCommit(ctx context.Context) (string, error) {
	commit, err := h.headCommit()
	for seen := map[plumbing.Hash]bool{}; err == nil && ctx.Err() == nil && !seen[commit]; {
		seen[commit] = true
		var parent plumbing.Hash
		if parent, err = h.firstParent(commit); err == nil && parent.IsZero() {
			return commit.String(), nil
		}
		commit = parent
	}
	return "", errors.Join(errPartialHistory, err)
}

// firstParent reads the header itself: go-git's package for commits brings
// signature checking with it, and that slows every start of the program.
func (h *history) firstParent(commit plumbing.Hash) (plumbing.Hash, error) {
	object, err := h.storage.EncodedObject(plumbing.CommitObject, commit)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	reader, err := object.Reader()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	defer reader.Close()
	lines := bufio.NewScanner(reader)
	lines.Scan() // the tree, which the parents follow
	if lines.Scan() {
		if parent, found := strings.CutPrefix(lines.Text(), "parent "); found {
			return plumbing.NewHash(parent), nil
		}
	}
	return plumbing.ZeroHash, lines.Err()
}

// has reports whether a commit is in the repository, or cannot be looked for.
func (h *history) has(commit string) bool {
	_, err := h.storage.EncodedObject(plumbing.CommitObject, plumbing.NewHash(commit))
	return !errors.Is(err, plumbing.ErrObjectNotFound)
}

// unborn reports whether there is no commit yet. Git writes the name ".invalid"
// when references are in a format that go-git cannot read.
func (h *history) unborn() bool {
	_, err := h.headCommit()
	return errors.Is(err, plumbing.ErrReferenceNotFound) && !strings.HasSuffix(h.head, "/.invalid")
}

// gitFiles lets go-git read, and only read, through a disk.
type gitFiles struct{ disk disk }

func (g gitFiles) Open(path string) (billy.File, error) {
	file, _, err := g.disk.openRegular(path)
	if err != nil {
		return nil, err
	}
	return gitFile{file}, nil
}

func (g gitFiles) ReadDir(path string) ([]fs.FileInfo, error) {
	folder, err := g.disk.open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(-1)
}

func (g gitFiles) OpenFile(path string, _ int, _ fs.FileMode) (billy.File, error) {
	return g.Open(path)
}
func (g gitFiles) Stat(path string) (fs.FileInfo, error) { return g.disk.stat(path) }
func (gitFiles) Join(names ...string) string             { return filepath.Join(names...) }
func (gitFiles) Create(string) (billy.File, error)       { return nil, billy.ErrReadOnly }
func (gitFiles) Rename(string, string) error             { return billy.ErrReadOnly }
func (gitFiles) Remove(string) error                     { return billy.ErrReadOnly }
func (gitFiles) MkdirAll(string, fs.FileMode) error      { return billy.ErrReadOnly }

type gitFile struct{ *os.File }

func (gitFile) Lock() error   { return billy.ErrReadOnly }
func (gitFile) Unlock() error { return billy.ErrReadOnly }
