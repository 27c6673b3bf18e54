package tools

// inBook is the argument of every book-scoped tool.
type inBook struct {
	Book string `arg:"book" doc:"Slug; default: the selected book"`
}

// writeArgs are the arguments of every tool that edits a book.
type writeArgs struct {
	inBook
	By string `arg:"by" doc:"Author"`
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

// formatArg chooses between the text and the JSON form of a result.
type formatArg struct {
	Format string `arg:"format" enum:"text|json"`
}

func (f formatArg) json() bool { return f.Format == "json" }
