package code

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// Format is a way to print an outline.
type Format string

// The formats.
const (
	LLMText    Format = "llmtext"
	JSON       Format = "json"
	YAML       Format = "yaml"
	ASCII      Format = "ascii"
	Signatures Format = "signatures"
)

// Request says what to outline and how.
type Request struct {
	// Patterns are files, folders or globs, relative to Dir.
	Patterns []string
	Dir      string
	// Format is LLMText if empty.
	Format Format
	// Depth limits the levels shown. Nil is unlimited, and 0 lists files only.
	Depth *int
	// All also shows nameless nodes.
	All bool
	// Symbol asks for the source of a declaration instead of an outline.
	Symbol string
	// Offset and Limit page through the files. A Limit of 0 is none.
	Offset, Limit int
	// MaxChars bounds the text and the failures together. 0 is no bound.
	MaxChars int
	// Notes, if set, names the notes with an anchor on a target, for Signatures.
	Notes func(target string) []string
	// Shown, if set, is told the anchor target of each declaration that Symbol finds.
	Shown func(target string)
}

// Result is a printed outline.
type Result struct {
	Text string
	// Failures has a block for each pattern that found nothing, or is "".
	Failures string
}

// Outline finds, parses and prints the files of a request.
func Outline(ctx context.Context, reader Reader, request Request) (Result, error) {
	request.Format = Format(strings.ToLower(string(cmp.Or(request.Format, LLMText))))
	if err := request.check(); err != nil {
		return Result{}, err
	}
	detail := WithSyntax
	if request.Format == Signatures || request.Symbol != "" {
		detail = WithDeclarations
	}
	matches, parse, err := find(ctx, reader, request, detail)
	if err != nil {
		return Result{}, err
	}
	room := cmp.Or(request.MaxChars, math.MaxInt)
	result := Result{Failures: printFailures(matches, room/2)}
	room -= utf8.RuneCountInString(result.Failures)
	files := listFiles(matches, detail == WithSyntax && (request.Format == LLMText || request.Format == ASCII))
	switch {
	case len(files) == 0:
	case request.Symbol != "":
		parse(files)
		result.Text, err = printSymbol(files, strings.TrimSpace(request.Symbol), room, request.Shown)
	case request.Offset >= len(files):
		err = fault.Invalid.Errorf("offset %d is past the last of the %s: use a smaller one", request.Offset, report.Count(len(files), "file"))
	case request.Format == Signatures:
		result.Text = newPager(request, files, room, parse).signatures()
	default:
		result.Text = newPager(request, files, room, parse).syntax()
	}
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	return result, err
}

// find returns the files of a request, and a function to call on them before they are printed.
func find(ctx context.Context, reader Reader, request Request, detail Detail) (_ []Match, parse func([]*listed), err error) {
	lazy, ok := reader.(LazyReader)
	if !ok {
		matches, err := reader.Read(ctx, request.Dir, request.Patterns, detail)
		return matches, func([]*listed) {}, err
	}
	matches, err := lazy.Find(ctx, request.Dir, request.Patterns)
	return matches, func(page []*listed) {
		files := make([]*File, len(page))
		for i := range page {
			files[i] = &page[i].File
		}
		lazy.Parse(ctx, files, detail)
	}, err
}

func (r Request) check() error {
	switch formats := []Format{LLMText, JSON, YAML, ASCII, Signatures}; {
	case len(r.Patterns) == 0:
		return fault.Invalid.Errorf("patterns is empty: give a file, a folder or a glob such as src/**/*.ts")
	case !slices.Contains(formats, r.Format):
		return fault.Invalid.Errorf("unknown format %s: use one of %v", book.Quote(string(r.Format)), formats)
	case r.Depth != nil && *r.Depth < 0:
		return fault.Invalid.Errorf("depth %d is negative: use 0 to list files, or more", *r.Depth)
	case r.Offset < 0 || r.Limit < 0:
		return fault.Invalid.Errorf("offset and limit cannot be negative: use 0 or more")
	}
	return nil
}

func printFailures(matches []Match, room int) string {
	var text strings.Builder
	unlisted := 0
	for _, match := range matches {
		if match.Err == nil {
			continue
		}
		block := fmt.Sprintf("--- stderr for %s ---\n%s\n", match.Pattern, match.Err)
		if text.Len()+len(block) > room-roomForNotice/4 {
			unlisted++
			continue
		}
		text.WriteString(block)
	}
	if unlisted > 0 {
		fmt.Fprintf(&text, "--- stderr: %s found nothing ---\n", report.Count(unlisted, "more pattern"))
	}
	return text.String()
}

// listed is a file in its place in the output.
type listed struct {
	File
	// block is the same for the files that are printed as one document.
	block   int
	entries []entry
}

// listFiles sorts files, shallow ones first. With separate, each pattern has a
// block of its own; otherwise a file that several patterns found is listed once.
func listFiles(matches []Match, separate bool) []*listed {
	var files []*listed
	for i, match := range matches {
		if !separate {
			i = 0
		}
		for _, file := range match.Files {
			files = append(files, &listed{File: file, block: i})
		}
	}
	order := func(a, b *listed) int {
		return cmp.Or(a.block-b.block, strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), strings.Compare(a.Path, b.Path))
	}
	slices.SortFunc(files, order)
	return slices.CompactFunc(files, func(a, b *listed) bool { return a.block == b.block && a.Path == b.Path })
}

// oneLine quotes a path or a message that would otherwise break the layout.
func oneLine(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) || !utf8.ValidString(text) {
		return strconv.Quote(text)
	}
	return text
}

func (f *listed) appendProblem(out []byte) []byte {
	if f.Problem == "" {
		return out
	}
	return fmt.Appendf(out, "# problem: %s: %s\n", oneLine(f.Path), oneLine(f.Problem))
}

// appendHeading gives the path and the number of line feeds plus one.
func (f *listed) appendHeading(out []byte, path string) []byte {
	out = append(append(out, oneLine(path)...), " ("...)
	return append(appendInt(out, f.Parsed.End.Row+1), "L)"...)
}

func appendInt(out []byte, n int) []byte { return strconv.AppendInt(out, int64(n), 10) }

func appendSpaces(out []byte, n int) []byte {
	for range n {
		out = append(out, ' ')
	}
	return out
}
