package speed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// What the folders mode times.
const (
	bareStat      = "A bare stat of each file"
	warmRead      = "Warm read"
	fileHook      = "File hook, in a new process"
	readAfterEdit = "Read after a hand edit"
	folderWrite   = "Write"
	firstOpen     = "First read, with no mirror"
)

// folderBook is a project whose notes are files, with a server on it.
type folderBook struct {
	*hookRun
	size    int
	project string
	book    *corpus
	files   []string
	server  *stdio.Client
}

// RunFolders times folder books of two sizes, in turns.
func RunFolders(ctx context.Context, arguments []string, out io.Writer) (err error) {
	flags := flag.NewFlagSet("folders", flag.ContinueOnError)
	rounds := flags.Int("rounds", 60, "samples of each read and hook")
	keep := flags.Bool("keep", false, "keep the binary and the projects, to profile them")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	h, finish, err := newHookRun(ctx, *keep, out)
	if err != nil {
		return err
	}
	defer finish()
	books := []*folderBook{{hookRun: h, size: small}, {hookRun: h, size: medium}}
	for _, b := range books {
		if err := b.prepare(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, b.server.Close()) }()
	}
	for _, phase := range []struct {
		rounds int
		time   func(*folderBook, int) error
	}{{*rounds, (*folderBook).timeReads}, {1 + *rounds/6, (*folderBook).timeChanges}, {1 + *rounds/30, (*folderBook).timeFirstOpen}} {
		for round := range phase.rounds {
			for _, b := range books {
				if err := phase.time(b, round); err != nil {
					return err
				}
			}
		}
	}
	reportFolders(out, h.samples)
	return nil
}

// prepare moves a stored book with rules and anchors into the project, as a user would.
func (b *folderBook) prepare() (err error) {
	b.project = filepath.Join(b.binary.Scratch, fmt.Sprint("files-", b.size))
	if err := os.Mkdir(b.project, 0o700); err != nil {
		return err
	}
	if b.book, err = b.newProjectOfSize(b.project, b.size); err != nil {
		return err
	}
	if output, err := b.command(b.project, "export", "--format", "folder", "--out", "notes").CombinedOutput(); err != nil {
		return fmt.Errorf("export: %w: %s", err, output)
	}
	if err := os.WriteFile(filepath.Join(b.project, ".outline-book"), []byte("./notes\n"), 0o600); err != nil {
		return err
	}
	err = filepath.WalkDir(filepath.Join(b.project, "notes"), func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".md" {
			b.files = append(b.files, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	if b.server, err = stdio.Start(b.command(b.project)); err != nil {
		return err
	}
	return b.read()
}

func (b *folderBook) read() error {
	_, err := b.server.Call("node_get", arguments{NodeID: b.book.leaves[len(b.book.leaves)-1].ID})
	return err
}

func (b *folderBook) statAll() error {
	for _, name := range b.files {
		if _, err := os.Stat(name); err != nil {
			return err
		}
	}
	return nil
}

func (b *folderBook) time(what string, work func() error) error {
	return b.samples.time(folderSubject(what, b.size), work)
}

func folderSubject(what string, size int) subject { return subject{what: fmt.Sprint(what, size)} }

func (b *folderBook) timeReads(int) error {
	hook := hookTrial{name: folderSubject(fileHook, b.size).what, event: fileEvent(b.project, "Read", sourcePath(0)), want: sourcePath(0) + "#Step0"}
	// The untimed pass warms the processor's caches for both alike.
	return errors.Join(b.statAll(), b.time(bareStat, b.statAll), b.time(warmRead, b.read), b.try(hook))
}

func (b *folderBook) timeChanges(round int) error {
	text, err := os.ReadFile(b.files[round])
	if err != nil {
		return err
	}
	write := func() error {
		_, err := b.server.Call("node_update", arguments{NodeID: b.book.leaves[len(b.book.leaves)-1].ID, Body: fmt.Sprint("Round ", round)})
		return err
	}
	return errors.Join(os.WriteFile(b.files[round], append(text, "More.\n"...), 0o600), b.time(readAfterEdit, b.read), b.time(folderWrite, write))
}

func (b *folderBook) timeFirstOpen(round int) error {
	command := b.command(b.project, "show", "1")
	command.Env = append(command.Env, "XDG_DATA_HOME="+filepath.Join(b.binary.Scratch, fmt.Sprint("empty-", b.size, "-", round)))
	return b.time(firstOpen, command.Run)
}

func reportFolders(out io.Writer, all samples) {
	median := func(what string, size int) float64 { return all.median(folderSubject(what, size)) }
	t := newTable(out, "Folder books: median (p99) in ms", "Call", "1,000 files", "10,000 files", "Ratio")
	for _, what := range []string{bareStat, warmRead, fileHook, readAfterEdit, folderWrite, firstOpen} {
		t.row(what, all.cell(folderSubject(what, small)), all.cell(folderSubject(what, medium)), figure(median(what, medium)/median(what, small))+"×")
	}
	t = newTable(out, "Targets", "Measure", "Target", "Measured", "Met")
	target := func(measure string, most, ratio float64) {
		t.row(measure, fmt.Sprintf("at most %v×", most), figure(ratio)+"×", verdict(ratio <= most))
	}
	target("Warm read of 1,000 files, against a bare stat of each", 2, median(warmRead, small)/median(bareStat, small))
	target("File hook with 1,000 files, against "+versionFlag, 6, median(fileHook, small)/all.median(subject{what: versionFlag}))
	target("Warm read, 10,000 files against 1,000", 12, median(warmRead, medium)/median(warmRead, small))
	target("File hook, 10,000 files against 1,000", 12, median(fileHook, medium)/median(fileHook, small))
}
