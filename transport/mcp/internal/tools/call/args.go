package call

import "github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"

// InBook is the argument of every book-scoped tool.
type InBook struct {
	Book string `arg:"book" doc:"Slug; default: the selected book"`
}

// WriteArgs are the arguments of every tool that edits a book.
type WriteArgs struct {
	InBook
	By string `arg:"by" text:"exact" doc:"Author"`
}

// NodeWriteArgs are the arguments of every tool that edits chosen nodes.
type NodeWriteArgs struct {
	WriteArgs
	IfVersion int64 `arg:"if_version" min:"1" doc:"Refuse if the node changed after this book version"`
}

// Paging are the arguments of every listing tool without a default limit.
type Paging struct {
	Limit  int `arg:"limit" min:"1"`
	Offset int `arg:"offset"`
}

// FinePaging are those of a listing in which one item may outgrow a reply.
type FinePaging struct {
	Paging
	Skip int `arg:"skip" doc:"Characters to skip, to go on in an item that was cut"`
}

func (p FinePaging) Resume() reply.Resume { return reply.Resume{Offset: p.Offset, Skip: p.Skip} }

// FormatArg chooses between the text and the JSON form of a result.
type FormatArg struct {
	Format string `arg:"format" enum:"text|json"`
}

func (f FormatArg) JSON() bool { return f.Format == "json" }
