package speed

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

const oneNoteBook = "one-note"

func (m *meaningRun) runCommand(variables []string, args ...string) error {
	if output, err := m.commandWith(variables, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%q: %w\n%s", args, err, output)
	}
	return nil
}

func (m *meaningRun) seedFile() string { return filepath.Join(m.binary.Scratch, "seed.json") }

func (m *meaningRun) shelve(c *corpus) error {
	if err := c.write(m.seedFile(), 0); err != nil {
		return err
	}
	return m.runCommand(nil, "import", m.seedFile(), "--book", c.slug, "--force")
}

func (m *meaningRun) openStore() (*sql.DB, error) {
	return sql.Open("sqlite", "file:"+filepath.Join(m.binary.Scratch, "data", "outline-mcp", "outline.db"))
}

// fillVectors spares the minutes that the real model would take over a book. An
// endpoint scatters vectors around a real one, and they then get the real model's name.
func (m *meaningRun) fillVectors(slug string) error {
	const firstSet = "(SELECT min(vector_set) FROM vector_sets)"
	one := newCorpus(balanced, rareWords).leaves[0]
	one.parent = nil
	if err := m.shelve(&corpus{slug: oneNoteBook, notes: []*note{one}}); err != nil {
		return err
	}
	if err := m.runCommand(m.model, "embeddings", "update", "--book", oneNoteBook); err != nil {
		return err
	}
	store, err := m.openStore()
	if err != nil {
		return err
	}
	defer store.Close()
	var centre []byte
	if err := store.QueryRowContext(m.ctx, "SELECT vector FROM vectors WHERE vector_set = "+firstSet).Scan(&centre); err != nil {
		return err
	}
	endpoint := httptest.NewServer(scatterAround(centre))
	defer endpoint.Close()
	variables := []string{"OUTLINE_MCP_EMBEDDINGS_URL=" + endpoint.URL, "OUTLINE_MCP_EMBEDDINGS_MODEL=scattered"}
	if err := m.runCommand(variables, "embeddings", "update", "--book", slug); err != nil {
		return err
	}
	_, err = store.ExecContext(m.ctx, "UPDATE vector_sets SET model = (SELECT model FROM vector_sets WHERE vector_set = "+firstSet+")")
	return err
}

// scatterAround answers the last text, which is the program's probe, with the centre itself.
func scatterAround(centre []byte) http.HandlerFunc {
	type item struct {
		Embedding []int `json:"embedding"`
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		items := make([]item, len(request.Input))
		for i := range items {
			spread := 100 * min(1, len(items)-1-i)
			for _, value := range centre {
				items[i].Embedding = append(items[i].Embedding, int(int8(value))+rand.IntN(2*spread+1)-spread)
			}
		}
		_ = json.NewEncoder(w).Encode(map[string][]item{"data": items}) // the program reports a broken answer
	}
}

// measureSize weighs the vectors of 100,000 notes in the store, and as a server holds them.
func (m *meaningRun) measureSize() error {
	const mostMiB = 60
	c := newCorpus(balanced, large)
	if err := m.shelve(c); err != nil {
		return err
	}
	b, err := readBook(m.seedFile())
	if err != nil {
		return err
	}
	store, err := m.openStore()
	if err != nil {
		return err
	}
	defer store.Close()
	const usedBytes = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
	var before, after int
	err = errors.Join(store.QueryRowContext(m.ctx, usedBytes).Scan(&before), m.fillVectors(c.slug), store.QueryRowContext(m.ctx, usedBytes).Scan(&after))
	if err != nil {
		return err
	}
	held, err := m.heapOfVectors(store, b)
	if err != nil {
		return err
	}
	row := func(where string, bytes int) {
		mebibytes := float64(bytes) / (1 << 20)
		m.table.row("Vectors of 100,000 notes "+where, figure(mebibytes)+" MiB", "", "", fmt.Sprintf("at most %d MiB", mostMiB), verdict(mebibytes <= mostMiB))
	}
	row("in the store", after-before)
	row("in memory", held)
	return nil
}

func readBook(path string) (*book.Book, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	document, err := exchange.ReadJSON(file, exchange.ReadOptions{})
	if err != nil {
		return nil, err
	}
	empty, err := book.New("large", "Large", book.MaxDepth)
	if err != nil {
		return nil, err
	}
	editor := empty.Edit(book.Actor{Name: "bench"}, 1)
	if _, err := document.Apply(editor, true); err != nil {
		return nil, err
	}
	b, _, err := editor.Finish()
	return b, err
}

// heapOfVectors is measured in this process, since from outside a server the garbage collector's slack hides it.
func (m *meaningRun) heapOfVectors(store *sql.DB, b *book.Book) (bytes int, err error) {
	const model = "any"
	var index meaning.Index
	before := liveHeap()
	index.Follow(b, model)
	vectors, err := m.newestVectors(store)
	if err != nil {
		return 0, err
	}
	index.Put(b, model, vectors)
	bytes = liveHeap() - before
	if missing := index.Progress(b, model).Missing(); missing > 0 {
		return 0, fmt.Errorf("%d notes have no vector", missing)
	}
	return bytes, nil
}

func (m *meaningRun) newestVectors(store *sql.DB) (map[meaning.Key]meaning.Vector, error) {
	rows, err := store.QueryContext(m.ctx, "SELECT hash, vector FROM vectors WHERE vector_set = (SELECT max(vector_set) FROM vector_sets)")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	vectors := map[meaning.Key]meaning.Vector{}
	for rows.Next() {
		var key, vector []byte
		if err := rows.Scan(&key, &vector); err != nil {
			return nil, err
		}
		vectors[meaning.Key(key)] = vector
	}
	return vectors, rows.Err()
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools outlast one
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
