package tools

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

func recallTool() call.Tool {
	return call.Define("recall", call.Reads|call.Daily,
		"Get the few notes that bear on a task, and the rules and notes of the files it touches. Call it before you start work.", recall)
}

type recallArgs struct {
	Prompt string   `arg:"prompt" doc:"The task or question"`
	Paths  []string `arg:"paths" doc:"Files to read or edit"`
	Budget int      `arg:"budget" min:"1" doc:"Most bytes of text; default 9500"`
	call.InBook
	call.FormatArg
}

func (recallArgs) Docs() map[string]string {
	return map[string]string{"book": "Slug; default: all layers"}
}

func recall(c *call.Call, a recallArgs) error {
	if strings.TrimSpace(a.Prompt) == "" && len(a.Paths) == 0 {
		return fault.Invalid.Errorf("pass prompt, paths or both")
	}
	if err := book.CheckBatch(len(a.Paths)); err != nil {
		return err
	}
	layers, err := c.Service.NeedLayers(c.Ctx, c.Choice(a.Book))
	if err != nil {
		return err
	}
	result := c.Deliver(layers, delivery.Request{
		Moment: delivery.Prompt, Prompt: a.Prompt, Files: c.ProjectFiles(a.Paths),
		Budget: min(cmp.Or(a.Budget, delivery.DefaultBudget), c.Out.Room()),
	})
	if a.JSON() {
		return writeRecalled(c, result)
	}
	c.Out.Print(cmp.Or(result.Text, "No note bears on this."))
	for _, warning := range result.Warnings {
		c.Out.Linef("%s\n", warning)
	}
	return nil
}

func writeRecalled(c *call.Call, result delivery.Result) error {
	notes := []json.RawMessage{}
	for _, note := range result.Notes {
		encoded, fits := c.Out.Fit(note)
		if !fits {
			note.Whole = false // JSON takes more room than the text did
			encoded, fits = c.Out.Fit(note)
		}
		if fits {
			notes = append(notes, encoded)
		}
	}
	return c.Out.JSON(struct {
		Notes    []json.RawMessage `json:"notes"`
		Warnings []string          `json:"warnings,omitempty"`
	}{notes, result.Warnings})
}
