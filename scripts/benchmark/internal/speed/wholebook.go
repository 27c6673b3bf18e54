package speed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

const (
	coldLoad    = "cold load"
	indexBuild  = "index build"
	firstSearch = "start and first search"
	startUp     = "start"
)

var wholeBookWork = []string{coldLoad, "import", "dump", "snapshot_create", "book_lint", indexBuild}

func (r *run) notePeak(s subject, server *stdio.Client) error {
	peak, err := server.PeakBytes()
	r.samples.add(s.memory(), float64(peak)/(1<<20))
	return err
}

func (r *run) measureWholeBooks() error {
	repeats := map[int]int{medium: 5, large: 3}
	for _, arrangement := range shapes {
		for _, size := range []int{medium, large} {
			if err := r.book(subject{shape: arrangement, size: size}).write(r.importFile(), 0); err != nil {
				return err
			}
			for _, store := range stores {
				for range repeats[size] {
					for _, what := range wholeBookWork {
						s := subject{what: what, store: store, shape: arrangement, size: size}
						if err := r.withServer(store, func(server *stdio.Client) error { return r.measureWork(s, server) }); err != nil {
							return err
						}
					}
				}
			}
		}
	}
	return r.measureStarts()
}

func (r *run) importFile() string { return filepath.Join(r.binary.Scratch, "import.json") }

// measureWork times one piece of work in a new process. The book is loaded
// beforehand, unless loading is the work.
func (r *run) measureWork(s subject, server *stdio.Client) error {
	call := func(tool string, a arguments) func() error {
		return func() error {
			_, err := server.Call(tool, a)
			return err
		}
	}
	slug, nothing := r.book(s).slug, func() error { return nil }
	before, work, after := call("node_get", arguments{Book: slug, NodeID: "1"}), call(s.what, arguments{Book: slug}), nothing
	switch s.what {
	case coldLoad:
		before, work = nothing, before
	case indexBuild:
		work = call("search", arguments{Book: slug, Query: rareWord(0)})
	case "dump":
		folder := filepath.Join(r.binary.Scratch, "dump")
		work, after = call("dump", arguments{Book: slug, OutputDir: folder, Format: "json"}), func() error { return os.RemoveAll(folder) }
	case "import":
		before = call("init", arguments{Slug: "imported", Title: "Imported"})
		work = call("import", arguments{Book: "imported", FilePath: r.importFile()})
		after = call("book_delete", arguments{Slug: "imported", Force: true})
	}
	if err := before(); err != nil {
		return fmt.Errorf("prepare %s: %w", s.what, err)
	}
	return errors.Join(r.samples.time(s, work), r.notePeak(s, server), after())
}

const startSamples = 20

func (r *run) measureStarts() error {
	for _, store := range stores {
		search := func(server *stdio.Client) error {
			_, err := server.Call("search", arguments{Book: r.book(subject{shape: balanced, size: medium}).slug, Query: rareWord(0)})
			return err
		}
		if err := r.timeStarts(store, func() (*stdio.Client, error) { return r.start(store) }, search); err != nil {
			return err
		}
	}
	return nil
}

// timeStarts times new processes to their initialize reply, and on to that of a first search.
func (r *run) timeStarts(name string, start func() (*stdio.Client, error), search func(*stdio.Client) error) error {
	for range startSamples {
		var server *stdio.Client
		err := r.samples.time(subject{what: firstSearch, store: name}, func() error {
			err := r.samples.time(subject{what: startUp, store: name}, func() (err error) {
				server, err = start()
				return err
			})
			if err != nil {
				return err
			}
			return search(server)
		})
		if server != nil {
			err = errors.Join(err, server.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
