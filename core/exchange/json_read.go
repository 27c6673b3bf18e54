package exchange

import (
	"errors"
	"fmt"
	"io"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// No book is deeper: the original kept max_depth in one byte.
const maxNesting = 255

// ReadOptions tune ReadJSON. The zero value keeps ids and applies the import tool's limits.
type ReadOptions struct {
	// NewIDs gives every node a fresh id, and points links at those. Any text
	// then serves as an id in the file.
	NewIDs bool
	// Unbounded lifts the limit of 256 MiB.
	Unbounded bool
	// Nodes raises the limit of book.MaxNodes, for a book that is already over it.
	Nodes int
}

// Document is a JSON export that has been read and found well formed. It never
// changes, so it can be applied any number of times.
type Document struct {
	title    string
	maxDepth *int
	// section is the title of the subtree that the file says it holds.
	section *string
	newIDs  bool
	entries []*entry // in book order
	unknown []string
}

// Title returns the title that the file gives the book.
func (d *Document) Title() string { return d.title }

// ReadJSON reads an export in any encoding that package textfile knows. It
// holds the nodes and little else, and stops at the first fault with a
// fault.Invalid error that starts with the line and the node. An error of the
// source is returned as it is.
func ReadJSON(source io.Reader, options ReadOptions) (*Document, error) {
	if !options.Unbounded {
		source = &cappedReader{source: source}
	}
	r := &reader{
		scanner:  newScanner(source),
		Document: &Document{newIDs: options.NewIDs},
		byID:     map[fileID]*entry{},
		maxNodes: max(book.MaxNodes, options.Nodes),
	}
	if err := r.document(); err != nil {
		return nil, r.locate(err)
	}
	for _, e := range r.entries {
		for i, link := range e.links {
			e.links[i].target = r.byID[link.id]
		}
	}
	r.Document.unknown = r.scanner.unknown
	return r.Document, nil
}

type reader struct {
	*scanner
	*Document
	byID     map[fileID]*entry
	maxNodes int
	// current is the node being read; a fault leaves it in place.
	current *entry
}

func (r *reader) locate(err error) error {
	if r.text.err != nil {
		return r.text.err
	}
	line, err := r.explain(err)
	if r.current != nil {
		return fault.Invalid.Errorf("%s: %w", r.current.place(line), err)
	}
	return fault.Invalid.Errorf("line %d: %w", line, err)
}

var (
	documentShape = shape{"the export", []string{"title", "nodes", "max_depth", "subtree_root"}, 2}
	sectionShape  = shape{"subtree_root", []string{"id", "title"}, 0}
)

func (r *reader) document() error {
	err := r.object(documentShape, func(key string) (err error) {
		switch key {
		case "title":
			r.title, err = r.string(key)
		case "max_depth":
			r.maxDepth = new(int)
			*r.maxDepth, err = parsed(r.scanner, key, parseCount)
		case "subtree_root":
			r.section = new(string)
			err = r.texts(sectionShape, new(string), r.section)
		case "nodes":
			if r.decoder.PeekKind() == '{' {
				return errors.New("nodes must be a list, not an object; if this is a book file of an old shelf, use `outline-mcp import-shelf`")
			}
			err = r.family(key)
		}
		return err
	})
	if err != nil {
		return err
	}
	return r.end()
}

// texts reads an object of text values, one for each key of the shape.
func (r *reader) texts(sh shape, values ...*string) error {
	return r.object(sh, func(key string) (err error) {
		*values[sh.find(key)], err = r.string(key)
		return err
	})
}

// family reads the children of the current node, or the top nodes.
func (r *reader) family(what string) error {
	parent, position := r.current, 0
	return r.list(what, func() error {
		e := &entry{status: book.Active, parent: parent, position: position, depth: 1, line: r.nextLine()}
		if parent != nil {
			e.depth = parent.depth + 1
		}
		r.current, r.entries = e, append(r.entries, e)
		switch {
		case len(r.entries) > r.maxNodes:
			return fmt.Errorf("the file has more nodes than the limit of %d: split it into several books", r.maxNodes)
		case e.depth > maxNesting:
			return fmt.Errorf("nodes are nested beyond the limit of %d levels for depth: flatten the tree", book.MaxDepth)
		}
		if err := r.node(e); err != nil {
			return err
		}
		r.current = parent
		position++
		return nil
	})
}
