package exchange

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// entry is a node of the file. Entries stay in memory beside the book made from
// them until it is committed, so each has room for the common fields only.
type entry struct {
	id          book.ID
	title, body string
	nodeType    book.Type
	status      book.Status
	properties  map[string]string
	updatedAt   book.Time
	links       []fileLink
	// rest holds the other fields, if the node has any.
	rest *book.Node

	parent                *entry
	position, depth, line int
}

func (e *entry) rare() *book.Node {
	if e.rest == nil {
		e.rest = new(book.Node)
	}
	return e.rest
}

// node returns a new node with all but the links.
func (e *entry) node() *book.Node {
	n := new(book.Node)
	if e.rest != nil {
		*n = *e.rest
	}
	if e.parent != nil {
		n.Parent = e.parent.id
	}
	n.ID, n.Title, n.Body, n.Type, n.Status = e.id, e.title, e.body, e.nodeType, e.status
	n.Properties, n.UpdatedAt = e.properties, e.updatedAt
	return n
}

// place names a node of the file by its line, toc number and title.
func (e *entry) place(line int) string {
	var number []string
	for at := e; at != nil; at = at.parent {
		number = append(number, strconv.Itoa(at.position+1))
	}
	slices.Reverse(number)
	if most := 8; len(number) > 2*most {
		number = slices.Replace(number, most, len(number)-most, "…")
	}
	place := fmt.Sprintf("line %d, node %s", line, strings.Join(number, "-"))
	if e.title != "" {
		place += " " + book.Quote(e.title)
	}
	return place
}

func (e *entry) refuse(err error) error { return fault.Invalid.Errorf("%s: %w", e.place(e.line), err) }

type fileLink struct {
	rel string
	id  fileID
	// target is nil if the file has no node with that id.
	target *entry
}

// fileID is an id as the file has it: a UUID or, failing that, trimmed text.
type fileID struct {
	uuid book.ID
	text string
}

func parseFileID(text string) (fileID, error) {
	text = strings.TrimSpace(text)
	id, err := book.ParseID(text)
	if err != nil {
		return fileID{text: text}, err
	}
	return fileID{uuid: id}, nil
}

func (id fileID) String() string {
	if id.uuid == book.Root {
		return book.Quote(id.text)
	}
	return id.uuid.String()
}
