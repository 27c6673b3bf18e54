package hook

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/delivery"
)

// leastBudget is the room below which nothing useful can be said.
const leastBudget = 500

// turn is the answer to one event, as it grows.
type turn struct {
	event   event
	project Project
	ledger  *ledger
	// moved says that the client's server works on another project.
	moved bool

	text string
	// keys stand for what text gives.
	keys []string
}

func (t *turn) run(ctx context.Context, r *responder) error {
	ledgerErr := t.noteEvent()
	if t.event.reply == nil || t.event.kind == delegated {
		return ledgerErr
	}
	// What belongs to a file is due now or never. A prompt's notes give way to the rules.
	steps := []func(context.Context) error{t.addRules, t.addNotes}
	if t.event.kind == toolUsed {
		slices.Reverse(steps)
	}
	warning := t.warnOfMove()
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if warning != "" && t.text == warning {
		t.text, t.keys = "", t.keys[1:] // it can wait for the first note
	}
	if !r.send(t.text) {
		return ledgerErr
	}
	return errors.Join(ledgerErr, t.ledger.record(t.keys...))
}

// warnOfMove begins the text with a warning, if one is due, and returns it.
func (t *turn) warnOfMove() string {
	key := rootKey("warned in", t.project.Root())
	if t.moved && !t.seen(key) {
		t.text, t.keys = movedWarning(t.project.Root()), []string{key}
	}
	return t.text
}

// noteEvent comes first, so that the rules come with a later event if this one cannot give them.
func (t *turn) noteEvent() error {
	if t.event.forgotten {
		return errors.Join(t.ledger.clear(), t.ledger.record(wantsRules))
	}
	switch t.event.kind {
	case sessionStart, subagentStart:
		return t.ledger.record(wantsRules)
	case delegating:
		return t.ledger.record(subagentBegan)
	case delegated:
		return t.ledger.record(subagentEnded)
	case promptSent: // a subagent that was cancelled reports no end
		return t.ledger.record(slices.Repeat([]string{subagentEnded}, len(t.ledger.parents))...)
	}
	return nil
}

// addNotes adds what bears on the prompt or on the files.
func (t *turn) addNotes(ctx context.Context) error {
	var requests []delivery.Request
	if t.event.kind == promptSent && strings.TrimSpace(t.event.prompt) != "" {
		requests = append(requests, delivery.Request{Moment: delivery.Prompt, Prompt: t.event.prompt})
	}
	if edited := t.project.Files(t.event.files.Edited...); len(edited) > 0 {
		requests = append(requests, delivery.Request{Moment: delivery.Edited, Files: edited})
	}
	if read := t.project.Files(t.event.files.Read...); len(read) > 0 {
		requests = append(requests, delivery.Request{Moment: delivery.Read, Files: read})
	}
	for _, request := range requests {
		result, err := t.deliver(ctx, request)
		if err != nil {
			return err
		}
		t.add(result)
	}
	return nil
}

// addRules adds the always-on rules that the conversation lacks: those that
// did not fit an earlier reply, and those that are new or have changed.
func (t *turn) addRules(ctx context.Context) error {
	if !t.seen(wantsRules) {
		return nil
	}
	request := delivery.Request{Moment: delivery.Start}
	if t.seen(started) {
		request.Layout = delivery.Continued
	}
	result, err := t.deliver(ctx, request)
	if err != nil || result.Text == "" {
		return err
	}
	t.add(result)
	t.keys = append(t.keys, started)
	return nil
}

// deliver answers a request in the room that is left, once the client's format has taken its share.
func (t *turn) deliver(ctx context.Context, r delivery.Request) (delivery.Result, error) {
	r.Seen = t.seen
	r.Budget = min(delivery.DefaultBudget, maxOutputBytes-len(t.event.encode(t.with("")))-len(`\n`))
	loaded := t.event.loadedFiles(t.project.Root())
	for r.Budget >= leastBudget {
		result, err := t.project.Deliver(ctx, r, loaded)
		if err != nil {
			return delivery.Result{}, err
		}
		size := len(t.event.encode(t.with(result.Text)))
		if size <= maxOutputBytes {
			return result, nil
		}
		r.Budget = min(r.Budget, len(result.Text))*maxOutputBytes/size - 1
	}
	return delivery.Result{}, nil
}

func (t *turn) seen(key string) bool { return t.ledger.keys.has(key) || slices.Contains(t.keys, key) }

func (t *turn) with(more string) string {
	if t.text == "" || more == "" {
		return t.text + more
	}
	return t.text + "\n" + more
}

func (t *turn) add(result delivery.Result) {
	t.text = t.with(result.Text)
	t.keys = append(t.keys, result.Keys...)
}
