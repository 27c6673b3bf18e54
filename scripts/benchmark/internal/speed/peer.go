package speed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

const (
	peer        = "peer"
	peerPackage = "@modelcontextprotocol/server-memory"
	peerVersion = "2026.8.31"
	slowSamples = 40
)

type entity struct {
	Type         string   `json:"type,omitempty"`
	Name         string   `json:"name"`
	EntityType   string   `json:"entityType"`
	Observations []string `json:"observations"`
}

type peerArguments struct {
	Entities []entity `json:"entities,omitempty"`
	Names    []string `json:"names,omitempty"`
	Query    string   `json:"query,omitempty"`
}

func entityName(n *note) string { return n.Title + " " + n.ID[:8] }

// installPeer gives the peer the notes of a book, and returns how to start it.
func (r *run) installPeer(book *corpus) (func() (*stdio.Client, error), error) {
	folder := filepath.Join(r.binary.Scratch, peer)
	install := exec.CommandContext(r.ctx, "npm", "install", "--prefix", folder, "--no-audit", "--no-fund", peerPackage+"@"+peerVersion)
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("install %s: %w\n%s", peerPackage, err, output)
	}
	var graph bytes.Buffer
	for _, n := range book.notes {
		if err := json.NewEncoder(&graph).Encode(entity{"entity", entityName(n), "note", []string{n.Body}}); err != nil {
			return nil, err
		}
	}
	path := filepath.Join(folder, "memory.jsonl")
	return func() (*stdio.Client, error) {
		command := exec.CommandContext(r.ctx, "node", filepath.Join(folder, "node_modules", peerPackage, "dist", "index.js"))
		command.Env = append(os.Environ(), "MEMORY_FILE_PATH="+path)
		return stdio.Start(command)
	}, os.WriteFile(path, graph.Bytes(), 0o600)
}

func (r *run) measurePeer() error {
	book := r.book(subject{shape: balanced, size: medium})
	start, err := r.installPeer(book)
	if err != nil {
		return err
	}
	ask := func(server *stdio.Client, tool string, a peerArguments, expected string) error {
		answer, err := server.Call(tool, a)
		if err == nil && !strings.Contains(answer, expected) {
			return fmt.Errorf("%s answered without %q: %.300s", tool, expected, answer)
		}
		return err
	}
	search := func(server *stdio.Client) error {
		word := rareWord(r.random.IntN(rareWords))
		return ask(server, "search_nodes", peerArguments{Query: word}, word)
	}
	if err := r.measureStarts(contender{peer, start, search}); err != nil {
		return err
	}
	server, err := start()
	if err != nil {
		return err
	}
	for i := 0; i < slowSamples && err == nil; i++ {
		old := book.leaves[r.random.IntN(len(book.leaves))]
		added := entity{Name: fmt.Sprint(r.text.title(), i), EntityType: "note", Observations: []string{r.text.body()}}
		err = errors.Join(
			r.samples.time(subject{what: "node_create", store: peer}, func() error {
				return ask(server, "create_entities", peerArguments{Entities: []entity{added}}, added.Name)
			}),
			r.samples.time(subject{what: "node_get", store: peer}, func() error {
				return ask(server, "open_nodes", peerArguments{Names: []string{entityName(old)}}, old.Body)
			}),
			r.samples.time(subject{what: "search", store: peer}, func() error { return search(server) }),
		)
	}
	return errors.Join(err, server.Close())
}
