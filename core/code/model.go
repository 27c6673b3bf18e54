package code

import (
	"context"
	"iter"
)

// Reader is the port to the files that are outlined. It is safe for concurrent use.
type Reader interface {
	// Read finds and parses the files of each pattern, and returns one Match
	// for each. Patterns and the paths of files are relative to dir, which may be "".
	Read(ctx context.Context, dir string, patterns []string, detail Detail) ([]Match, error)
}

// LazyReader is a Reader whose two steps can be taken apart, so that a page of
// an outline parses only the files that it shows.
type LazyReader interface {
	Reader
	// Find is Read without the parsing.
	Find(ctx context.Context, dir string, patterns []string) ([]Match, error)
	// Parse fills in Parsed and Problem of files that Find returned.
	Parse(ctx context.Context, files []*File, detail Detail)
}

// Detail says which part of Parsed a Reader fills in.
type Detail int

// The details.
const (
	WithSyntax Detail = iota
	WithDeclarations
)

// Match is what one pattern found. Err is set if it found no file.
type Match struct {
	Pattern string
	Files   []File
	Err     error
}

// File is a file that a pattern found, or a folder that could not be searched.
type File struct {
	// Path is the one to print.
	Path         string
	AbsolutePath string
	// AnchorPath is the path that anchors use; "" outside the code root.
	AnchorPath string
	// Parsed is nil if the file was skipped. It is shared: never change it.
	Parsed *Parsed
	// Problem says why the file was skipped or why its outline may be incomplete.
	Problem string
}

// Parsed is the content of a source file.
type Parsed struct {
	Syntax       Node
	Declarations []Declaration
	// End is where the file ends.
	End Position
}

// Position is a place in a file. Both parts count from 0, and a column is
// measured in UTF-16 code units.
type Position struct{ Row, Column int }

// Node is a node of the syntax tree, as far as outlines look into it.
type Node struct {
	Type       string
	Name       string
	Start, End Position
	// Scaffolding is shown even with no name and no children.
	Scaffolding bool
	Children    []Node
}

// Declaration is a function, type, constant or other named part of a file.
type Declaration struct {
	// Names are the qualified names that it goes by, such as "Type.Method".
	Names []string
	// Signature is one line.
	Signature           string
	FirstLine, LastLine int
	Source              string
	Members             []Declaration
}

// everyDeclaration yields declarations and their members in source order.
func everyDeclaration(declarations []Declaration) iter.Seq[*Declaration] {
	var walk func([]Declaration, func(*Declaration) bool) bool
	walk = func(list []Declaration, yield func(*Declaration) bool) bool {
		for i := range list {
			if !yield(&list[i]) || !walk(list[i].Members, yield) {
				return false
			}
		}
		return true
	}
	return func(yield func(*Declaration) bool) { walk(declarations, yield) }
}

// entry is a node that an outline shows.
type entry struct {
	*Node
	children []entry
}

// appendEntries appends what is shown of nodes, looking depth levels down. Unless
// all are wanted, a nameless node is shown only if it holds several entries.
func appendEntries(entries []entry, nodes []Node, depth int, all bool) []entry {
	if depth == 0 {
		return entries
	}
	for i := range nodes {
		node := &nodes[i]
		children := appendEntries(nil, node.Children, depth-1, all)
		if all || node.Name != "" || node.Scaffolding || len(children) > 1 {
			entries = append(entries, entry{node, children})
		} else {
			entries = append(entries, children...)
		}
	}
	return entries
}

// eachEntry visits parents before their children.
func eachEntry(entries []entry, level int, visit func(e entry, level int, last bool)) {
	for i, e := range entries {
		visit(e, level, i == len(entries)-1)
		eachEntry(e.children, level+1, visit)
	}
}
