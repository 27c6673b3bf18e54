package speed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// The project of the hook trials.
const (
	hookNotes        = 2000
	alwaysOnRules    = 10
	sourceFiles      = 40 // each has a scoped rule
	functionsPerFile = 20
	anchorsPerFile   = 5
)

// storedBookTrials keep the project's book in the embedded store.
func storedBookTrials(h *hookRun, project string) ([]hookTrial, error) {
	book, err := h.newProject(project)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(project, sourcePath(1)), []byte(strings.Replace(sourceText(), "total := 0", "total := 1", 1)), 0o600); err != nil {
		return nil, err
	}
	noFile := hookEvent{Name: "PostToolUse", Cwd: project, Tool: "Bash", Input: toolInput{Command: "go test ./..."}}
	wanted := book.leaves[len(book.leaves)-1]
	return []hookTrial{
		{name: "Start, 2,000 notes", most: 4, event: startEvent(project), want: book.leaves[0].Body},
		{name: "Read of a file, 2,000 notes", most: 4, event: fileEvent(project, "Read", sourcePath(0)), want: sourcePath(0) + "#Step0"},
		{name: "Edit that makes a note drift, 2,000 notes", most: 4, event: fileEvent(project, "Edit", sourcePath(1)), want: "node_verify"},
		{name: "Prompt, 2,000 notes", most: 10, event: promptEvent(project, promptAbout(wanted)), want: wanted.Title},
		{name: "Tool that names no file", event: noFile},
	}, nil
}

// promptAbout returns a prompt that a note bears on, with the usual share of words that are about nothing.
func promptAbout(n *note) string {
	return fmt.Sprintf("Please add a test for the %s handler, and check that the build still passes when %s is missing", n.Title, strings.Join(strings.Fields(n.Body)[:6], " "))
}

// newProject makes a git repository with Go files and a book, in which some notes are rules and some have anchors.
func (h *hookRun) newProject(project string) (*corpus, error) {
	return h.newProjectOfSize(project, hookNotes)
}

func (h *hookRun) newProjectOfSize(project string, notes int) (*corpus, error) {
	book := newCorpus(balanced, notes)
	book.slug = filepath.Base(project)
	seed := filepath.Join(h.binary.Scratch, "seed.json")
	err := errors.Join(book.write(seed, 0), os.WriteFile(filepath.Join(project, ".outline-book"), []byte(book.slug+"\n"), 0o600), h.writeSources(project))
	if err != nil {
		return nil, err
	}
	server, err := stdio.Start(h.command(project))
	if err != nil {
		return nil, err
	}
	_, err = server.Call("init", arguments{Slug: book.slug, Title: book.slug})
	if err == nil {
		_, err = server.Call("import", arguments{FilePath: seed})
	}
	for i, update := range rulesAndAnchors() {
		if err == nil {
			update.NodeID = book.leaves[i].ID
			_, err = server.Call("node_update", update)
		}
	}
	return book, errors.Join(err, server.Close())
}

type noteUpdate struct {
	NodeID     string            `json:"node_id"`
	Properties map[string]string `json:"properties,omitempty"`
	Anchors    []string          `json:"anchors,omitempty"`
}

func rulesAndAnchors() (updates []noteUpdate) {
	for range alwaysOnRules {
		updates = append(updates, noteUpdate{Properties: map[string]string{"inject": "true"}})
	}
	for file := range sourceFiles {
		updates = append(updates, noteUpdate{Properties: map[string]string{"applies_to": filepath.Dir(sourcePath(file)) + "/**/*.go"}})
		for function := range anchorsPerFile {
			updates = append(updates, noteUpdate{Anchors: []string{fmt.Sprintf("%s#Step%d", sourcePath(file), function)}})
		}
	}
	return updates
}

func sourcePath(number int) string { return fmt.Sprintf("part%d/steps.go", number) }

// sourceText is a Go file of some 200 lines.
func sourceText() string {
	const function = `
// Step%[1]d adds up the values over its limit.
func Step%[1]d(values []int) int {
	total := 0
	for _, value := range values {
		if value > %[1]d {
			total += value
		}
	}
	return total
}
`
	var text strings.Builder
	text.WriteString("package steps\n")
	for number := range functionsPerFile {
		fmt.Fprintf(&text, function, number)
	}
	return text.String()
}

func (h *hookRun) writeSources(project string) error {
	for file := range sourceFiles {
		path := filepath.Join(project, sourcePath(file))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(sourceText()), 0o600)); err != nil {
			return err
		}
	}
	for _, args := range []string{"init -q", "add .", "-c user.name=bench -c user.email=bench@example.com commit -qm first"} {
		git := exec.CommandContext(h.ctx, "git", strings.Fields(args)...)
		git.Dir, git.Env = project, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args, err, output)
		}
	}
	return nil
}
