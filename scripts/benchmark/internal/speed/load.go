package speed

import (
	"errors"
	"log"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	loadClients  = 32
	readsToWrite = 9
)

type loadResult struct {
	calls, failures int
	duration        time.Duration
}

// measureLoad has many clients work on one book through two servers on one PostgreSQL.
func (r *run) measureLoad(duration time.Duration) (err error) {
	s := subject{store: postgres, transport: "load", shape: balanced, size: medium}
	var servers [2]*httpClient
	for i := range servers {
		if servers[i], err = r.startHTTP(postgres); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, servers[i].Close()) }()
		if err := r.timeCall(s.named("warm-up"), "node_get", servers[i]); err != nil {
			return err
		}
	}
	var mu sync.Mutex
	var all sync.WaitGroup
	start := time.Now()
	for i := range loadClients {
		c, err := connectHTTP(servers[i%len(servers)].url, r.token)
		if err != nil {
			return err
		}
		own := &run{books: r.books, samples: samples{}, random: rand.New(rand.NewPCG(8, uint64(i))), text: newProse(uint64(10 + i))}
		all.Go(func() {
			defer c.Close()
			calls, failures := 0, 0
			for ; time.Since(start) < duration && r.ctx.Err() == nil; calls++ {
				what := "node_get"
				if (calls+i)%(readsToWrite+1) == 0 {
					what = "node_update"
				}
				if err := own.timeCall(s.named(what), what, c); err != nil {
					if failures++; failures == 1 {
						log.Print(err)
					}
				}
			}
			mu.Lock()
			defer mu.Unlock()
			r.load.calls, r.load.failures = r.load.calls+calls, r.load.failures+failures
			for series, values := range own.samples {
				r.samples[series] = append(r.samples[series], values...)
			}
		})
	}
	all.Wait()
	r.load.duration = time.Since(start)
	return nil
}
