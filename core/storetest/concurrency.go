package storetest

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const racers = 8

// race starts the racers together and returns their errors.
func race(run func(racer int) error) []error {
	errs, start := make([]error, racers), make(chan struct{})
	var group sync.WaitGroup
	for i := range racers {
		group.Go(func() {
			<-start
			errs[i] = run(i)
		})
	}
	close(start)
	group.Wait()
	return errs
}

// winner returns the one racer without an error. The others must have lost.
func (f fixture) winner(errs []error, lost error) int {
	f.Helper()
	var winners []int
	for i, err := range errs {
		if err == nil {
			winners = append(winners, i)
		} else {
			f.fails("a loser", err, lost)
		}
	}
	if len(winners) != 1 {
		f.Fatalf("%d racers won, want 1", len(winners))
	}
	return winners[0]
}

func exclusiveTurnReadsAndCommits(f fixture) {
	versions := f.life("notes")
	m := versions[len(versions)-1]
	next := f.next(m, add(book.Root, "in turn"))
	f.ok(f.store.Exclusively(f.Context(), "notes", func(log service.Log) error {
		f.logHolds(log, m)
		got, _ := f.caughtUp(log, "notes", versions[1].book)
		f.equalBooks("caught up in turn", got, m.book)
		return f.send(log, m, next)
	}))
	f.holds(next)

	err := f.store.Exclusively(f.Context(), "notes", func(log service.Log) error { return f.send(log, m, next) })
	f.fails("a stale commit in turn", err, service.ErrStale)
	if err := f.store.Exclusively(f.Context(), "notes", func(service.Log) error { return errCaller }); err != errCaller { //nolint:errorlint // it is promised unwrapped
		f.Errorf("Exclusively returned %v, want the caller's error as it is", err)
	}
	f.ok(f.store.Exclusively(f.Context(), "notes", func(service.Log) error { return nil }))
	f.holds(f.commit(next, add(book.Root, "after the turns")))
}

func exclusiveTurnKeepsWritersWaiting(f fixture) {
	m := f.install(f.draft("notes"))
	holder, outsider := f.next(m, add(book.Root, "holder")), f.next(m, add(book.Root, "outsider"))
	outcome := make(chan error, 1)
	f.ok(f.store.Exclusively(f.Context(), "notes", func(log service.Log) error {
		go func() { outcome <- f.send(f.store, m, outsider) }()
		// A wait that is too short can only let a wrong store pass.
		select {
		case err := <-outcome:
			return errors.Join(errors.New("a writer did not wait"), err)
		case <-time.After(50 * time.Millisecond):
		}
		got, _ := f.caughtUp(f.store, "notes", nil)
		f.equalBooks("read during another's turn", got, m.book)
		return f.send(log, m, holder)
	}))
	f.fails("the writer that waited", <-outcome, service.ErrStale)
	f.holds(holder)
}

func oneOfRacingCommitsWins(f fixture) {
	m := f.install(f.draft("notes"))
	for range 3 {
		rivals := make([]model, racers)
		for i := range rivals {
			rivals[i] = f.next(m, add(book.Root, fmt.Sprint("rival ", i)))
		}
		m = rivals[f.winner(race(func(i int) error { return f.send(f.store, m, rivals[i]) }), service.ErrStale)]
	}
	f.holds(m)
}

func oneOfRacingInstallsWins(f fixture) {
	rivals := make([]model, racers)
	for i := range rivals {
		rivals[i] = f.draft("notes", notes(2)...)
	}
	errs := race(func(i int) error { return f.store.Install(f.Context(), rivals[i].archive(), false) })
	f.holds(rivals[f.winner(errs, fault.Conflict)])
}

// Each write counts up in one node and adds another, so a lost update or a
// torn read shows as a count that is not the number of nodes.
func servicesLoseNoUpdate(f fixture) {
	const writes = 10
	counter := notes(1)[0]
	counter.Title = "1"
	f.install(f.draft("notes", counter))
	count := func(tx *service.Tx) error {
		n, err := strconv.Atoi(tx.Base().Node(counter.ID).Title)
		return errors.Join(err, retitle(counter.ID, strconv.Itoa(n+1))(tx.Editor), add(book.Root, "added")(tx.Editor))
	}
	services := make([]*service.Service, racers/2)
	for i := range services {
		services[i] = service.New(f.store, service.Options{})
	}
	f.ok(errors.Join(race(func(i int) error {
		for range writes {
			written, err := services[i%len(services)].Write(f.Context(), service.Write{Slug: "notes"}, count)
			if err != nil {
				return err
			}
			b, err := services[(i+1)%len(services)].Open(f.Context(), "notes")
			if err != nil {
				return err
			}
			if title := b.Node(counter.ID).Title; b.Version().Number < written.Version || title != strconv.Itoa(b.Len()) {
				return fmt.Errorf("after version %d another service read version %d, with the count %s and %d nodes", written.Version, b.Version().Number, title, b.Len())
			}
		}
		return nil
	})...))
	usage, err := f.store.Usage(f.Context(), "notes")
	f.ok(err)
	equal(f, "nodes", usage.Nodes, 1+racers*writes)
	equal(f, "history entries", usage.Entries, 2*racers*writes)
	equal(f, "version", usage.Version.Number, 1+racers*writes)
}
