package speed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
	for _, arrangement := range shapes {
		for _, size := range []int{medium, large} {
			book := r.book(subject{shape: arrangement, size: size})
			if err := book.write(r.importFile(book), 0); err != nil {
				return err
			}
		}
	}
	for _, s := range cases(wholeBookWork, []string{""}, large) {
		// The sizes alternate, so that a slow moment of the machine does not fall on one.
		for _, size := range slices.Repeat([]int{medium, large, medium}, 5) {
			if err := r.withServer(s.store, func(server *stdio.Client) error { return r.measureWork(s.sized(size), server) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) importFile(book *corpus) string {
	return filepath.Join(r.binary.Scratch, book.slug+".json")
}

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
		work = call("import", arguments{Book: "imported", FilePath: r.importFile(r.book(s))})
		after = call("book_delete", arguments{Slug: "imported", Force: true})
	}
	if err := before(); err != nil {
		return fmt.Errorf("prepare %s: %w", s.what, err)
	}
	return errors.Join(r.samples.time(s, work), r.notePeak(s, server), after())
}
