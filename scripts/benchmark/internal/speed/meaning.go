package speed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// meaningRun is one run of the meaning mode.
type meaningRun struct {
	*hookRun
	// model holds the variables that turn the real model on.
	model   []string
	rounds  int
	project string
	book    *corpus
	table   table
}

// RunMeaning measures what search by meaning costs, with the real model on the embedded store.
func RunMeaning(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("meaning", flag.ContinueOnError)
	rounds := flags.Int("rounds", 30, "samples of each new process; searches and writes take ten times as many")
	only := flags.String("only", "", "run just one part: search, hooks, writes or size")
	if err := flags.Parse(args); err != nil {
		return err
	}
	model, err := product.ModelVariables()
	if err != nil {
		return err
	}
	binary, err := product.Build(ctx)
	if err != nil {
		return err
	}
	defer binary.Remove()
	m := &meaningRun{hookRun: &hookRun{ctx: ctx, binary: binary, samples: samples{}}, model: model, rounds: *rounds, project: filepath.Join(binary.Scratch, "project")}
	if err := os.Mkdir(m.project, 0o700); err != nil {
		return err
	}
	if m.book, err = m.newProject(m.project); err != nil {
		return err
	}
	if err := m.fillVectors(m.book.slug); err != nil {
		return err
	}
	m.table = newTable(out, "Search by meaning", "Measure", "Median", "Against", "Ratio", "Target", "Met")
	parts := map[string]func() error{"search": m.measureSearches, "hooks": m.measureProcesses, "writes": m.measureWrites, "size": m.measureSize}
	names := []string{"search", "hooks", "writes", "size"}
	if *only != "" {
		names = []string{*only}
	}
	for _, name := range names {
		if parts[name] == nil {
			return fmt.Errorf("no part is named %q", name)
		}
		if err := parts[name](); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (m *meaningRun) commandWith(variables []string, args ...string) *exec.Cmd {
	command := m.command(m.project, args...)
	command.Env = append(command.Env, variables...)
	return command
}

// The two settings that are compared.
const withModel, withoutModel = " with the model", " without the model"

func (m *meaningRun) settings() map[string][]string {
	return map[string][]string{withModel: m.model, withoutModel: nil}
}

func (m *meaningRun) median(what string) float64 { return m.samples.median(subject{what: what}) }

func (m *meaningRun) compare(what, against string, floor, most float64) {
	ratio := m.median(what) / floor
	m.table.row(what, figure(m.median(what))+" ms", against+": "+figure(floor)+" ms", fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("at most %v×", most), verdict(ratio <= most))
}

func (m *meaningRun) compareSettings(what string) {
	m.compare(what+withModel, "without", m.median(what+withoutModel), 1.2)
}

// measureSearches takes the cost of embedding a query to be what the model adds to a search of one note.
func (m *meaningRun) measureSearches() (err error) {
	book := newCorpus(balanced, medium)
	if err := errors.Join(m.shelve(book), m.fillVectors(book.slug)); err != nil {
		return err
	}
	with, err := stdio.Start(m.commandWith(m.model))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, with.Close()) }()
	without, err := stdio.Start(m.commandWith(nil))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, without.Close()) }()
	text := newProse(2)
	for _, words := range []int{6, 2} {
		what := fmt.Sprintf("Warm search for %d common words, 10,000 notes", words)
		for range 10 * m.rounds {
			query := text.words(words)
			err := errors.Join(m.timeSearch(what, with, book.slug, query), m.timeSearch(what+withModel, with, oneNoteBook, query), m.timeSearch(what+withoutModel, without, oneNoteBook, query))
			if err != nil {
				return err
			}
		}
		m.compare(what, "embedding the query", m.median(what+withModel)-m.median(what+withoutModel), 3)
	}
	return nil
}

func (m *meaningRun) timeSearch(what string, server *stdio.Client, slug, query string) error {
	return m.samples.time(subject{what: what}, func() error {
		reply, err := server.Call("search", arguments{Book: slug, Query: query})
		if strings.Contains(reply, "by words alone") {
			return fmt.Errorf("meaning was not used: %.300s", reply)
		}
		return err
	})
}

// measureProcesses takes the cost of loading the model from `embeddings status` with no book.
func (m *meaningRun) measureProcesses() error {
	const loading, prompt, read = "loading the model", "Prompt hook, 2,000 notes", "File hook"
	wanted := m.book.leaves[len(m.book.leaves)-1]
	for range m.rounds {
		_, err := m.timeCommand(loading, m.commandWith(m.model, "embeddings", "status", "--database-url", "memory:"))
		err = errors.Join(err, m.try(hookTrial{name: prompt, event: promptEvent(m.project, promptAbout(wanted)), env: m.model, want: "bear on this:\\n\\n## " + wanted.Title}))
		for setting, variables := range m.settings() {
			trial := hookTrial{name: read + setting, event: fileEvent(m.project, "Read", sourcePath(0)), env: variables, want: sourcePath(0) + "#Step0"}
			err = errors.Join(err, m.try(trial), m.timeStart("Start-up"+setting, variables))
		}
		if err != nil {
			return err
		}
	}
	m.compare(prompt, loading, m.median(loading), 1.5)
	m.compareSettings(read)
	m.compareSettings("Start-up")
	return nil
}

func (m *meaningRun) timeStart(what string, variables []string) error {
	var server *stdio.Client
	err := m.samples.time(subject{what: what}, func() (err error) {
		server, err = stdio.Start(m.commandWith(variables))
		return err
	})
	if err != nil {
		return err
	}
	return server.Close()
}

// measureWrites runs one server at a time, so that the background work of one never slows the other.
func (m *meaningRun) measureWrites() error {
	const turns = 5
	text := newProse(3)
	for range turns {
		for setting, variables := range m.settings() {
			server, err := stdio.Start(m.commandWith(variables))
			if err != nil {
				return err
			}
			if err := errors.Join(m.timeWrites(server, setting, 10*m.rounds/turns, text), server.Close()); err != nil {
				return err
			}
		}
	}
	m.compareSettings("node_create")
	m.compareSettings("node_update")
	return nil
}

// timeWrites spreads its writes over a second or so, which is long enough for background work to begin.
func (m *meaningRun) timeWrites(server *stdio.Client, setting string, count int, text prose) error {
	const pause = 10 * time.Millisecond
	if _, err := server.Call("search", arguments{Query: text.title()}); err != nil {
		return err
	}
	for i := range count {
		leaf := m.book.leaves[len(m.book.leaves)/2+i%100]
		for tool, a := range map[string]arguments{
			"node_create": {Parent: leaf.parent.ID, Title: text.title(), Body: text.body()},
			"node_update": {NodeID: leaf.ID, Body: text.body()},
		} {
			time.Sleep(pause)
			err := m.samples.time(subject{what: tool + setting}, func() error {
				_, err := server.Call(tool, a)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
