// Command clientcheck runs real coding clients against a scripted model, and shows
// from the model's requests what reached it. Run it through scripts/clients.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/scripts/clientcheck/internal/model"
)

// options are the paths that scripts/clients provides. All are absolute.
type options struct {
	binary, programs, scratch string
	// record, if set, is the folder for the events that each client sends to the hook.
	record string
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "", "the built outline-mcp")
	flag.StringVar(&o.programs, "programs", "", "the folder with the clients' programs")
	flag.StringVar(&o.scratch, "scratch", "", "an empty folder for the homes")
	flag.StringVar(&o.record, "record", "", "save each client's events in this folder")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := checkAll(ctx, o, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// checkAll checks the named clients, or all.
func checkAll(ctx context.Context, o options, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(clients, func(c client) bool { return c.name == name }) {
			return fmt.Errorf("unknown client %q: use claude-code, codex or gemini", name)
		}
	}
	var failures []error
	for _, c := range clients {
		if len(names) > 0 && !slices.Contains(names, c.name) {
			continue
		}
		for _, shared := range []bool{false, true} {
			if err := check(ctx, o, c, shared); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
			}
		}
	}
	return errors.Join(failures...)
}

// check runs a client in a new home: with a store of its own, or else once with a shared server.
func check(ctx context.Context, o options, c client, shared bool) error {
	home, books := filepath.Join(o.scratch, c.name), "the embedded store"
	if shared {
		home, books = home+"-shared", "a shared server"
	}
	u := newUser(ctx, home, o.programs)
	scripted := model.Start()
	defer scripted.Close()
	if err := u.prepare(o, c, scripted.URL); err != nil {
		return err
	}
	runs := c.runs(filepath.Join(u.project, sourceFile))
	var setupOptions []string
	if shared {
		url, stop, err := u.shareBooks()
		if err != nil {
			return err
		}
		defer stop()
		runs, setupOptions = runs[:1], []string{"--server", url}
	}
	if err := u.setUp(c, setupOptions); err != nil {
		return err
	}
	version, err := u.run(u.client(c.program), "--version")
	if err != nil {
		return err
	}
	fmt.Printf("%s (%s), with %s\n", c.name, strings.TrimSpace(version), books)
	if o.record == "" || shared {
		return u.play(c, scripted, runs)
	}
	if err := u.recordEvents(o.binary); err != nil {
		return err
	}
	return errors.Join(u.play(c, scripted, runs), u.saveEvents(filepath.Join(o.record, c.name+".jsonl")))
}

// play starts the client for each run, keeps the model's requests in the home, and judges them.
func (u *user) play(c client, scripted *model.Server, runs []run) (err error) {
	for i, r := range runs {
		scripted.Play(r.steps)
		_, runErr := u.run(u.client(c.program), slices.Concat(c.arguments, r.arguments)...)
		requests := scripted.Requests()
		for j, request := range requests {
			err = errors.Join(err, u.write(fmt.Sprintf("requests/%d-%d.json", i+1, j+1), request))
		}
		err = errors.Join(err, runErr, judge(os.Stdout, r.arrivals, requests))
	}
	return err
}
