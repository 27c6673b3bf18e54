package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/files"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/helper/chroot"
	"github.com/go-git/go-billy/v5/helper/polyfill"
	"github.com/go-git/go-git/v5/plumbing"
	gitcache "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

var errPartialHistory = errors.New("the history is not all here")

// history reads the objects of a git repository.
type history struct {
	storage *filesystem.Storage
	// head is a commit's hash or a reference's name.
	head    string
	shallow bool
}

// openHistory opens a repository whose history is complete.
func openHistory(d files.Disk, top string) (*history, error) {
	h, err := openClone(d, top)
	if err == nil && h.shallow {
		h.close()
		return nil, errPartialHistory
	}
	return h, err
}

func openClone(d files.Disk, top string) (*history, error) {
	own, common := d.GitFolders(top)
	head, err := d.ReadSmall(filepath.Join(own, "HEAD"))
	if err != nil {
		return nil, err
	}
	_, err = d.Stat(filepath.Join(common, "shallow"))
	shallow := err == nil
	disk := polyfill.New(gitFiles{d})
	options := filesystem.Options{KeepDescriptors: true, AlternatesFS: chroot.New(disk, string(filepath.Separator))}
	return &history{
		storage: filesystem.NewStorageWithOptions(chroot.New(disk, common), gitcache.NewObjectLRU(4*gitcache.MiByte), options),
		head:    strings.TrimSpace(strings.TrimPrefix(head, "ref:")),
		shallow: shallow,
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

func (h *history) firstParent(hash plumbing.Hash) (plumbing.Hash, error) {
	c, err := h.commit(hash.String())
	if err != nil || len(c.Parents) == 0 {
		return plumbing.ZeroHash, err
	}
	return plumbing.NewHash(c.Parents[0]), nil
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
type gitFiles struct{ disk files.Disk }

func (g gitFiles) Open(path string) (billy.File, error) {
	file, _, err := g.disk.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	return gitFile{file}, nil
}

func (g gitFiles) ReadDir(path string) ([]fs.FileInfo, error) {
	folder, err := g.disk.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(-1)
}

func (g gitFiles) OpenFile(path string, _ int, _ fs.FileMode) (billy.File, error) {
	return g.Open(path)
}
func (g gitFiles) Stat(path string) (fs.FileInfo, error) { return g.disk.Stat(path) }
func (gitFiles) Join(names ...string) string             { return filepath.Join(names...) }
func (gitFiles) Create(string) (billy.File, error)       { return nil, billy.ErrReadOnly }
func (gitFiles) Rename(string, string) error             { return billy.ErrReadOnly }
func (gitFiles) Remove(string) error                     { return billy.ErrReadOnly }
func (gitFiles) MkdirAll(string, fs.FileMode) error      { return billy.ErrReadOnly }

type gitFile struct{ *os.File }

func (gitFile) Lock() error   { return billy.ErrReadOnly }
func (gitFile) Unlock() error { return billy.ErrReadOnly }
