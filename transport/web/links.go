package web

import (
	"path/filepath"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/transport/web/internal/prose"
)

// linksFrom gives the addresses of the links in a node's text.
func (v *visit) linksFrom(b *book.Book, n *book.Node) prose.Links {
	others, folders := map[string]*book.Book{}, sync.OnceValue(v.folderBooks)
	return func(ref mdimport.Reference) string {
		named := book.ParseReference(ref.Path)
		if named.Slug != "" && named.Slug != b.Slug() {
			return v.linkToOtherBook(named, others)
		}
		if address := v.follow(b, n.ID, ref); address != "" || ref.Wiki || ref.Path == "" {
			return address
		}
		file := v.service.FolderOf(v.ctx, b.Slug()).FileOf(b, n.ID)
		if file == "" {
			return ""
		}
		return v.linkToOtherFolder(filepath.Join(filepath.Dir(file), ref.Path), ref.Heading, folders(), others)
	}
}

func (v *visit) follow(b *book.Book, from book.ID, ref mdimport.Reference) string {
	target, heading := v.service.FollowLink(v.ctx, b, from, ref)
	switch {
	case target == nil:
		return ""
	case heading == "":
		return v.nodeURL(b, target.ID)
	}
	return v.nodeURL(b, target.ID) + "#" + prose.HeadingID(heading)
}

// folderBook is a book that is kept in a folder, or in one file.
type folderBook struct{ slug, path string }

func (v *visit) folderBooks() (all []folderBook) {
	books, _ := v.service.Shelf(v.ctx) // links to them are then marked as leading nowhere
	for _, info := range books {
		if folder := v.service.FolderOf(v.ctx, info.Slug); folder.Path != "" {
			all = append(all, folderBook{info.Slug, folder.Path})
		}
	}
	return all
}

// linkToOtherFolder follows a link to a file that another folder book holds, as from AGENTS.md to docs/.
func (v *visit) linkToOtherFolder(file, heading string, folders []folderBook, opened map[string]*book.Book) string {
	for _, folder := range folders {
		within, err := filepath.Rel(folder.path, file)
		if err != nil || !filepath.IsLocal(within) {
			continue
		}
		b := v.openLinked(folder.slug, opened)
		switch {
		case b == nil:
			continue
		case within == "." && !mdimport.IsMarkdown(file):
			return v.address(bookPath(folder.slug), nil)
		case within == ".":
			within = filepath.Base(file)
		}
		if address := v.follow(b, book.Root, mdimport.Reference{Path: "./" + filepath.ToSlash(within), Heading: heading}); address != "" {
			return address
		}
	}
	return ""
}

// mostLinkedBooks bounds the books that the links of one note make a page open.
const mostLinkedBooks = 20

// openLinked returns nil for a book that cannot be read. opened remembers the answers.
func (v *visit) openLinked(slug string, opened map[string]*book.Book) *book.Book {
	b, tried := opened[slug]
	if !tried && len(opened) < mostLinkedBooks {
		b, _ = v.service.Open(v.ctx, slug) // the link is then marked as leading nowhere
		opened[slug] = b
	}
	return b
}

// linkToOtherBook follows outline:SLUG/ID.
func (v *visit) linkToOtherBook(ref book.Reference, opened map[string]*book.Book) string {
	b := v.openLinked(ref.Slug, opened)
	if b == nil {
		return ""
	}
	n, err := b.ResolveID(ref.Text)
	if err != nil {
		return ""
	}
	return v.nodeURL(b, n.ID)
}
