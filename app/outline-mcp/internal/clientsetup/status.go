package clientsetup

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/settingsfile"
)

// Status is what a client's settings hold of this program.
type Status struct {
	Server bool
	// Hooks is the number of the client's events that have a hook, out of Events.
	Hooks, Events int
	// Commands are the programs that the settings start, and Gone those that no longer exist.
	Commands, Gone []string
	// HooksOff says why the client would not run the hooks, or is "".
	HooksOff string
}

// Status reads the client's settings.
func (t Target) Status() (Status, error) {
	l := t.layout()
	servers, serverErr := t.open(l.serverFile)
	hooks, hookErr := t.open(l.hookFile)
	if err := cmp.Or(serverErr, hookErr); err != nil {
		return Status{}, err
	}
	name, entry := l.findServer(servers)
	s := Status{Server: name != "", Events: len(t.Client.Subscriptions())}
	if entry.Command != "" {
		s.Commands = append(s.Commands, entry.Command)
	}
	for _, subscription := range t.Client.Subscriptions() {
		if found := l.findHooks(hooks, subscription.Event); len(found) > 0 {
			s.Hooks++
			s.Commands = append(s.Commands, found[0].program)
		}
	}
	if l.hooksOff != nil {
		s.HooksOff = l.hooksOff(hooks)
	}
	if err := l.checkPlain(hooks.Bytes()); err != nil {
		s.HooksOff = fmt.Sprintf("No hook in %s runs, as %v.", l.hookFile, err)
	}
	slices.Sort(s.Commands)
	s.Commands = slices.Compact(s.Commands)
	for _, command := range s.Commands {
		if _, err := exec.LookPath(command); err != nil {
			s.Gone = append(s.Gone, command)
		}
	}
	return s, nil
}

func (t Target) open(path string) (d settingsfile.Document, err error) {
	content, err := t.read(path)
	if err == nil {
		d, err = settingsfile.Parse(path, content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}
