package markdown

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdlimit"
)

const (
	beginMarker   = "<!-- outline-mcp:begin -->"
	endMarker     = "<!-- outline-mcp:end -->"
	byteOrderMark = "\ufeff"
)

// RuleBlock returns the book's rules, as delivery.Rules orders them, between the two marker comments.
func RuleBlock(b *book.Book) string { return ruleBlock(b, delivery.Rules(b)) }

func ruleBlock(b *book.Book, rules []delivery.Note) string {
	var block strings.Builder
	block.WriteString(beginMarker + "\n<!-- Written by `outline-mcp export --format agents`. Edit the rules in book '" + b.Slug() + "', not here. -->\n\n")
	for _, rule := range rules {
		block.WriteString(rule.Heading() + "\n\n")
		body := trimBlankLines(lineEnds.Replace(rule.Node.Body))
		if body == "" {
			continue
		}
		for line := range strings.Lines(body) {
			if strings.HasPrefix(line, beginMarker) || strings.HasPrefix(line, endMarker) {
				block.WriteByte(' ') // a marker counts only at the margin
			}
			block.WriteString(line)
		}
		block.WriteString("\n\n")
	}
	return block.String() + endMarker + "\n"
}

// AgentsExport is what exporting a book's rules would do to a file.
type AgentsExport struct {
	// Rules counts those in the block, and Repeated those that are left out because the file has them already.
	Rules, Repeated int
	// Changed is false for a file that is up to date.
	Changed bool
	// End is the size in bytes of the new file up to the end of its block, or 0 without one.
	End int

	target, text string
}

// PlanAgents puts the book's rules in place of a file's block, or else at its
// end, and leaves every other byte as it is. It writes nothing.
func PlanAgents(b *book.Book, name string) (*AgentsExport, error) {
	target, old, err := readAgents(name)
	if err != nil {
		return nil, err
	}
	all, own := delivery.Rules(b), withoutRuleBlocks(old)
	rules := withoutRepeats(all, own)
	text, err := withRuleBlock(old, ruleBlock(b, rules))
	if err != nil {
		return nil, fault.Invalid.Errorf("%s was left as it is: %w", name, err)
	}
	export := &AgentsExport{Rules: countTops(rules), Repeated: countTops(all) - countTops(rules), target: target, text: text}
	if export.Rules == 0 && export.Repeated > 0 && old == own {
		export.text = old // it needs no empty block
	}
	if spans, _ := ruleBlocks(export.text); len(spans) > 0 {
		export.End = spans[0].to
	}
	export.Changed = export.text != old
	return export, nil
}

// Write creates the file if need be, or replaces it atomically if it changed.
func (e *AgentsExport) Write() error {
	if !e.Changed {
		return nil
	}
	folder, err := openFolder(filepath.Dir(e.target))
	if err != nil {
		return err
	}
	defer folder.Close()
	return replaceFile(folder, filepath.Base(e.target), e.text, true)
}

// WriteAgents carries out PlanAgents, and reports whether the file changed.
func WriteAgents(b *book.Book, name string) (changed bool, err error) {
	export, err := PlanAgents(b, name)
	if err != nil {
		return false, err
	}
	return export.Changed, export.Write()
}

// readAgents returns the file to write and its text, which is "" for a new one.
func readAgents(name string) (target, text string, err error) {
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return name, "", nil
	case err != nil:
		return "", "", unreadable(name, err)
	case !info.Mode().IsRegular():
		return "", "", fault.Invalid.Errorf("%s is not a regular file: name a file such as AGENTS.md", name)
	}
	// CLAUDE.md is often a link to AGENTS.md, and must stay one.
	target, err = filepath.EvalSymlinks(name)
	if err != nil {
		return "", "", unreadable(name, err)
	}
	content, err := os.ReadFile(target)
	if err != nil {
		return "", "", unreadable(name, err)
	}
	return target, string(content), nil
}

func withRuleBlock(text, block string) (string, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", errors.New("it is not UTF-8 text. Save it as UTF-8 and try again")
	}
	newline := "\n"
	if strings.HasSuffix(text[:lineEnd(text, 0)], "\r\n") {
		newline = "\r\n"
	}
	block = strings.ReplaceAll(block, "\n", newline)
	switch spans, unclosed := ruleBlocks(text); {
	case unclosed || len(spans) > 1:
		return "", errors.New("it must have one " + beginMarker + " line and then one " + endMarker + " line, or neither. Mend the markers and try again")
	case len(spans) == 1:
		return text[:spans[0].from] + strings.TrimSuffix(block, newline) + text[spans[0].to:], nil
	}
	for strings.TrimPrefix(text, byteOrderMark) != "" && !strings.HasSuffix(text, newline+newline) {
		text += newline
	}
	if spans, _ := ruleBlocks(text + block); len(spans) == 0 {
		return "", errors.New("it ends inside a code fence. Close the fence and try again")
	}
	return text + block, nil
}

// span runs from the start of a begin marker to the end of its end marker.
type span struct{ from, to int }

// ruleBlocks finds the text between our markers. A begin marker in a code fence
// is an example; an end marker counts anywhere, since a rule may leave a fence open.
func ruleBlocks(text string) (spans []span, unclosed bool) {
	if !strings.Contains(text, beginMarker) {
		return nil, false
	}
	at := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	fenced := map[int]bool{}
	for block := commonMark.Parse(mdlimit.Flatten(text[at:])).FirstChild(); block != nil; block = block.NextSibling() {
		if code, ok := block.(*ast.CodeBlock); ok {
			for _, line := range code.Value.Segments() {
				fenced[at+line.Start] = true
			}
		}
	}
	begin := -1
	for line := range strings.Lines(text[at:]) {
		switch bare := strings.TrimRight(line, " \t\r\n"); {
		case bare == beginMarker && !fenced[at]:
			unclosed, begin = unclosed || begin >= 0, at
		case bare == endMarker && begin >= 0:
			spans, begin = append(spans, span{begin, at + len(endMarker)}), -1
		}
		at += len(line)
	}
	return spans, unclosed || begin >= 0
}

// withoutRuleBlocks drops what WriteAgents wrote: it came from a book.
func withoutRuleBlocks(text string) string {
	spans, _ := ruleBlocks(text)
	var kept strings.Builder
	at := 0
	for _, block := range spans {
		kept.WriteString(text[at:block.from])
		at = lineEnd(text, block.to)
	}
	if at == 0 {
		return text
	}
	return kept.String() + text[at:]
}
