package retrieval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// What the recall tool must reach.
const (
	leastNamed            = 0.45
	leastNamedWithMeaning = 0.63
	leastSilent           = 0.88
	mostLostToDocuments   = 0.05
)

// recallTrial judges the recall tool on the sets that also have NAME.silent.json,
// a list of prompts that need no note.
type recallTrial struct {
	store       shelf
	withMeaning bool
	// documents are the layers to put under a set in a second round, if there is one.
	documents []string
}

// addDocuments takes a book and this repository's manual, as a folder, for the second round.
func (t *recallTrial) addDocuments(ctx context.Context, bookFile string) error {
	bookFile, err := filepath.Abs(bookFile)
	if err != nil {
		return err
	}
	manual, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("OUTLINE_BENCH_REPOSITORY"), "."), "docs"))
	if err != nil {
		return err
	}
	slug := set{name: strings.TrimSuffix(filepath.Base(bookFile), ".book.json")}.slug()
	t.documents = []string{"--also", slug, "--also", "manual=" + manual}
	return t.store.add(ctx, slug, bookFile)
}

func (t *recallTrial) run(ctx context.Context, s set, out io.Writer) error {
	idle, err := s.idlePrompts()
	if len(idle) == 0 || err != nil {
		return err
	}
	alone, err := t.measure(ctx, s, idle, nil)
	if err != nil {
		return err
	}
	target := leastNamed
	if t.withMeaning {
		target = leastNamedWithMeaning
	}
	fmt.Fprintf(out, "%s: recall names %.3f of the needed notes (%d of %d; %.3f as a mean over prompts), target %.2f\n",
		s.name, alone.share(), alone.named, alone.needed, alone.meanShare, target)
	fmt.Fprintf(out, "%s: recall is silent on %d of %d prompts that need none, target %.0f\n", s.name, alone.silent, len(idle), leastSilent*float64(len(idle)))
	if t.documents == nil {
		return nil
	}
	layered, err := t.measure(ctx, s, idle, t.documents)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s over documents: recall names %.3f and loses %.3f, target at most %.2f; it is silent on %d of %d\n",
		s.name, layered.share(), alone.share()-layered.share(), mostLostToDocuments, layered.silent, len(idle))
	return nil
}

func (s set) idlePrompts() (idle []string, err error) {
	path := strings.TrimSuffix(s.bookFile, ".book.json") + ".silent.json"
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &idle)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return idle, nil
}

type recallFigures struct {
	needed, named, silent int
	meanShare             float64
}

func (f recallFigures) share() float64 { return float64(f.named) / float64(f.needed) }

func (t *recallTrial) measure(ctx context.Context, s set, idle, layers []string) (f recallFigures, err error) {
	client, err := stdio.Start(t.store.command(ctx, append([]string{"--book", s.slug()}, layers...)...))
	if err != nil {
		return f, err
	}
	defer func() { err = errors.Join(err, client.Close()) }()
	for _, q := range s.questions {
		ids, err := recalled(client, q.Query)
		if err != nil {
			return f, err
		}
		found := len(slices.DeleteFunc(ids, func(id string) bool { return !slices.Contains(q.Relevant, id) }))
		f.needed += len(q.Relevant)
		f.named += found
		f.meanShare += float64(found) / float64(len(q.Relevant)*len(s.questions))
	}
	for _, prompt := range idle {
		ids, err := recalled(client, prompt)
		if err != nil {
			return f, err
		}
		if len(ids) == 0 {
			f.silent++
		}
	}
	return f, nil
}

// recalled fails on a warning, since a figure with a layer missing would flatter.
func recalled(client *stdio.Client, prompt string) (ids []string, err error) {
	text, err := client.Call("recall", map[string]string{"prompt": prompt, "format": "json"})
	if err != nil {
		return nil, err
	}
	var result struct {
		Notes    []struct{ ID string }
		Warnings []string
	}
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		return nil, fmt.Errorf("read the notes for %q: %w", prompt, err)
	}
	if len(result.Warnings) > 0 {
		return nil, fmt.Errorf("the recall for %q says: %s", prompt, result.Warnings[0])
	}
	for _, note := range result.Notes {
		ids = append(ids, note.ID)
	}
	return ids, nil
}
