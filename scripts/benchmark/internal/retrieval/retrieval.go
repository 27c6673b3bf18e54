// Package retrieval measures how well search ranks. A set is NAME.book.json, a
// JSON export, beside NAME.queries.json: [{"query": …, "relevant": [node ids]}].
// Sets whose names differ only in a final "-NUMBER" are pooled.
package retrieval

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

type set struct {
	name, bookFile string
	questions      []question
}

// slug is valid whatever the set's name, and the same in each run.
func (s set) slug() string { return fmt.Sprintf("set-%x", crc32.ChecksumIEEE([]byte(s.name))) }

type question struct {
	Query    string
	Relevant []string
}

// Run imports each set of a folder into an embedded store, asks its
// questions through the search tool and prints the mean figures.
func Run(ctx context.Context, arguments []string, out io.Writer) (err error) {
	flags := flag.NewFlagSet("retrieval", flag.ContinueOnError)
	withMeaning := flags.Bool("meaning", false, "rank with the default model too")
	keep := flags.String("keep", "", "keep the store in this `FILE`, so that the next run embeds nothing again")
	over := flags.String("over", "", "measure recall again with the book in this `FILE` and the manual as further layers")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("give one argument: the folder with NAME.book.json and NAME.queries.json files")
	}
	sets, err := readSets(flags.Arg(0))
	if err != nil {
		return err
	}
	binary, err := product.Build(ctx)
	if err != nil {
		return err
	}
	defer binary.Remove()
	store, err := newShelf(binary, *keep, *withMeaning)
	if err != nil {
		return err
	}
	for _, s := range sets {
		if err := store.add(ctx, s.slug(), s.bookFile); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	trial := recallTrial{store: store, withMeaning: *withMeaning}
	if *over != "" {
		if err := trial.addDocuments(ctx, *over); err != nil {
			return fmt.Errorf("%s: %w", *over, err)
		}
	}
	client, err := stdio.Start(store.command(ctx))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, client.Close()) }()

	var names []string
	var recallLines strings.Builder
	pools := map[string]*figures{}
	for _, s := range sets {
		name := partNumber.ReplaceAllString(s.name, "")
		if pools[name] == nil {
			names, pools[name] = append(names, name), new(figures)
		}
		if err := s.measure(client, s.slug(), pools[name]); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if err := trial.run(ctx, s, &recallLines); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "set\tquestions\trecall@%[2]d\trecall@%[1]d\tnDCG@%[1]d\tMRR@%[1]d\n", depth, shallow)
	for _, name := range names {
		f := pools[name]
		n := float64(f.questions)
		fmt.Fprintf(table, "%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\n", name, f.questions, f.shallowRecall/n, f.recall/n, f.ndcg/n, f.reciprocalRank/n)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err = io.WriteString(out, recallLines.String())
	return err
}

var partNumber = regexp.MustCompile(`-[0-9]+$`)

func readSets(folder string) (sets []set, err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, isBook := strings.CutSuffix(entry.Name(), ".book.json")
		if !isBook {
			continue
		}
		questions, err := readQuestions(filepath.Join(folder, name+".queries.json"))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set{name, filepath.Join(folder, entry.Name()), questions})
	}
	if len(sets) == 0 {
		return nil, fmt.Errorf("%s has no NAME.book.json", folder)
	}
	return sets, nil
}

func readQuestions(path string) (questions []question, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(content, &questions); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s has no questions", path)
	}
	for i, q := range questions {
		if len(q.Relevant) == 0 {
			return nil, fmt.Errorf("%s: question %d has no relevant node", path, i+1)
		}
	}
	return questions, nil
}

func (s set) measure(client *stdio.Client, slug string, into *figures) error {
	for _, q := range s.questions {
		text, err := client.Call("search", map[string]any{"book": slug, "query": q.Query, "limit": depth, "format": "json"})
		if err != nil {
			return err
		}
		var found struct {
			Hits   []struct{ ID string }
			Notice string
		}
		if err := json.Unmarshal([]byte(text), &found); err != nil {
			return fmt.Errorf("read the hits for %q: %w", q.Query, err)
		}
		if found.Notice != "" {
			return fmt.Errorf("the search for %q says: %s", q.Query, found.Notice)
		}
		var ranking []string
		for _, hit := range found.Hits {
			ranking = append(ranking, hit.ID)
		}
		into.add(ranking, q.Relevant)
	}
	return nil
}
