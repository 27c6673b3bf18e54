package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const slug = "notes"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get is must for a call with a result: get(f())(t).
func get[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		must(t, err)
		return result
	}
}

func wantError(t *testing.T, err error, kind fault.Kind, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got %v, want an error of kind %q", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q is missing from: %v", word, err)
		}
	}
}

// rounds is how often a fault test repeats, unless a long run asks for more.
func rounds(t *testing.T, usual int) int {
	if text := os.Getenv("OUTLINE_MCP_TEST_ROUNDS"); text != "" {
		return max(usual, get(strconv.Atoi(text))(t))
	}
	return usual
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func migrated(t testing.TB, url string) string {
	t.Helper()
	get(Migrate(t.Context(), url))(t)
	return url
}

func newDatabase(t testing.TB) string { return migrated(t, postgrestest.URL(t)) }

func open(t testing.TB, url string) *Store {
	t.Helper()
	store := get(Open(t.Context(), url))(t)
	t.Cleanup(func() { store.Close() })
	return store
}

// with sets parameters of a URL, given as names and values in turn.
func with(t testing.TB, address string, parameters ...string) string {
	parsed := get(url.Parse(address))(t)
	query := parsed.Query()
	for pair := range slices.Chunk(parameters, 2) {
		query.Set(pair[0], pair[1])
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

func databaseOf(t testing.TB, address string) string { return get(url.Parse(address))(t).Path[1:] }

func selectOne[T any](t testing.TB, s *Store, query string) T {
	t.Helper()
	return get(read(s, func(db bun.IDB) (T, error) { return selectValue[T](t.Context(), db, query) }))(t)
}

// serve returns a service over a store, in which it creates the empty book slug.
func serve(t testing.TB, store *Store) *service.Service {
	t.Helper()
	s := service.New(store, service.Options{})
	must(t, s.Create(t.Context(), service.Write{}, get(book.New(slug, "Notes", book.DefaultDepth))(t)))
	return s
}

func titles(prefix string, count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = fmt.Sprint(prefix, " ", i)
	}
	return all
}

func createNotes(tx *service.Tx, titles ...string) error {
	for _, title := range titles {
		if _, err := tx.Create(book.Root, book.MaxNodes, book.NewNode{Title: title}); err != nil {
			return err
		}
	}
	return nil
}

// addNotes is one write.
func addNotes(ctx context.Context, s *service.Service, titles ...string) error {
	_, err := s.Write(ctx, service.Write{Slug: slug}, func(tx *service.Tx) error { return createNotes(tx, titles...) })
	return err
}

// wantNotes checks that the stored book, its counts and its history each hold
// these notes exactly once, and no others.
func wantNotes(t *testing.T, store *Store, want ...string) {
	t.Helper()
	var stored, recorded []string
	for _, n := range get(store.CatchUp(t.Context(), slug, book.Version{}))(t).Nodes {
		stored = append(stored, n.Title)
	}
	for _, entry := range get(store.History(t.Context(), slug, service.HistoryQuery{}))(t).Entries {
		recorded = append(recorded, entry.After.Title)
	}
	want = slices.Sorted(slices.Values(want))
	for place, got := range map[string][]string{"book": stored, "history": recorded} {
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("the %s holds %d notes, want %d: %.500s", place, len(got), len(want), fmt.Sprint(got))
		}
	}
	if usage := get(store.Usage(t.Context(), slug))(t); usage.Nodes != len(want) || usage.Entries != len(want) {
		t.Fatalf("the shelf counts %s, want %d of each", usage, len(want))
	}
}
