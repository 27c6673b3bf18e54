package command

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const (
	flagCheck  = "check"
	agentsFile = "AGENTS.md"
	// codexRuleBytes is how much of its AGENTS.md files Codex reads, in all.
	codexRuleBytes = 32 << 10
)

func exportAgents(b *book.Book, out string, onlyCheck bool) error {
	if out == standardStream {
		return printText(markdown.RuleBlock(b))
	}
	if namesFolder(out) {
		out = filepath.Join(out, agentsFile)
	}
	export, err := markdown.PlanAgents(b, out)
	if err != nil {
		return err
	}
	if onlyCheck && export.Changed {
		return fault.Conflict.Errorf("%s is not up to date with the rules of book '%s': run this command without --%s", out, b.Slug(), flagCheck)
	}
	if err := export.Write(); err != nil {
		return err
	}
	warnIfCodexCuts(out, export.End)
	return printText(describeAgents(export, b.Slug(), out))
}

func describeAgents(export *markdown.AgentsExport, slug, out string) string {
	text := fmt.Sprintf("Wrote %s of book '%s' to %s.", report.Count(export.Rules, "injected rule"), slug, out)
	if !export.Changed {
		text = fmt.Sprintf("%s is up to date with the %s of book '%s'.", out, report.Count(export.Rules+export.Repeated, "injected rule"), slug)
	}
	switch {
	case export.Repeated > 0:
		text += fmt.Sprintf("\nNot repeated: %s that the file's own text gives.", report.Count(export.Repeated, "rule"))
	case export.Rules == 0:
		text += "\nA rule is an active node with the property inject=true, in a book that is not archived."
	}
	return text
}

func warnIfCodexCuts(file string, blockEnd int) {
	if filepath.Base(file) != agentsFile || blockEnd == 0 {
		return
	}
	end := agentsBytesAbove(file) + blockEnd
	if end > codexRuleBytes {
		fmt.Fprintf(os.Stderr, "Warning: Codex reads the first %d bytes of a project's AGENTS.md files, and the rules end at byte %d. "+
			"Move the markers up, shorten the text, or raise project_doc_max_bytes.\n", codexRuleBytes, end)
	}
}

// agentsBytesAbove adds up the files that Codex reads first: those from the top of the repository down to this one.
func agentsBytesAbove(file string) (total int) {
	dir, err := filepath.Abs(filepath.Dir(file))
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return total
		}
		dir = filepath.Dir(dir)
		if info, err := os.Stat(filepath.Join(dir, agentsFile)); err == nil {
			total += int(info.Size())
		}
	}
	return 0
}
