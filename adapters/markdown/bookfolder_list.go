package markdown

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/storefile"
)

const maxFileBytes = 64 << 20

// checksum identifies content. The zero value stands for no file.
type checksum [16]byte

func checksumOf(data []byte) checksum {
	sum := sha256.Sum256(data)
	return checksum(sum[:16])
}

// stamp is what a stat says of a file. The zero value stands for no file.
type stamp struct {
	Size, Modified int64
	// Changed and Inode show a swap that keeps size and time, where the system has them.
	Changed int64
	Inode   uint64
}

// entry is a file or folder as it was last looked at.
type entry struct {
	Path  string
	Stamp stamp
	// Sum is that of a file's bytes, or of the names in a folder that matter.
	Sum checksum
	// Doubtful is set if the content may change and leave the stamp as it is.
	Doubtful bool
	// ID is that of the node which the file stands for.
	ID book.ID
	// Note is set if the file is a note, not a document.
	Note bool
}

// examined is an entry with what was read of it.
type examined struct {
	entry
	// data is nil if the file was not read, as its stamp is unchanged.
	data     []byte
	children []fs.DirEntry
	folder   bool
	linked   bool
	err      error
}

func (f *BookFolder) stat(name string) (stamp, fs.FileInfo) {
	info, err := os.Stat(f.full(name))
	if err != nil {
		return stamp{}, nil
	}
	return stampOf(info), info
}

// recent reports whether a file could be written again within the same tick of
// its file system's clock. One that keeps whole seconds may round by two.
func (s stamp) recent(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 3 * time.Second
	}
	return now.Sub(time.Unix(0, s.Changed)) < tick
}

// examine reads a file or lists a folder. now is from before the stat.
func (f *BookFolder) examine(name string, s stamp, info fs.FileInfo, now time.Time) examined {
	e := examined{entry: entry{Path: name, Stamp: s, Doubtful: info != nil && s.recent(now)}}
	own, err := os.Lstat(f.full(name))
	if errors.Is(err, fs.ErrNotExist) {
		return e
	}
	e.linked = err == nil && name != "." && own.Mode()&fs.ModeSymlink != 0
	if e.linked || name == "." {
		_, err = f.confined(f.full(name), "it")
	}
	switch {
	case err != nil:
	case info == nil:
		e.Doubtful = true // it has come since the stat
		return e
	case isStage(name):
		err = errStageLeft
	case info.IsDir() && !e.linked:
		e.folder = true
		e.children, e.Sum, err = listFolder(f.full(name))
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case storefile.Check(info, nil) != nil:
		err = storefile.ErrInUse
	case info.Size() > maxFileBytes:
		err = fmt.Errorf("it is over the limit of %d MiB for one file", maxFileBytes>>20)
	default:
		e.data, err = os.ReadFile(f.full(name))
		e.Sum = checksumOf(e.data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return examined{entry: entry{Path: name, Doubtful: true}} // it has gone since the stat
	}
	if err != nil {
		e.err, e.Sum, e.Doubtful = err, checksumOf([]byte(err.Error())), true
	}
	if e.linked {
		e.Sum[0]++ // a link in a file's place is a change, whatever it leads to
	}
	return e
}

// listFolder returns the entries that are part of the book, and what a write that
// was cut short left behind.
func listFolder(name string) (children []fs.DirEntry, sum checksum, err error) {
	all, err := os.ReadDir(name)
	var names []byte
	for _, child := range all {
		if isPartOfBook(child) || isStage(child.Name()) {
			children = append(children, child)
			names = fmt.Appendf(names, "%s/%d/", child.Name(), child.Type())
		}
	}
	return children, checksumOf(names), err
}

// errStageLeft is the problem of a stage that no recovery has taken away.
var errStageLeft = errors.New("a write was cut short, and the mirror that knew of it is gone. Check `git status`: this folder holds the other text of each file. Then delete it")

func isStage(name string) bool { return strings.HasPrefix(path.Base(name), stagePrefix) }

func isPartOfBook(child fs.DirEntry) bool {
	name := child.Name()
	if child.IsDir() {
		return !skipped(name)
	}
	return name == settingsName || name == manifestName || mdimport.IsBareRuleFile(name) || !skipped(name) && mdimport.IsMarkdown(name)
}

// list looks at every file and folder. It does not read a file that known
// vouches for, given its entry.
func (f *BookFolder) list(ctx context.Context, known func(name string, s stamp) (examined, bool)) (all []examined, err error) {
	if f.importer() != "" {
		return f.listWithImports(ctx)
	}
	now := time.Now()
	var visit func(name string)
	visit = func(name string) {
		s, info := f.stat(name)
		e, vouched := known(name, s)
		if !vouched {
			e = f.examine(name, s, info, now)
		}
		all = append(all, e)
		for _, child := range e.children {
			if ctx.Err() == nil {
				visit(path.Join(name, child.Name()))
			}
		}
	}
	if f.only != "" {
		visit(f.only)
	} else {
		visit(".")
	}
	return all, ctx.Err()
}
