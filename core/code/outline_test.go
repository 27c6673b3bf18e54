package code

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// folder is a Reader whose patterns are prefixes of paths.
type folder []File

func (f folder) Read(_ context.Context, _ string, patterns []string, _ Detail) (matches []Match, _ error) {
	for _, pattern := range patterns {
		match := Match{Pattern: pattern}
		for _, file := range f {
			if strings.HasPrefix(file.Path, pattern) {
				match.Files = append(match.Files, file)
			}
		}
		if match.Files == nil {
			match.Err = errors.New("nothing")
		}
		matches = append(matches, match)
	}
	return matches, nil
}

// classes makes files of classes C0, C1 and so on, each with a method.
func classes(files, each int) (made folder) {
	for i := range files {
		parsed := &Parsed{Syntax: Node{Type: "program"}}
		for j := range each {
			name := fmt.Sprint("C", j)
			parsed.Syntax.Children = append(parsed.Syntax.Children, Node{Type: "class", Name: name, Children: []Node{{Type: "method", Name: "晴れ"}}})
			parsed.Declarations = append(parsed.Declarations, Declaration{
				Names: []string{name}, Signature: "class " + name, FirstLine: 1, LastLine: 300, Source: strings.Repeat("a line\n", 300),
				Members: []Declaration{{Names: []string{name + ".run"}, Signature: "run(with, many, parameters)", FirstLine: 2, LastLine: 2, Source: "run() {}"}},
			})
		}
		made = append(made, File{Path: fmt.Sprintf("f%03d.ts", i), Parsed: parsed})
	}
	return made
}

func (f folder) outline(t *testing.T, request Request) string {
	t.Helper()
	if request.Patterns == nil {
		request.Patterns = []string{""}
	}
	result, err := Outline(t.Context(), f, request)
	if err != nil {
		t.Fatal(err)
	}
	text := result.Text + result.Failures
	if chars := utf8.RuneCountInString(text); request.MaxChars > 0 && chars > request.MaxChars {
		t.Fatalf("%d characters, over the bound of %d", chars, request.MaxChars)
	}
	if request.Format == JSON && !json.Valid([]byte(result.Text)) {
		t.Fatalf("not JSON: %s", result.Text)
	}
	return text
}

// expect checks that text has each part, or lacks it if it starts with "!".
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == unwanted {
			t.Errorf("want %q in:\n%.2000s", part, text)
		}
	}
}

var formats = []Format{LLMText, JSON, YAML, ASCII, Signatures}

func TestPagingGivesEveryFileOnce(t *testing.T) {
	files := classes(300, 1)
	nextOffset, heading := regexp.MustCompile(`pass offset: (\d+)`), regexp.MustCompile(`(?m)(^|📁 |- file: |^    "file": ")(f\d+)\.ts`)
	for _, format := range formats {
		var seen []string
		for offset := 0; ; {
			text := files.outline(t, Request{Format: format, MaxChars: 2000, Offset: offset})
			for _, match := range heading.FindAllStringSubmatch(text, -1) {
				seen = append(seen, match[2]+".ts")
			}
			next := nextOffset.FindStringSubmatch(text)
			if next == nil {
				break
			}
			offset, _ = strconv.Atoi(next[1])
		}
		if len(seen) != len(files) || seen[150] != files[150].Path {
			t.Errorf("%s gave %d files", format, len(seen))
		}
	}
}

func TestWhatJustFitsIsNotCut(t *testing.T) {
	for _, format := range formats {
		for _, count := range []int{1, 17, 40, 300} {
			files := classes(count, 1)
			whole := files.outline(t, Request{Format: format})
			if files.outline(t, Request{Format: format, MaxChars: utf8.RuneCountInString(whole)}) != whole {
				t.Errorf("%d files in %s were cut", count, format)
			}
		}
	}
}

func TestAFileTooLongByItselfIsCutAloud(t *testing.T) {
	for _, format := range formats {
		expect(t, strings.ToLower(classes(1, 500).outline(t, Request{Format: format, MaxChars: 1500})), "c0", "cut to ", "!c499")
	}
}

func TestSignaturesDropMembersAndThenListFiles(t *testing.T) {
	files := classes(10, 5)
	expect(t, files.outline(t, Request{Format: Signatures, MaxChars: 5000}), "f009.ts (1L)\n  1-300 class C0\n    2 run(with", "!#")
	expect(t, files.outline(t, Request{Format: Signatures, MaxChars: 2000}), "f009.ts", "class C4", "!run(", "# Members are left out")
	expect(t, files.outline(t, Request{Format: Signatures, MaxChars: 500}), "f009.ts", "!class", "# Only files are listed")
}

func TestDepthZeroListsFilesOnly(t *testing.T) {
	for _, format := range formats {
		expect(t, classes(2, 1).outline(t, Request{Format: format, Depth: new(0)}), "f000.ts", "f001.ts", "!C0", "!no parseable")
	}
}

func TestSeveralPatterns(t *testing.T) {
	files := folder{{Path: "a/deep.ts", Problem: "skipped"}, {Path: "b.ts", Problem: "skipped"}, {Path: "a.ts", Problem: "skipped"}}
	request := Request{Patterns: []string{"b", "", "none"}, Format: YAML}
	if got := regexp.MustCompile(`file: \S+`).FindAllString(files.outline(t, request), -1); strings.Join(got, " ") != "file: a.ts file: b.ts file: a/deep.ts" {
		t.Errorf("one document has %v", got)
	}
	request.Format = LLMText
	if text := files.outline(t, request); strings.Count(text, "<Outline>") != 2 || !strings.HasSuffix(text, "</Outline>\n--- stderr for none ---\nnothing\n") {
		t.Errorf("want a block for each pattern:\n%s", text)
	}
	request = Request{Patterns: append(strings.Fields(strings.Repeat("none ", 500)), "a.ts"), MaxChars: 1000}
	expect(t, files.outline(t, request), "a.ts", "more patterns found nothing")
}

func TestSymbol(t *testing.T) {
	files := append(classes(2, 2), File{Path: "g.ts", Problem: "skipped: binary"})
	expect(t, files.outline(t, Request{Symbol: "C1::run"}), "f000.ts:2 C1.run\nrun() {}\n\nf001.ts:2 C1.run\n", "# problem: g.ts", "!C0")
	expect(t, files.outline(t, Request{Symbol: "run"}), "C0.run", "C1.run")
	expect(t, files.outline(t, Request{Symbol: "C0", MaxChars: 1000}), "f000.ts:1-300 C0\na line\n", "# Cut to fit the reply")
	_, err := Outline(t.Context(), files, Request{Patterns: []string{""}, Symbol: "C1.rnu"})
	if !errors.Is(err, fault.NotFound) {
		t.Fatal(err)
	}
	expect(t, err.Error(), "nearest: C1.run", "g.ts: skipped")
}

func TestBadRequestsAreRefused(t *testing.T) {
	all := []string{""}
	for _, request := range []Request{{}, {Patterns: all, Format: "xml"}, {Patterns: all, Depth: new(-1)}, {Patterns: all, Offset: -1}, {Patterns: all, Offset: 1}} {
		if _, err := Outline(t.Context(), classes(1, 1), request); !errors.Is(err, fault.Invalid) {
			t.Errorf("%+v: %v", request, err)
		}
	}
}
