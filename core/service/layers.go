package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
)

const mostLayers = 64

// Layers are the books that a call reads, in order.
type Layers struct {
	Books []*book.Book
	// NoDefault says that the first book is not the one that takes the writes.
	NoDefault bool
	// Warnings has a line for each layer that could not be opened, and for the files that are left out of one.
	Warnings []string
}

// Slugs names the books.
func (l Layers) Slugs() (slugs []string) {
	for _, b := range l.Books {
		slugs = append(slugs, b.Slug())
	}
	return slugs
}

// layerNames returns the names of a choice's layers, and whether the first is
// the default book. A book that the call names stands alone. A selected one
// takes the default's place, unless it is a layer already and only moves up.
func (c BookChoice) layerNames() (names []string, hasDefault bool, err error) {
	if name := c.given(); name != "" {
		return []string{name}, true, nil
	}
	var first string
	if c.Default != nil {
		first, err = c.Default()
	}
	if c.Also != nil && err == nil {
		names, err = c.Also()
	}
	if first != "" && (c.Selected == "" || slices.Contains(names, c.Selected)) {
		names = slices.Concat([]string{first}, names)
	}
	if c.Selected != "" {
		names = slices.Concat([]string{c.Selected}, names)
	}
	return names, first != "" || c.Selected != "", err
}

// OpenLayers opens the books that a choice comes to, which may be none. A layer
// that is missing is a warning, unless the call itself named it. So is a broken
// list of layers, while another gives some.
func (s *Service) OpenLayers(ctx context.Context, c BookChoice) (Layers, error) {
	names, hasDefault, err := c.layerNames()
	if len(names) > mostLayers {
		return Layers{}, fault.Invalid.Errorf("%d layers are too many: read at most %d books together", len(names), mostLayers)
	}
	layers := Layers{NoDefault: !hasDefault}
	if err != nil {
		if len(names) == 0 {
			return Layers{}, err
		}
		layers.Warnings = append(layers.Warnings, "Warning: "+book.OneLine(err.Error()))
	}
	opened := s.openTogether(ctx, names)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		b, err := s.openLayer(ctx, c, name, opened[name])
		missing := errors.Is(err, fault.NotFound) || errors.Is(err, fault.Invalid) || errors.Is(err, fault.Forbidden)
		switch {
		case missing && c.given() == "":
			layers.Warnings = append(layers.Warnings, missingLayer(ctx, name, err))
			layers.NoDefault = layers.NoDefault || i == 0
		case err != nil:
			return Layers{}, err
		case !slices.Contains(layers.Slugs(), b.Slug()):
			layers.Books = append(layers.Books, b)
			if i > 0 || !hasDefault { // the first write makes the default book's folder
				layers.Warnings = append(layers.Warnings, s.missingFolder(ctx, b)...)
			}
		}
	}
	layers.Warnings = append(layers.Warnings, s.BrokenFileWarnings(ctx, layers.Books...)...)
	return layers, nil
}

// NeedLayers is OpenLayers for a call that needs a book.
func (s *Service) NeedLayers(ctx context.Context, c BookChoice) (Layers, error) {
	layers, err := s.OpenLayers(ctx, c)
	if len(layers.Books) > 0 || err != nil {
		return layers, err
	}
	b, err := s.OpenChosen(ctx, c) // its refusal says what there is to choose from
	return Layers{Books: []*book.Book{b}}, err
}

// layerOfIDs returns the further layer that holds the nodes of a choice's
// references, or "". Only ids reach beyond the default book: a toc number or a
// title means a node of that one.
func (s *Service) layerOfIDs(ctx context.Context, c BookChoice) (string, error) {
	refs := slices.DeleteFunc(slices.Clone(c.Refs), func(ref string) bool { return ref == "" || ref[0] == '@' })
	if c.Also == nil || c.given() != "" || len(refs) == 0 || slices.ContainsFunc(refs, func(ref string) bool { return !isID(ref) }) {
		return "", nil
	}
	names, hasDefault, err := c.layerNames()
	if err != nil || len(names) == 0 || hasDefault && len(names) == 1 {
		return "", nil //nolint:nilerr // Choosing the default book reports it, if that is at fault.
	}
	layers, err := s.OpenLayers(ctx, c)
	if holder := layers.Holder(refs[0]); holder != nil {
		return holder.Slug(), nil
	}
	return "", err
}

func isID(ref string) bool { return book.ParseReference(ref).Prefix.Valid() }

// Holder returns the first layer that has a node with the id or id prefix ref, or nil.
func (l Layers) Holder(ref string) *book.Book {
	prefix := book.ParseReference(ref).Prefix
	for _, b := range l.Books {
		if prefix.Valid() && len(b.WithPrefix(prefix)) > 0 {
			return b
		}
	}
	return nil
}

// SearchLayers ranks the nodes of the layers together. An archived further layer
// counts only with q.IncludeRetired.
func (s *Service) SearchLayers(ctx context.Context, layers Layers, q search.Query) search.Results {
	var books []*book.Book
	for i, b := range layers.Books {
		if i == 0 || q.IncludeRetired || !b.Head().Archived {
			books = append(books, b)
		}
	}
	sources, release := s.layerSources(books)
	defer release()
	q.Layered = true
	return s.across(ctx, sources, q)
}

func (s *Service) openLayer(ctx context.Context, c BookChoice, name string, opened *book.Book) (*book.Book, error) {
	if opened != nil {
		s.embedder.notice(opened)
		return opened, nil
	}
	if name == c.Selected {
		return s.Open(ctx, name) // never a shelf number
	}
	return s.OpenChosen(ctx, BookChoice{Named: name})
}

// missingFolder returns a warning if a book is empty because there is nothing at its path.
func (s *Service) missingFolder(ctx context.Context, b *book.Book) []string {
	if b.Len() > 0 {
		return nil
	}
	folder := s.FolderOf(ctx, b.Slug())
	if !folder.Missing {
		return nil
	}
	return []string{fmt.Sprintf("Warning: %s does not exist, so book '%s' is empty.", book.OneLine(folder.Name), b.Slug())}
}

func missingLayer(ctx context.Context, name string, cause error) string {
	if errors.Is(cause, fault.NotFound) && !Sees(ctx, name) {
		return "Warning: a layer's rules and notes are missing. " + cause.Error()
	}
	if errors.Is(cause, fault.NotFound) && book.CheckSlug(name) == nil {
		return fmt.Sprintf("Warning: book '%s' was not found, so its rules and notes are missing.", name)
	}
	return fmt.Sprintf("Warning: the rules and notes of %s are missing: %s", book.Quote(name), book.OneLine(cause.Error()))
}
