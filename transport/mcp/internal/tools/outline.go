package tools

import (
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

func codeTools() []call.Tool {
	return []call.Tool{
		call.Define("outline", call.Reads|call.Code|call.Daily,
			`Outline source files instead of reading them whole: JavaScript, TypeScript, Go, Python, Rust, Java, C, C++, C#, Ruby, PHP. `+
				`Prefer format "signatures": each declaration with its line range and the notes anchored to it. Then read one with symbol.`, outlineCode),
		call.Define("code_outline_version", call.Reads|call.Code, "The version of this server.", func(c *call.Call, _ struct{}) error {
			c.Out.Print(c.Version + "\n")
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
	Symbol   string   `arg:"symbol" doc:"Name or Type.Method: return its source and its notes instead"`
	call.InBook
	call.Paging
}

func outlineCode(c *call.Call, a outlineArgs) error {
	if c.Code == nil {
		return fault.Forbidden.Errorf("this server has no access to code: start it with --code-root DIR")
	}
	request := code.Request{
		Patterns: a.Patterns, Dir: a.Cwd, Format: code.Format(a.Format), Depth: a.Depth, All: a.All, Symbol: a.Symbol,
		Offset: a.Offset, Limit: a.Limit, MaxChars: c.Out.Bound(),
	}
	notes, err := attachNotes(c, a.Book, &request)
	if err != nil {
		return err
	}
	result, err := code.Outline(c.Ctx, c.Code, request)
	if err != nil {
		return err
	}
	c.Out.Print(result.Text + notes.text() + result.Failures)
	if result.Failures != "" {
		c.Out.Fail()
	}
	return nil
}
