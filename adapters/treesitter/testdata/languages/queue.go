// Package queue schedules jobs.
package queue

import (
	"context"
	"errors"
	"sync"
)

// State is where a job stands.
type State int

const (
	Waiting State = iota
	Running
	Done
)

var ErrClosed = errors.New("queue: closed")

var (
	mu            sync.Mutex
	started, lost int
)

type (
	// ID names a job.
	ID      = string
	Handler func(ctx context.Context, id ID) error
)

// Queue holds items in order.
type Queue[T any] struct {
	sync.Mutex
	items  []T `json:"items"`
	limits struct {
		soft, hard int
	}
}

type Store[K comparable, V any] interface {
	Closer
	Load(ctx context.Context, key K) (V, error)
}

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	type local struct{}
	q.items = append(q.items, item)
}

func (State) String() string { return "state" }

func Map[T, U any](
	items []T, // not changed
	convert func(T) U,
) []U {
	out := make([]U, 0, len(items))
	for _, item := range items {
		out = append(out, convert(item))
	}
	return out
}

type List[T any] = []T

var limit = new(3 * len("abc"))

var retry = func(times int) error {
	return nil
}
