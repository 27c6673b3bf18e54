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
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const (
	beginMarker   = "<!-- outline-mcp:begin -->"
	endMarker     = "<!-- outline-mcp:end -->"
	byteOrderMark = "\ufeff"
)

// RuleBlock returns the book's injected rules, in book order, between the two marker comments.
func RuleBlock(b *book.Book) string {
	var block strings.Builder
	block.WriteString(beginMarker + "\n<!-- Written by `outline-mcp export --format agents`. Edit the rules in book '" + b.Slug() + "', not here. -->\n\n")
	for _, rule := range b.Injected() {
		block.WriteString("## " + book.OneLine(rule.Title) + "\n\n")
		body := trimBlankLines(lineEnds.Replace(rule.Body))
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

// WriteAgents puts the RuleBlock into a file, in place of the one it has or else
// at its end, and leaves every other byte as it is. It creates the file if need
// be, replaces it atomically, and reports whether it changed.
func WriteAgents(b *book.Book, name string) (changed bool, err error) {
	target, old := name, []byte(nil)
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, unreadable(name, err)
	case !info.Mode().IsRegular():
		return false, fault.Invalid.Errorf("%s is not a regular file: name a file such as AGENTS.md", name)
	default:
		// CLAUDE.md is often a link to AGENTS.md, and must stay one.
		if target, err = filepath.EvalSymlinks(name); err == nil {
			old, err = os.ReadFile(target)
		}
		if err != nil {
			return false, unreadable(name, err)
		}
	}
	text, err := withRuleBlock(string(old), RuleBlock(b))
	if err != nil {
		return false, fault.Invalid.Errorf("%s was left as it is: %w", name, err)
	}
	if text == string(old) {
		return false, nil
	}
	folder, err := openFolder(filepath.Dir(target))
	if err != nil {
		return false, err
	}
	defer folder.Close()
	return true, replaceFile(folder, filepath.Base(target), text, true)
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
	for block := commonMark.ParseStringSource(text[at:]).FirstChild(); block != nil; block = block.NextSibling() {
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
