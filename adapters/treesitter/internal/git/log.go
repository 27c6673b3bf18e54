package git

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// keptCommits is how many commits are remembered.
const keptCommits = 20_000

// Log reads the commits that a clone has, and the files in them. It is for one
// goroutine at a time.
type Log struct {
	*history
	*remembered
	headID string
	trees  *lru.Cache[plumbing.Hash, map[string]entry]
}

// remembered outlives a Log, since an object never changes.
type remembered struct {
	commits *lru.Cache[string, *commit]
	entries *lru.Cache[entryKey, entry]
}

func newRemembered() *remembered {
	return &remembered{commits: newLRU[string, *commit](keptCommits), entries: newLRU[entryKey, entry](5 * keptCommits)}
}

type entryKey struct {
	tree plumbing.Hash
	name string
}

func newLRU[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only for a size below 1
	return cache
}

// OpenLog reads the repository as it is now.
func (r *Repository) OpenLog() (*Log, error) {
	h, err := openClone(r.disk, r.top)
	if err != nil {
		return nil, fault.Unavailable.Errorf("the code root is not the top of a git repository that can be read from there")
	}
	l := &Log{history: h, remembered: r.remembered(), trees: newLRU[plumbing.Hash, map[string]entry](512)}
	head, err := h.headCommit()
	if err == nil {
		l.headID = head.String()
		_, err = l.commitOf(l.headID)
	}
	if err != nil {
		h.close()
		return nil, fault.Unavailable.Errorf("the repository has no commit yet, or is in a format that cannot be read (SHA-256 or reftable)")
	}
	return l, nil
}

// Close releases the repository's files.
func (l *Log) Close() { l.close() }

// Head returns the id of the commit that is checked out.
func (l *Log) Head() string { return l.headID }

func (l *Log) commitOf(id string) (*commit, error) {
	if c, known := l.commits.Get(id); known {
		return c, nil
	}
	c, err := l.commit(id)
	if err == nil {
		l.commits.Add(id, c)
	}
	return c, err
}

// parentsOf leaves out those that a shallow clone lacks.
func (l *Log) parentsOf(c *commit) (parents []*commit) {
	for _, id := range c.Parents {
		if parent, err := l.commitOf(id); err == nil {
			parents = append(parents, parent)
		}
	}
	return parents
}

func (l *Log) treeOf(hash plumbing.Hash) (map[string]entry, error) {
	if entries, known := l.trees.Get(hash); known {
		return entries, nil
	}
	entries, err := l.tree(hash)
	if err == nil {
		l.trees.Add(hash, entries)
	}
	return entries, err
}

// fileIn returns the hash of a file, which is zero if the commit has none there.
func (l *Log) fileIn(c *commit, file string) plumbing.Hash {
	at := entry{c.tree, true}
	for name := range strings.SplitSeq(file, "/") {
		if !at.folder {
			return plumbing.ZeroHash
		}
		key := entryKey{at.hash, name}
		var known bool
		if at, known = l.entries.Get(key); known {
			continue
		}
		entries, err := l.treeOf(key.tree)
		if err != nil {
			return plumbing.ZeroHash
		}
		at = entries[name]
		l.entries.Add(key, at)
	}
	if at.folder {
		return plumbing.ZeroHash
	}
	return at.hash
}

// ContentAt returns the id of a file's content in a commit, or "".
func (l *Log) ContentAt(id, file string) string {
	c, err := l.commitOf(id)
	if err != nil {
		return ""
	}
	if hash := l.fileIn(c, file); !hash.IsZero() {
		return hash.String()
	}
	return ""
}

// ContentID returns the id that git gives to a file with this content.
func ContentID(content []byte) string {
	return plumbing.ComputeHash(plumbing.BlobObject, content).String()
}

// Content returns the bytes with an id, unless there are too many.
func (l *Log) Content(id string, mostBytes int64) ([]byte, error) {
	// Asking for the object may load it, so its size comes first.
	if size, err := l.storage.EncodedObjectSize(plumbing.NewHash(id)); err == nil && size > mostBytes {
		return nil, errTooLarge
	}
	return l.object(plumbing.BlobObject, plumbing.NewHash(id), mostBytes)
}

// queue holds commits with the newest last. Of two made in the same second, the
// one that was added first counts as newer.
type queue []*commit

func (q *queue) add(c *commit) {
	at, _ := slices.BinarySearchFunc(*q, c, func(a, b *commit) int { return a.committed.Compare(b.committed) })
	*q = slices.Insert(*q, at, c)
}

func (q *queue) takeNewest() *commit {
	newest := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return newest
}

// Changes yields the commits that changed a file, as `git log -- FILE` does: a
// merge that took the file from one parent leads only there.
func (l *Log) Changes(ctx context.Context, from, file string, most int) iter.Seq[code.Commit] {
	return func(yield func(code.Commit) bool) {
		start, err := l.commitOf(from)
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for todo := (queue{start}); len(todo) > 0 && len(seen) < most && ctx.Err() == nil; {
			c := todo.takeNewest()
			content, parents := l.fileIn(c, file), l.parentsOf(c)
			same := slices.IndexFunc(parents, func(parent *commit) bool { return l.fileIn(parent, file) == content })
			switch {
			case same >= 0:
				parents = parents[same : same+1]
			case len(parents) == 0 && content.IsZero():
			case !yield(c.withParents(parents)):
				return
			}
			for _, parent := range parents {
				if !seen[parent.ID] {
					seen[parent.ID] = true
					todo.add(parent)
				}
			}
		}
	}
}

func (c *commit) withParents(parents []*commit) code.Commit {
	shown := c.Commit
	shown.Parents = nil
	for _, parent := range parents {
		shown.Parents = append(shown.Parents, parent.ID)
	}
	return shown
}

// Differing returns the files of one commit that another lacks or has otherwise,
// with the ids of their content. With no other commit it returns them all.
func (l *Log) Differing(ctx context.Context, id, otherID string) map[string]string {
	found := map[string]string{}
	var compare func(folder string, tree, other entry)
	compare = func(folder string, tree, other entry) {
		entries, _ := l.treeOf(tree.hash)
		var others map[string]entry
		if other.folder {
			others, _ = l.treeOf(other.hash)
		}
		for name, e := range entries {
			switch {
			case e == others[name] || ctx.Err() != nil:
			case e.folder:
				compare(path.Join(folder, name), e, others[name])
			default:
				found[path.Join(folder, name)] = e.hash.String()
			}
		}
	}
	var other entry
	if c, err := l.commitOf(otherID); err == nil {
		other = entry{c.tree, true}
	}
	if c, err := l.commitOf(id); err == nil {
		compare("", entry{c.tree, true}, other)
	}
	return found
}
