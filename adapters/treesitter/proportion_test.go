//go:build cgo

package treesitter

import (
	"context"
	"fmt"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// counting counts what a Source is asked to parse, and the names that are tried on declarations.
type counting struct {
	*Source
	parsed, guessed int
}

func (c *counting) Parse(ctx context.Context, found []*code.File, detail code.Detail) {
	c.parsed += len(found)
	c.Source.Parse(ctx, found, detail)
}

func (c *counting) Fingerprints(ctx context.Context, path string) (*code.Fingerprints, error) {
	c.parsed++
	return c.Source.Fingerprints(ctx, path)
}

func (c *counting) Dissect(ctx context.Context, path string) (*code.Dissection, error) {
	dissection, err := c.Source.Dissect(ctx, path)
	if err != nil {
		return nil, err
	}
	renamed := func(name, former string) []string {
		c.guessed++
		return dissection.Renamed(name, former)
	}
	return &code.Dissection{Excerpts: dissection.Excerpts, Renamed: renamed}, nil
}

func manyFiles(count int, text string) edit {
	files := edit{}
	for i := range count {
		files[fmt.Sprintf("d%d/f%d.go", i%10, i)] = text
	}
	return files
}

func TestAnOutlineParsesLittleMoreThanItsPage(t *testing.T) {
	p := newProject(t, manyFiles(500, goHead+retry))
	for _, format := range []code.Format{code.Signatures, code.LLMText, code.JSON} {
		for most, request := range map[int]code.Request{5: {Limit: 5, Offset: 100}, 100: {MaxChars: 1000}} {
			source := &counting{Source: p.source}
			request.Patterns, request.Format = []string{"."}, format
			_, err := code.Outline(t.Context(), source, request)
			must(t, err)
			if source.parsed == 0 || source.parsed > most {
				t.Errorf("%+v parsed %d files", request, source.parsed)
			}
		}
	}
}

// manyFunctions returns a text for a.go, and its targets.
func manyFunctions() (text string, targets []string) {
	text = goHead
	for i := range 200 {
		text += fmt.Sprintf("func F%d() {}\n", i)
		targets = append(targets, fmt.Sprint("a.go#F", i))
	}
	return text, targets
}

func TestTheNotesOfAMovedFileAreFoundWithoutGuessingNames(t *testing.T) {
	text, targets := manyFunctions()
	p := newProject(t, edit{"a.go": text})
	b := p.bookOf(targets...)
	p.apply(edit{"a.go": "", "b.go": text})
	source := &counting{Source: p.source}
	if found := code.NewAnchors(source).InFile(t.Context(), b, "b.go"); len(found) != len(targets) || source.guessed > 0 {
		t.Errorf("found %d anchors with %d guesses", len(found), source.guessed)
	}
}

func TestManyAnchorsReadTheirFileOnce(t *testing.T) {
	text, targets := manyFunctions()
	source := &counting{Source: newProject(t, edit{"a.go": text}).source}
	anchors, err := code.NewAnchors(source).Resolve(t.Context(), targets)
	if err != nil || len(anchors) != len(targets) || source.parsed != 1 {
		t.Errorf("%d anchors from %d reads: %v", len(anchors), source.parsed, err)
	}
}

func TestTheNotesOfAFileCostLittleAmongManyNamesakes(t *testing.T) {
	files := manyFiles(40, goHead+retry)
	p := newProject(t, files)
	var targets []string
	for file := range files {
		targets = append(targets, file+"#Retry")
	}
	source := &counting{Source: p.source}
	found := code.NewAnchors(source).InFile(t.Context(), p.bookOf(targets...), "d1/f1.go")
	if len(found) != 1 || found[0].Target() != "d1/f1.go#Retry" || source.parsed > 5 {
		t.Errorf("found %v by parsing %d files", found, source.parsed)
	}
}

func TestASourceWithANULInAStringIsOutlined(t *testing.T) {
	p := newProject(t, edit{"a.js": "const separator = '\x00'\nfunction split(text) { return text.split(separator) }\n"})
	contains(t, p.signatures("a.js"), "2 function split(text)")
	p.anchor("a.js#split")
}
