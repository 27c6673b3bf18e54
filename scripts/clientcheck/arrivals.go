package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// arrival is a text that must reach the model, and only once.
type arrival struct {
	what, text string
	// request is the first that must have it. They count from 1: the prompt, then
	// the result of each step. Zero is any.
	request int
	// among, unless nil, chooses the requests that count.
	among func(request string) bool
}

// judge prints a line for each arrival.
func judge(out io.Writer, arrivals []arrival, requests []string) error {
	failures := 0
	for _, a := range arrivals {
		verdict := "ok"
		finding, ok := a.find(requests)
		if !ok {
			verdict = "FAIL"
			failures++
		}
		fmt.Fprintf(out, "  %-4s %-44s %s\n", verdict, a.what, finding)
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d checks failed", failures, len(arrivals))
	}
	return nil
}

// find relies on each request holding the whole conversation so far.
func (a arrival) find(requests []string) (finding string, ok bool) {
	if a.among != nil {
		requests = slices.DeleteFunc(slices.Clone(requests), func(request string) bool { return !a.among(request) })
	}
	first := 1 + slices.IndexFunc(requests, func(request string) bool { return strings.Contains(request, a.text) })
	if first == 0 {
		return fmt.Sprintf("in none of %d requests", len(requests)), false
	}
	if a.request != 0 && first != a.request {
		return fmt.Sprintf("first in request %d, not in %d", first, a.request), false
	}
	if times := strings.Count(requests[len(requests)-1], a.text); times != 1 {
		return fmt.Sprintf("%d times in the last request", times), false
	}
	return fmt.Sprintf("request %d: %q", first, a.text), true
}
