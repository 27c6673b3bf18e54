package mdimport

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// targets finds the notes of a source as Obsidian and GitHub do. Names match in
// any letter case, and with or without their extension.
type targets struct {
	exact   map[string]*item // by path as it is spelled
	paths   map[string]*item
	endings map[string]*item // by every ending of a path, and by alias
	// headings are filed under the file's path and a chain of slugs.
	headings map[[2]string]*item
}

// resolveLinks finds the targets of every note's references, and counts them.
func (m *merge) resolveLinks() {
	t := indexTargets(m.items)
	var files []*item
	for _, name := range m.source.Attachments {
		files = append(files, &item{Note: &Note{Path: name}})
	}
	attachments := indexTargets(files)
	for _, it := range m.items {
		if it.Exported != nil && !it.Exported.Edited() {
			m.report.Links += len(it.Exported.Node.Links)
			continue
		}
		seen := map[book.ID]bool{it.id: true}
		for _, ref := range it.References {
			switch target := t.find(it, ref); {
			case target == nil && ref.Include:
				m.report.notices = append(m.report.notices, fmt.Sprintf("%s includes @%s, which is not part of this import", book.OneLine(it.Path), ref.Path))
			case target == nil && attachments.find(it, ref) != nil:
				m.report.Attachments++
			case target == nil:
				m.report.Unresolved++
			case !seen[target.id]:
				seen[target.id], it.links = true, append(it.links, target.id)
				m.report.Links++
			}
		}
	}
}

func indexTargets(items []*item) *targets {
	t := &targets{exact: map[string]*item{}, paths: map[string]*item{}, endings: map[string]*item{}, headings: map[[2]string]*item{}}
	repeats := map[[2]string]int{}
	for _, it := range items {
		switch {
		case len(it.Headings) > 0:
			t.addHeading(it, repeats)
		case it.Folder:
			t.exact[it.Path] = it
			if key := strings.ToLower(it.Path); t.paths[key] == nil {
				t.paths[key] = it
			}
		default:
			t.addFile(it, it.Path)
			for _, name := range it.OtherPaths {
				t.addFile(it, name)
			}
		}
	}
	for _, it := range items {
		for _, alias := range it.Aliases {
			if len(it.Headings) > 0 {
				t.headings[[2]string{it.Path, slug(alias)}] = it
			} else if key := strings.ToLower(alias); t.endings[key] == nil {
				t.endings[key] = it
			}
		}
	}
	return t
}

func (t *targets) addFile(it *item, name string) {
	key := pathKey(name)
	t.exact[name] = it
	if rival := t.paths[key]; rival == nil || rival.Folder {
		t.paths[key] = it
	}
	for more := true; more; _, key, more = strings.Cut(key, "/") {
		if rival := t.endings[key]; rival == nil || strings.Count(it.Path, "/") < strings.Count(rival.Path, "/") {
			t.endings[key] = it
		}
	}
}

func (t *targets) addHeading(it *item, repeats map[[2]string]int) {
	for from := range it.Headings {
		if key := [2]string{it.Path, slug(strings.Join(it.Headings[from:], ""))}; t.headings[key] == nil {
			t.headings[key] = it
		}
	}
	if seen := [2]string{it.Path, slug(unseen.ReplaceAllString(it.Title, ""))}; t.headings[seen] == nil {
		t.headings[seen] = it
	}
	// GitHub calls the second "Usage" usage-1.
	own := [2]string{it.Path, slug(it.Title)}
	if t.headings[own] == nil {
		t.headings[own] = it
	}
	if numbered := [2]string{it.Path, own[1] + strconv.Itoa(repeats[own])}; repeats[own] > 0 && t.headings[numbered] == nil {
		t.headings[numbered] = it
	}
	repeats[own]++
}

func pathKey(name string) string {
	if IsMarkdown(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ToLower(name)
}

// slug keeps what every spelling of a heading's anchor has in common.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// find returns the target of a reference, or nil. An unknown heading in another
// file leads to that file.
func (t *targets) find(from *item, ref Reference) *item {
	if ref.Path == "" {
		return t.headings[[2]string{from.Path, slug(ref.Heading)}]
	}
	file := t.findFile(from, ref)
	if file != nil && ref.Heading != "" {
		if heading := t.headings[[2]string{file.Path, slug(ref.Heading)}]; heading != nil {
			return heading
		}
	}
	return file
}

func (t *targets) findFile(from *item, ref Reference) *item {
	near, far := path.Join(path.Dir(from.Path), ref.Path), strings.TrimPrefix(path.Clean(ref.Path), "/")
	if strings.HasPrefix(ref.Path, "/") {
		near = far
	}
	candidates := []*item{t.exact[near], t.exact[near+".md"], t.paths[pathKey(near)]}
	if ref.Wiki {
		candidates = append(candidates, t.endings[pathKey(far)], t.endings[strings.ToLower(ref.Path)])
	}
	if !ref.Wiki && !ref.Include && !strings.HasPrefix(ref.Path, ".") {
		candidates = append(candidates, t.endings[pathKey(far)]) // Obsidian writes the shortest path that is unique
	}
	if !ref.Wiki && !ref.Include {
		candidates = append(candidates, t.published(from, ref.Path)...)
	}
	for _, it := range candidates {
		if it != nil && (!ref.Wiki || !it.Folder) {
			return it
		}
	}
	return nil
}

// published returns the files that a link may mean as an address on a site that is
// built from them. There a page ends in .html or is a folder, often under /docs.
func (t *targets) published(from *item, address string) []*item {
	address = strings.TrimSuffix(address, ".html")
	if strings.HasPrefix(address, "/") {
		address = path.Clean(address)
		return []*item{t.paths[pathKey(address[1:])], t.paths[pathKey(strings.TrimPrefix(address, "/docs/"))]}
	}
	pages := []*item{t.paths[pathKey(path.Join(path.Dir(from.Path), address))]}
	if strings.HasPrefix(address, "../") && !IsMarkdown(address) {
		pages = append(pages, t.paths[pathKey(path.Join(from.Path, address))])
	}
	return pages
}
