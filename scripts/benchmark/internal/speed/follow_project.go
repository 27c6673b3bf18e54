package speed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// The large project is that of the hook trials, with more files.
const (
	largeFiles     = 10_000
	filesPerFolder = 25
	movedAnchors   = 20
	// lostFile loses a function that a note is anchored to, and goneFile is deleted.
	lostFile, goneFile = 5000, 5001
)

// largeProject is a repository in whose last commit anchored code moved or went.
type largeProject struct {
	dir   string
	texts map[string]string
	// moves gives the new target of each anchor that moved.
	moves map[string]string
}

func largePath(number int) string {
	folder := number / filesPerFolder
	return fmt.Sprintf("area%d/unit%d/file%d.go", folder/20, folder, number)
}

// largeFunction has a name of its own. Its body shares all its words but two with the others.
func largeFunction(file, number int) string {
	const function = `
// %[1]s adds up the values over its limit.
func %[1]s(values []int) int {
	total := 0
	for _, value := range values {
		if value > %[2]d {
			total += weight("%[3]s", value)
		}
	}
	return total
}
`
	return fmt.Sprintf(function, largeName(file, number), 100+number, spell(uint64(file*10+number)))
}

func largeName(file, number int) string { return fmt.Sprintf("Sum%dPart%d", file, number) }

func largeTarget(file int) string { return largePath(file) + "#" + largeName(file, 0) }

func (h *hookRun) newLargeProject(dir string) (*largeProject, error) {
	book, err := h.newProject(dir)
	if err != nil {
		return nil, err
	}
	p := &largeProject{dir: dir, texts: map[string]string{}, moves: map[string]string{}}
	for file := sourceFiles; file < largeFiles; file++ {
		text := "package unit\n"
		for number := range 8 {
			text += largeFunction(file, number)
		}
		p.texts[largePath(file)] = text
	}
	if err := p.commit(h, p.texts); err != nil {
		return nil, err
	}
	edits := map[string]string{largePath(lostFile): p.without(lostFile), largePath(goneFile): ""}
	targets := []string{largeTarget(lostFile), largeTarget(goneFile)}
	for i := range movedAnchors {
		targets = append(targets, p.move(i, edits))
	}
	if err := h.anchorLastNotes(dir, book, targets); err != nil {
		return nil, err
	}
	if err := p.commit(h, edits); err != nil {
		return nil, err
	}
	_, err = product.Git(h.ctx, dir, "repack", "-adq", "--window=0") // as in a clone
	return p, err
}

// without is a file's text without its first function.
func (p *largeProject) without(file int) string {
	return strings.Replace(p.texts[largePath(file)], largeFunction(file, 0), "", 1)
}

// move takes a function to a far file: in turn as it is, changed, renamed, or with its whole file.
func (p *largeProject) move(i int, edits map[string]string) (target string) {
	from, to := 100+i*200, largePath(largeFiles-50-i*200)
	name, function := largeName(from, 0), largeFunction(from, 0)
	edits[largePath(from)] = p.without(from)
	switch i % 4 {
	case 1:
		function = strings.Replace(function, "total := 0", "total := 1", 1)
	case 2:
		function = strings.ReplaceAll(function, name, "Renamed"+name)
		name = "Renamed" + name
	}
	if i%4 == 3 {
		to = strings.Replace(to, "file", "moved", 1)
		edits[largePath(from)], edits[to] = "", p.texts[largePath(from)]
	} else {
		edits[to] = p.texts[to] + function
	}
	p.moves[largeTarget(from)] = to + "#" + name
	return largeTarget(from)
}

// commit writes files, and deletes those without text.
func (p *largeProject) commit(h *hookRun, texts map[string]string) error {
	for file, text := range texts {
		path := filepath.Join(p.dir, file)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if text == "" {
			err = os.Remove(path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
		if err != nil {
			return err
		}
	}
	if _, err := product.Git(h.ctx, p.dir, "add", "."); err != nil {
		return err
	}
	_, err := product.Git(h.ctx, p.dir, "commit", "-qm", "Change files")
	return err
}

func (h *hookRun) anchorLastNotes(project string, book *corpus, targets []string) error {
	server, err := stdio.Start(h.command(project))
	if err != nil {
		return err
	}
	for i, target := range targets {
		if err == nil {
			_, err = server.Call("node_update", noteUpdate{NodeID: book.leaves[len(book.leaves)-1-i].ID, Anchors: []string{target}})
		}
	}
	return errors.Join(err, server.Close())
}
