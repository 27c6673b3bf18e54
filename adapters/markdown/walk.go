package markdown

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// list returns the tree of a folder's Markdown files.
func (r *reading) list(ctx context.Context, folder string) (notes []*mdimport.Note, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(r.fsys, path.Join(r.root, folder))
	if err != nil {
		err = unreadable(path.Join(r.root, folder), err)
		if folder == "." {
			return nil, err
		}
		r.fail(folder, err)
		return nil, nil
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNames(a.Name(), b.Name()) })
	for _, entry := range entries {
		name := entry.Name()
		note := &mdimport.Note{Path: path.Join(folder, name)}
		switch {
		case name == manifestName:
		case skipped(name) && (entry.IsDir() || !mdimport.IsBareRuleFile(name)):
			r.source.Skipped++
		case entry.IsDir():
			if note.Children, err = r.list(ctx, note.Path); err != nil {
				return nil, err
			}
			note.Path, note.Folder, note.Title = norm.NFC.String(note.Path), true, titleOfName(name)
			notes = append(notes, note)
		case !mdimport.IsMarkdown(name):
			r.source.Skipped++
			r.source.Attachments = append(r.source.Attachments, norm.NFC.String(note.Path))
		case r.wants(note.Path, entry):
			notes, r.files = append(notes, note), append(r.files, note)
		}
	}
	return notes, nil
}

func skipped(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// wants looks before opening, since opening a FIFO would wait for ever.
func (r *reading) wants(name string, entry fs.DirEntry) bool {
	mode := entry.Type()
	if mode&fs.ModeSymlink != 0 {
		info, err := fs.Stat(r.fsys, path.Join(r.root, name))
		if err != nil {
			r.failLink(name, unreadable(path.Join(r.root, name), err))
			return false
		}
		mode, r.links[name] = info.Mode(), info
	}
	if !mode.IsRegular() {
		r.source.Skipped++
	}
	return mode.IsRegular()
}

func (r *reading) failLink(name string, err error) {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fault.NotFound) {
		r.source.Dangling = append(r.source.Dangling, name)
		return
	}
	r.fail(name, err)
}

// dropTwins keeps one name of a file that symbolic links give several: its own,
// or else the first. It returns the other names of each file that has any.
func (r *reading) dropTwins() map[*mdimport.Note][]string {
	if len(r.links) == 0 {
		return nil
	}
	type known struct {
		note *mdimport.Note
		info fs.FileInfo
	}
	bySize, twins := map[int64][]known{}, map[*mdimport.Note][]string{}
	for _, file := range r.files {
		if r.links[file.Path] != nil {
			continue
		}
		if info, err := fs.Stat(r.fsys, path.Join(r.root, file.Path)); err == nil { // reading reports the error
			bySize[info.Size()] = append(bySize[info.Size()], known{file, info})
		}
	}
	for _, file := range r.files {
		info := r.links[file.Path]
		if info == nil {
			continue
		}
		rivals := bySize[info.Size()]
		at := slices.IndexFunc(rivals, func(k known) bool { return os.SameFile(k.info, info) })
		if at < 0 {
			bySize[info.Size()] = append(rivals, known{file, info})
			continue
		}
		twins[rivals[at].note] = append(twins[rivals[at].note], norm.NFC.String(file.Path))
		r.dropped[file] = true
	}
	r.files = slices.DeleteFunc(r.files, func(file *mdimport.Note) bool { return r.dropped[file] })
	return twins
}

// prune takes the dropped files out of a tree, and the folders that have none.
func (r *reading) prune(family []*mdimport.Note) []*mdimport.Note {
	return slices.DeleteFunc(family, func(note *mdimport.Note) bool {
		if !note.Folder || note.Exported != nil {
			return r.dropped[note]
		}
		note.Children = r.prune(note.Children)
		return len(note.Children) == 0
	})
}
