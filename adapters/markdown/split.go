package markdown

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/mdlimit"
)

// commonMark takes wikilinks before it looks for links, which have priority 200.
var commonMark = parser.New(parser.WithInlineParsers(util.Prioritized[parser.InlineParser](wikilinkParser{}, 199)))

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseFileIn makes a note of a file, with its headings as a subtree. The source
// is in the given folder, which may be one of rules. A rule file is not split.
func parseFileIn(folder, name, text string) (*mdimport.Note, error) {
	if front, body, ok := cutFrontMatter(text); ok && isExported(front) {
		return parseExported(name, front, body)
	}
	file := &mdimport.Note{Path: name, Title: titleOfName(pageName(stem(name)))}
	text, rest := lineEnds.Replace(text), ""
	if front, body, ok := cutFrontMatter(strings.TrimLeft(text, "\n")); ok {
		if matter := parseFrontMatter(front); matter.found && !isProse(front) {
			text, rest = body, matter.rest
			file.Properties, file.Aliases, file.References = matter.properties, matter.aliases, wikilinksIn(front)
		}
	}
	text = withoutRuleBlocks(takePageProperties(file, text))
	if file.Title != titleOfName(stem(name)) {
		file.Aliases = append(file.Aliases, file.Title)
	}
	if start, found := hugeStretch(text); found {
		return nil, fault.Invalid.Errorf("%s: the text that starts with %s is over the limit of 1 MiB for one body: split it with headings", name, book.Quote(start))
	}
	if mdlimit.Markup(text) > mdlimit.MaxMarkup {
		return nil, fault.Invalid.Errorf("%s: it is over the limit of 1,200,000 line breaks and markup characters for one file: split it into several", name)
	}
	file.Whole = markRule(file, path.Join(folder, name))
	file.Instructions = mdimport.IsInstructions(name)
	if file.Whole {
		keepWhole(file, text)
	} else if !split(file, text) {
		return nil, errTooManyNodes(name)
	}
	file.Body = joinBlocks(rest, file.Body)
	return file, nil
}

var mayEndHeading = regexp.MustCompile(`^ {0,3}(#{1,6}([ \t\n]|$)|(=+|-+)[ \t]*\n?$)`)

// hugeStretch finds text that is far too long for a body, before the parser
// spends memory and stack on its nesting. Nearer cases are refused by the book.
func hugeStretch(text string) (start string, found bool) {
	const most = 2 * book.MaxBodyBytes
	if len(text) <= most {
		return "", false
	}
	from, at := 0, 0
	for line := range strings.Lines(text) {
		if at += len(line); at-from > most {
			return text[from:at], true
		}
		if mayEndHeading.MatchString(line) {
			from = at
		}
	}
	return "", false
}

// keepWhole gives a file all of its text. Links to its own headings need no target.
func keepWhole(file *mdimport.Note, text string) {
	source := mdlimit.Flatten(text)
	file.Body = trimBlankLines(text)
	for _, ref := range referencesIn(commonMark.Parse(source), source) {
		if ref.Path != "" {
			file.References = append(file.References, ref)
		}
	}
}

// split shares text out among a file and its headings, unless there are too many.
// Only top-level headings count: not those in code, quotes, lists or HTML.
func split(file *mdimport.Note, text string) bool {
	type open struct {
		*mdimport.Note
		level int
	}
	stack, seen := []open{{file, 0}}, map[string]int{}
	current, start, headings := file, 0, 0
	source, dialects := mdlimit.Flatten(text), newOpaque(text)
	for block := commonMark.Parse(source).FirstChild(); block != nil; block = block.NextSibling() {
		if heading := dialects.heading(block); heading != nil {
			if headings++; headings >= book.MaxNodes {
				return false
			}
			words, from, to := headingText(heading, text)
			above := trimBlankLines(text[start:from])
			current.Body = joinBlocks(current.Body, above)
			for stack[len(stack)-1].level >= heading.Level {
				stack = stack[:len(stack)-1]
			}
			parent := stack[len(stack)-1]
			current, start = &mdimport.Note{Path: file.Path, Title: fitTitle(words), Aliases: mdimport.AnchorsOf(above, words)}, to
			if current.Title != words && strings.Trim(text[from:to], "# \t\n") != "" {
				current.Body = strings.TrimSuffix(text[from:to], "\n") // what the title cannot hold
			}
			current.Headings = append(slices.Clip(parent.Headings), current.Title)
			key := strings.Join(current.Headings, "\n")
			current.Occurrence = seen[key]
			seen[key]++
			current.Title, _ = mdimport.CutHeadingID(current.Title)
			parent.Children = append(parent.Children, current)
			stack = append(stack, open{current, heading.Level})
		}
		current.References = append(current.References, referencesIn(block, source)...)
	}
	current.Body = joinBlocks(current.Body, trimBlankLines(text[start:]))
	return true
}

// headingText returns a heading's words as typed, and the whole lines that it takes.
func headingText(heading *ast.Heading, text string) (words string, from, to int) {
	var lines []string
	last := heading.Pos()
	for _, segment := range heading.Source() {
		lines = append(lines, strings.TrimSpace(text[segment.Start:segment.Stop]))
	}
	first := last
	if heading.HeadingKind == ast.HeadingKindSetext {
		segments := heading.Source()
		first, last = segments[0].Start, lineEnd(text, segments[len(segments)-1].Start)
	}
	return strings.Join(lines, " "), strings.LastIndexByte(text[:first], '\n') + 1, lineEnd(text, last)
}

// lineEnd returns where the line after the one at offset starts.
func lineEnd(text string, offset int) int {
	if end := strings.IndexByte(text[offset:], '\n'); end >= 0 {
		return offset + end + 1
	}
	return len(text)
}

// trimBlankLines keeps the indentation of the first line, and the spaces that end the last.
func trimBlankLines(text string) string {
	const blank = " \t\n"
	first, last := len(text)-len(strings.TrimLeft(text, blank)), len(strings.TrimRight(text, blank))
	if last == 0 {
		return ""
	}
	return strings.TrimSuffix(text[strings.LastIndexByte(text[:first], '\n')+1:lineEnd(text, last)], "\n")
}

func joinBlocks(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
