package tools

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func codeTools() []Tool {
	return []Tool{
		define("outline", reads|Code,
			`Outline source files instead of reading them whole: JavaScript, TypeScript, Go, Python, Rust, Java, C, C++, C#, Ruby, PHP. `+
				`Prefer format "signatures": each declaration with its line range and the notes anchored to it. Then read one with symbol.`, outlineCode),
		define("code_outline_version", reads|Code, "The version of this server.", func(c *call, _ struct{}) error {
			c.out.Print(c.Version + "\n")
			return nil
		}),
	}
}

type outlineArgs struct {
	Patterns []string `arg:"patterns,required" doc:"Files, folders or globs, such as src/**/*.ts"`
	Format   string   `arg:"format" enum:"llmtext|json|yaml|ascii|signatures" doc:"Default llmtext"`
	Depth    *int     `arg:"depth" doc:"Levels; 0 lists files only"`
	All      bool     `arg:"all" doc:"Also nameless syntax nodes"`
	Cwd      string   `arg:"cwd" text:"exact" doc:"Base of patterns and printed paths"`
	Symbol   string   `arg:"symbol" doc:"Name or Type.Method: return its source instead"`
	inBook
	paging
}

func outlineCode(c *call, a outlineArgs) error {
	if c.Code == nil {
		return fault.Forbidden.Errorf("this server has no access to code: start it with --code-root DIR")
	}
	request := code.Request{
		Patterns: a.Patterns, Dir: a.Cwd, Format: code.Format(a.Format), Depth: a.Depth, All: a.All, Symbol: a.Symbol,
		Offset: a.Offset, Limit: a.Limit, MaxChars: c.out.Bound(),
	}
	if request.Format == code.Signatures && a.Symbol == "" && c.Service != nil {
		b, err := c.notesBook(a.Book)
		if err != nil {
			return err
		}
		if b != nil {
			request.Notes = c.Anchors.Notes(c.ctx, b)
		}
	}
	result, err := code.Outline(c.ctx, c.Code, request)
	if err != nil {
		return err
	}
	c.out.Print(result.Text + result.Failures)
	if result.Failures != "" {
		c.out.Fail()
	}
	return nil
}

// notesBook returns the book whose notes an outline names, or nil. Code can be
// outlined without a book, so only one that the call names has to open.
func (c *call) notesBook(named string) (*book.Book, error) {
	if named != "" {
		return c.open(named)
	}
	slug, err := c.impliedSlug()
	var b *book.Book
	if slug != "" && err == nil {
		b, err = c.Service.Open(c.ctx, slug)
	}
	if err != nil {
		c.Logger.WarnContext(c.ctx, "outlining without notes", "error", err)
	}
	return b, nil
}
