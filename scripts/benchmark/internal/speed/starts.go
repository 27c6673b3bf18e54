package speed

import (
	"errors"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// contender is a program whose start is timed.
type contender struct {
	name   string
	start  func() (*stdio.Client, error)
	search func(*stdio.Client) error
}

// measureStarts starts the peer and this program, on each store, in turn.
func (r *run) measureStarts(rival contender) error {
	const rounds = 30
	contenders := []contender{rival}
	for _, store := range stores {
		contenders = append(contenders, contender{store, func() (*stdio.Client, error) { return r.start(store) }, func(server *stdio.Client) error {
			_, err := server.Call("search", arguments{Book: r.book(subject{shape: balanced, size: medium}).slug, Query: rareWord(0)})
			return err
		}})
	}
	for range rounds {
		for _, c := range contenders {
			if err := r.timeStart(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// timeStart times a new process to its initialize reply, and on to that of a first search.
func (r *run) timeStart(c contender) error {
	var server *stdio.Client
	err := r.samples.time(subject{what: firstSearch, store: c.name}, func() error {
		err := r.samples.time(subject{what: startUp, store: c.name}, func() (err error) {
			server, err = c.start()
			return err
		})
		if err != nil {
			return err
		}
		return c.search(server)
	})
	if server != nil {
		err = errors.Join(err, server.Close())
	}
	return err
}
