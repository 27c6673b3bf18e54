package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wholefile"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Store is a server's books as they are now, for reading. It keeps a copy of each
// on disk, which it uses only once the server has said that the copy is current
// and that the caller may still read it.
type Store struct {
	withoutPast
	client   *Client
	cacheDir string
}

var _ service.Store = (*Store)(nil)

// Store returns the client's books, with their copies under a folder.
func (c *Client) Store(cacheDir string) *Store {
	return &Store{client: c, cacheDir: filepath.Join(cacheDir, fileName(c.server))}
}

// Books implements service.Shelf.
func (s *Store) Books(ctx context.Context) (books []service.BookInfo, err error) {
	err = s.client.exchange(ctx, booksPath, nil, nil, &books)
	s.dropCopiesIfShutOut(err)
	return books, err
}

// CatchUp implements service.Log.
func (s *Store) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	known := s.readCopy(slug)
	header := http.Header{}
	if known.Whole {
		header.Set("If-None-Match", TagOf(known.Head.Version))
	}
	response, err := s.client.send(ctx, booksPath+"/"+url.PathEscape(slug), header, nil)
	s.dropCopiesIfShutOut(err)
	if errors.Is(err, fault.NotFound) {
		_ = os.Remove(s.copyPath(slug)) // it is never used without the server's word anyway
		_ = os.Remove(s.vectorsPath(slug))
	}
	if err != nil {
		return service.Delta{}, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		var content bytes.Buffer
		if known, err = readBook(io.TeeReader(response.Body, &content)); err != nil {
			return service.Delta{}, s.client.garbled(err)
		}
		s.saveCopy(slug, content.Bytes())
	}
	if known.Head.Version == have {
		return service.Delta{Head: known.Head}, nil
	}
	return known, nil
}

// dropCopiesIfShutOut removes all of this server's books if it has refused the token.
func (s *Store) dropCopiesIfShutOut(err error) {
	if _, refused := errors.AsType[tokenError](err); refused {
		_ = os.RemoveAll(s.cacheDir) // they are never used without the server's word anyway
	}
}

func (s *Store) copyPath(slug string) string {
	return filepath.Join(s.cacheDir, fileName(slug)+".jsonl.gz")
}

// fileName is a hash, since slugs may differ in letter case alone.
func fileName(name string) string {
	hash := sha256.Sum256([]byte(name))
	return hex.EncodeToString(hash[:16])
}

// readCopy returns the zero Delta for a copy that is missing or damaged.
func (s *Store) readCopy(slug string) service.Delta {
	file, err := os.Open(s.copyPath(slug))
	if err != nil {
		return service.Delta{}
	}
	defer file.Close()
	known, _ := readBook(file)
	return known
}

// saveCopy may fail unseen: the next call then fetches the book again.
func (s *Store) saveCopy(slug string, content []byte) {
	if os.MkdirAll(s.cacheDir, 0o700) == nil {
		_ = wholefile.Write(s.copyPath(slug), func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		})
	}
}

// Locate implements service.Shelf, by looking through each book.
func (s *Store) Locate(ctx context.Context, first, last book.ID) (slugs []string, err error) {
	books, err := s.Books(ctx)
	if err != nil {
		return nil, err
	}
	for _, info := range books {
		whole, err := s.CatchUp(ctx, info.Slug, book.Version{})
		if err != nil && !errors.Is(err, fault.NotFound) {
			return nil, err
		}
		if slices.ContainsFunc(whole.Nodes, func(n *book.Node) bool { return n.ID.Compare(first) >= 0 && n.ID.Compare(last) <= 0 }) {
			slugs = append(slugs, info.Slug)
		}
	}
	return slugs, nil
}
