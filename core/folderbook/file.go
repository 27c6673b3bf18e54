// Package folderbook holds the rules by which a folder of Markdown files is a
// book: which tree the files make, which commit takes in what changed among
// them, and which edits they cannot take. It reads and writes no file.
package folderbook

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// File is one Markdown file, parsed. It is a note, a document, or broken.
type File struct {
	// Path is within the folder, with slashes.
	Path     string
	Modified book.Time

	Note *Note `json:",omitempty"`

	Document *mdimport.Note `json:",omitempty"`
	// Lines has the line of each of a document's headings.
	Lines []int `json:",omitempty"`

	// Problem says why the file is broken. A Note beside it holds only what the
	// nodes below need of their parent.
	Problem string `json:",omitempty"`
	// Linked is set for a symbolic link, which a write must not replace.
	Linked bool `json:",omitempty"`
	// Imported is set for a file that another pulls in with @path. It is at the
	// top of the book wherever it lies, which may be above the folder.
	Imported bool `json:",omitempty"`
}

// Note is a file that holds one node and can be written.
type Note struct {
	// Node has no parent. Its ID and Order are zero if the file gives none.
	Node *book.Node
	// Stamped is set if the file gives the node's UpdatedAt.
	Stamped bool `json:",omitempty"`
	// ForFolder is set if the file stands for the folder that it is in.
	ForFolder bool `json:",omitempty"`
	// FolderName is what that folder was called. Under another name, the folder gives the title.
	FolderName string   `json:",omitempty"`
	Aliases    []string `json:",omitempty"`
}

// Place says where a node is among the files.
type Place struct {
	// File is nil for a folder that has no file of its own.
	File *File
	// Line is that of a document's heading, or else 1.
	Line int
	// Folder holds the node's children. It is "" if there is no such folder.
	Folder string
	// ByPath is set if the id follows from the path, and so would not survive a move.
	ByPath bool
	// CopyOf is the id that the file claims, if another file has that one.
	CopyOf book.ID
}

// Layout is the tree that a folder's files make.
type Layout struct {
	// Nodes has parents before their children. Headings have no Order yet.
	Nodes  []*book.Node
	Places map[book.ID]Place
	// Broken are the files that were left out.
	Broken []*File
}
