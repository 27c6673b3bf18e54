package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

const (
	timeLimit = 3 * time.Second
	// maxOutputBytes stays under the 10,000 at which clients cut a hook's output.
	maxOutputBytes = 9990
)

// Project is the notes of one project.
type Project interface {
	// Root returns the absolute path of the project's top folder.
	Root() string
	// Files places absolute paths for a request, and leaves out those outside the project. It opens no store.
	Files(paths ...string) []delivery.File
	// Deliver answers a request from the project's books. It leaves out the notes
	// kept in a file for which loaded, given its absolute path, is true.
	Deliver(ctx context.Context, r delivery.Request, loaded func(file string) bool) (delivery.Result, error)
	Close() error
}

// Hook answers one client's events.
type Hook struct {
	Client Client
	// Find returns the project that a folder is in, or nil if no book is read there. It opens no store.
	Find func(dir string) (Project, error)
	// StateDir is the folder for what each conversation was given. It is made when first needed.
	StateDir string
}

// Run answers the event in input. It returns within three seconds, and writes nothing
// after that. An error is for the user's log: a hook that fails must not stop the client.
func (h Hook) Run(ctx context.Context, input io.Reader, output io.Writer) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("no answer within %v", timeLimit))
	defer cancel()
	r := &responder{output: output}
	done := make(chan error, 1)
	go func() {
		defer func() {
			// A panic would end the process with status 2, which tells a client to block the user's prompt.
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		done <- h.answer(ctx, input, r)
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	r.finish(err)
	return err
}

func (h Hook) answer(ctx context.Context, input io.Reader, r *responder) (err error) {
	e, err := readEvent(h.Client, input)
	if err != nil || e.kind == ignored || e.kind == toolUsed && len(e.files.All()) == 0 {
		return err
	}
	r.expect(e)
	project, err := h.Find(e.dir)
	if project == nil || err != nil {
		return err
	}
	defer func() { err = errors.Join(err, project.Close()) }()
	if e.kind == toolUsed && len(project.Files(e.files.All()...)) == 0 {
		return nil
	}
	moved, movedErr := h.hasMoved(ctx, e, project.Root())
	// Without its ledger a conversation gets a note twice, which is better than never.
	ledger, ledgerErr := openLedger(ctx, h.StateDir, e.conversation)
	defer ledger.close()
	t := turn{event: e, project: project, ledger: ledger, moved: moved}
	return errors.Join(t.run(ctx, r), cmp.Or(ledgerErr, movedErr))
}

// responder writes the one reply, for the work or for the clock, whichever is first.
type responder struct {
	mutex  sync.Mutex
	output io.Writer
	event  event
	done   bool
}

func (r *responder) expect(e event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.event = e
}

// send gives text to the model, and reports whether it was in time.
func (r *responder) send(text string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.sendLocked(text)
}

func (r *responder) sendLocked(text string) bool {
	if r.done {
		return false
	}
	r.done = true
	if text == "" {
		return true
	}
	_, err := r.output.Write(r.event.encode(text))
	return err == nil
}

// finish tells the model if a start has failed.
func (r *responder) finish(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	text := ""
	if err != nil && r.event.isStart() {
		const mostRunes = 400
		text = fmt.Sprintf("This project's rules are missing, because outline-mcp could not read them (%.*s). Tell the user to run `outline-mcp doctor`.",
			mostRunes, strings.TrimSuffix(book.OneLine(err.Error()), "."))
	}
	r.sendLocked(text)
}
