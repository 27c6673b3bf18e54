package postgres

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func TestWarmCallsTakeFewRoundTrips(t *testing.T) {
	url := newDatabase(t)
	other, proxy := serve(t, open(t, url)), newProxy(t, url)
	notes := service.New(open(t, proxy.url), service.Options{})
	must(t, addNotes(t.Context(), notes, "loads the book"))

	wantRequests := func(call string, want int) {
		t.Helper()
		if got := proxy.requestsSincePlan(); got != want {
			t.Errorf("%s took %d requests, want %d", call, got, want)
		}
		proxy.plan(0, "")
	}
	proxy.plan(0, "")
	get(notes.Open(t.Context(), slug))(t)
	wantRequests("a read", 1)
	must(t, addNotes(t.Context(), other, "foreign"))
	get(notes.Open(t.Context(), slug))(t)
	wantRequests("a read after a foreign write", 2)
	must(t, addNotes(t.Context(), notes, "own"))
	wantRequests("a catch-up and a commit", 2)
}

// rowsRead counts what this transaction has taken from our tables and indexes.
const rowsRead = `SELECT sum(pg_stat_get_xact_tuples_returned(oid))::bigint FROM pg_class WHERE relname LIKE 'outline%'`

// Plans are made here with no statistics or with misleading ones.
func TestSmallCallsReadFewRowsOfALargeBook(t *testing.T) {
	for _, analyzed := range []string{"never", "while small", "when large"} {
		t.Run("analyzed "+analyzed, func(t *testing.T) {
			url := newDatabase(t)
			store := open(t, url)
			notes := serve(t, store)
			must(t, addNotes(t.Context(), notes, "first"))
			if analyzed == "while small" {
				postgrestest.Exec(t, url, "ANALYZE")
			}
			checkSmallCalls(t, store, notes)

			must(t, addNotes(t.Context(), notes, titles("bulk", 3000)...))
			for _, title := range titles("single", 150) {
				must(t, addNotes(t.Context(), notes, title))
			}
			must(t, addNotes(t.Context(), notes, titles("more bulk", 1000)...))
			if analyzed == "when large" {
				postgrestest.Exec(t, url, "ANALYZE")
			}
			checkSmallCalls(t, store, notes)
			checkSmallCalls(t, open(t, url), notes)
		})
	}
}

func checkSmallCalls(t *testing.T, store *Store, notes *service.Service) {
	t.Helper()
	ctx := t.Context()
	before := get(notes.Open(ctx, slug))(t)
	node := before.Child(book.Root, 0).ID
	head, commit := rewrite(t, before, node)
	must(t, store.db.Update(ctx, func(c bun.IDB) error {
		log, counted := logOn{c, store.schema}, get(selectValue[int](ctx, c, rowsRead))(t)
		check := func(call string, err error) {
			t.Helper()
			must(t, err)
			now := get(selectValue[int](ctx, c, rowsRead))(t)
			if read := now - counted; read > 60 {
				t.Errorf("%s read %d rows of a book of %d nodes", call, read, before.Len())
			}
			counted = now
		}
		for _, q := range []service.HistoryQuery{
			{Limit: 5, NewestFirst: true}, {Limit: 5},
			{Node: node, Limit: 5, NewestFirst: true}, {Node: node, FromVersion: 2, Since: 1},
		} {
			_, err := log.History(ctx, slug, q)
			check(fmt.Sprintf("History(%+v)", q), err)
		}
		check("Commit", log.Commit(ctx, before.Version(), service.InfoOf(head), commit))
		_, err := log.CatchUp(ctx, slug, before.Version())
		check("CatchUp", err)
		_, err = log.CommitAt(ctx, slug, 2)
		check("CommitAt", err)
		_, err = log.History(ctx, slug, service.HistoryQuery{FromVersion: commit.Version.Number})
		check("History of one version", err)
		_, err = locate(ctx, c, node, node)
		check("Locate", err)
		_, err = usageOf(ctx, c, slug)
		check("Usage", err)
		row := get(findBook(ctx, c, slug, unlocked))(t)
		_, err = c.ExecContext(ctx, "WITH head AS (SELECT ?::bigint AS book) "+deleteNodes, row.ID, pgdialect.Array([]string{book.NewID().String(), book.NewID().String()}))
		check("deleting nodes", err)
		if counted == 0 {
			t.Error("the server counts no rows")
		}
		return nil
	}))
}

func rewrite(t testing.TB, b *book.Book, node book.ID) (*book.Book, service.Commit) {
	editor := b.Edit(book.Actor{}, 1)
	body := strings.Repeat("word ", 80) + b.Version().Commit.String()
	get(editor.Update(node, book.Patch{Body: &body}))(t)
	next, changes, err := editor.Finish()
	must(t, err)
	return next, service.Commit{Version: next.Version(), At: 1, Changes: changes}
}

func sampleArchive(t testing.TB, size int) service.Archive {
	nodes := make([]*book.Node, size)
	changes := make([]book.Change, size)
	for i := range nodes {
		nodes[i] = &book.Node{
			ID: book.NewID(), Order: book.OrderAt(i), Type: book.Content, Status: book.Active,
			Title: fmt.Sprint("Note ", i), Body: strings.Repeat("word ", 80), UpdatedAt: 1, Version: 1,
		}
		changes[i] = book.Change{Action: book.ActionCreate, At: 1, Node: nodes[i].ID, After: nodes[i]}
	}
	b := get(book.Build(get(book.New(slug, "Notes", book.DefaultDepth))(t).Head(), nodes))(t)
	commits := []service.Commit{{Version: b.Version(), At: 1, Changes: changes}}
	return service.Archive{Book: b, Commits: service.Each(commits), Snapshots: service.Each[service.Snapshot](nil)}
}

// BenchmarkFloor is what the server takes for the least read and the least durable write.
func BenchmarkFloor(b *testing.B) {
	url := newDatabase(b)
	postgrestest.Exec(b, url, "CREATE TABLE floor (n bigint); INSERT INTO floor VALUES (0)")
	store := open(b, url)
	for name, statement := range map[string]string{"Read": "SELECT 1", "Commit": "UPDATE floor SET n = n + 1 RETURNING n"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				selectOne[int](b, store, statement)
			}
		})
	}
}

func BenchmarkStore(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			ctx, store, archive := context.Background(), open(b, newDatabase(b)), sampleArchive(b, size)
			must(b, store.Install(ctx, archive, false))
			previous, current := archive.Book, archive.Book
			loop := func(name string, call func(b *testing.B)) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						call(b)
					}
				})
			}
			loop("Commit", func(b *testing.B) {
				next, commit := rewrite(b, current, current.Child(book.Root, int(current.Version().Number)%size).ID)
				must(b, store.Commit(ctx, current.Version(), service.InfoOf(next), commit))
				previous, current = current, next
			})
			loop("WarmRead", func(b *testing.B) { get(store.CatchUp(ctx, slug, current.Version()))(b) })
			loop("OneBehind", func(b *testing.B) { get(store.CatchUp(ctx, slug, previous.Version()))(b) })
			history := service.HistoryQuery{Node: current.Child(book.Root, size-1).ID, NewestFirst: true, Limit: 1}
			loop("NodeHistory", func(b *testing.B) { get(store.History(ctx, slug, history))(b) })
			loop("Load", func(b *testing.B) { get(store.CatchUp(ctx, slug, book.Version{}))(b) })
			loop("Replace", func(b *testing.B) { must(b, store.Install(ctx, archive, true)) })
		})
	}
}
