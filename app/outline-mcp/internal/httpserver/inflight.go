package httpserver

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	largestRequest = 16 << 20
	smallRequest   = 64 << 10
	// Small requests have room of their own, so that they never wait behind an import.
	roomForSmall, roomForLarge = 8 << 20, largestRequest + 4<<20
	longestWait                = time.Minute
)

// inFlight bounds the bytes of the requests that are being read or answered.
type inFlight struct {
	small, large *semaphore.Weighted
	patience     time.Duration
}

func newInFlight() inFlight {
	return inFlight{semaphore.NewWeighted(roomForSmall), semaphore.NewWeighted(roomForLarge), longestWait}
}

// admit makes a request wait for room before its body is read.
func (f inFlight) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, room := sizeOf(r), f.small
		if size > smallRequest {
			room = f.large
		}
		if size == 0 { // an event stream has no body, and lasts
			next.ServeHTTP(w, r)
			return
		}
		waiting, stop := context.WithTimeout(r.Context(), f.patience)
		defer stop()
		if room.Acquire(waiting, size) != nil {
			w.Header().Set("Retry-After", "10")
			http.Error(w, "The server is busy with other requests, and has not begun this one: send it again.", http.StatusServiceUnavailable)
			return
		}
		defer room.Release(size)
		next.ServeHTTP(w, r)
	})
}

// sizeOf takes a body that states no length, and is not small, for the largest there may be.
func sizeOf(r *http.Request) int64 {
	if r.ContentLength >= 0 {
		return min(r.ContentLength, largestRequest)
	}
	body := bufio.NewReaderSize(r.Body, smallRequest)
	r.Body = io.NopCloser(body)
	if _, err := body.Peek(smallRequest); err != nil {
		return smallRequest
	}
	return largestRequest
}
