package remote

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	// booksPath lists the caller's books. With /SLUG it gives one whole.
	booksPath = "/api/v1/books"
	// BookType is that of a book: its head and then each node, as compressed lines of JSON.
	BookType = "application/gzip"
)

// Decision asks the server to approve or reject nodes, in one commit.
type Decision struct {
	service.Decision
	Refs      []string
	By        string
	IfVersion int64
}

// Decided is the commit that a Decision made.
type Decided struct {
	Version int64
	Changes []book.Change
}

// TagOf returns the entity tag of a book's version.
func TagOf(v book.Version) string { return fmt.Sprintf(`"%d-%s"`, v.Number, v.Commit) }

// WriteBook writes a book as BookType.
func WriteBook(w io.Writer, b *book.Book) error {
	compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // it fails only for an unknown level
	lines := json.NewEncoder(compressed)
	if err := lines.Encode(b.Head()); err != nil {
		return err
	}
	for n := range b.Nodes() {
		if err := lines.Encode(n); err != nil {
			return err
		}
	}
	return compressed.Close()
}

// readBook reads BookType to its end, where gzip's checksum shows that nothing was cut off.
func readBook(r io.Reader) (service.Delta, error) {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return service.Delta{}, err
	}
	lines, delta := json.NewDecoder(plain), service.Delta{Whole: true}
	if err := lines.Decode(&delta.Head); err != nil {
		return service.Delta{}, err
	}
	for {
		n := new(book.Node)
		err := lines.Decode(n)
		if errors.Is(err, io.EOF) {
			return delta, nil
		}
		if err != nil {
			return service.Delta{}, err
		}
		delta.Nodes = append(delta.Nodes, n)
	}
}

// refusal is an error of the service on its way to the caller.
type refusal struct {
	Kind    fault.Kind
	Message string
	Advice  fault.Advice
}

// WriteRefusal answers with an error, so that the client gets its kind and its advice.
func WriteRefusal(w http.ResponseWriter, err error) {
	kind := fault.KindOf(err)
	status, known := map[fault.Kind]int{
		fault.NotFound: http.StatusNotFound, fault.Invalid: http.StatusBadRequest,
		fault.Conflict: http.StatusConflict, fault.Forbidden: http.StatusForbidden,
	}[kind]
	if !known {
		status = http.StatusServiceUnavailable
	}
	w.WriteHeader(status)
	advice := fault.AdviceOf(err)
	if advice.Step == fault.AllowWrites {
		advice = fault.Advice{} // the caller has no say in that
	}
	_ = json.NewEncoder(w).Encode(refusal{kind, err.Error(), advice}) // the caller has gone
}
