package tools

import "github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"

// inBook is the argument of every book-scoped tool.
type inBook struct {
	Book string `arg:"book" doc:"Slug; default: the selected book"`
}

// writeArgs are the arguments of every tool that edits a book.
type writeArgs struct {
	inBook
	By string `arg:"by" text:"exact" doc:"Author"`
}

// nodeWriteArgs are the arguments of every tool that edits chosen nodes.
type nodeWriteArgs struct {
	writeArgs
	IfVersion int64 `arg:"if_version" min:"1" doc:"Refuse if the node changed after this book version"`
}

// paging are the arguments of every listing tool without a default limit.
type paging struct {
	Limit  int `arg:"limit" min:"1"`
	Offset int `arg:"offset"`
}

// finePaging are those of a listing in which one item may outgrow a reply.
type finePaging struct {
	paging
	Skip int `arg:"skip" doc:"Characters to skip, to go on in an item that was cut"`
}

func (p finePaging) resume() reply.Resume { return reply.Resume{Offset: p.Offset, Skip: p.Skip} }

// formatArg chooses between the text and the JSON form of a result.
type formatArg struct {
	Format string `arg:"format" enum:"text|json"`
}

func (f formatArg) json() bool { return f.Format == "json" }
