package sqlite

import (
	"fmt"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// editor commits one-node edits straight to a store.
type editor struct {
	store *Store
	book  *book.Book
	edits int
}

func (e *editor) commit(b *testing.B) {
	e.edits++
	edit := e.book.Edit(book.Actor{}, book.Time(e.edits))
	must(edit.Update(e.book.Child(book.Root, e.edits*7919%e.book.Len()).ID, book.Patch{Title: new(fmt.Sprint("edit ", e.edits))}))
	next, changes, _ := edit.Finish()
	check(b, e.store.Commit(b.Context(), e.book.Version(), service.InfoOf(next), service.Commit{Version: next.Version(), Changes: changes}))
	e.book = next
}

func BenchmarkStore(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) { benchmarkStore(b, size) })
	}
}

func benchmarkStore(b *testing.B, size int) {
	ctx, a, s := b.Context(), archiveOf(slug, size), openAt(b, newPath(b))
	check(b, s.Install(ctx, a, false))
	own, foreign := &editor{store: s, book: a.Book}, openAt(b, s.path)
	run := func(name string, op func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				op(b)
			}
		})
	}
	run("WarmCatchUp", func(*testing.B) { must(s.CatchUp(ctx, slug, own.book.Version())) })
	run("ColdLoad", func(*testing.B) { must(s.CatchUp(ctx, slug, book.Version{})) })
	run("NodeHistory", func(*testing.B) {
		must(s.History(ctx, slug, service.HistoryQuery{Node: a.Book.Child(book.Root, 0).ID, NewestFirst: true, Limit: 20}))
	})
	run("BookHistory", func(*testing.B) { must(s.History(ctx, slug, service.HistoryQuery{NewestFirst: true, Limit: 20})) })
	run("Commit", own.commit)
	b.Run("CatchUpOneForeignCommit", func(b *testing.B) {
		var spent time.Duration // StopTimer costs more than what is timed here
		for b.Loop() {
			have := own.book.Version()
			own.commit(b)
			start := time.Now()
			must(foreign.CatchUp(ctx, slug, have))
			spent += time.Since(start)
		}
		b.ReportMetric(float64(spent.Nanoseconds())/float64(b.N), "ns/op")
	})
	run("Install", func(b *testing.B) {
		fresh := openAt(b, newPath(b))
		check(b, fresh.Install(ctx, a, false))
		check(b, fresh.Close())
	})
}

// BenchmarkBareCommit is the floor for Commit: one row, as durably.
func BenchmarkBareCommit(b *testing.B) {
	ctx := b.Context()
	c := openAt(b, newPath(b)).latest()
	check(b, c.script(ctx, "CREATE TABLE bare (n INTEGER); INSERT INTO bare VALUES (0)"))
	for b.Loop() {
		check(b, c.exec(ctx, "UPDATE bare SET n = n + 1"))
	}
}
