package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

// recordEvents puts a script in the program's place, so that the client's settings stay as setup wrote them.
func (u *user) recordEvents(binary string) error {
	const script = `#!/bin/sh
[ "$1" = hook ] || exec "$0.real" "$@"
event=$(cat)
printf '%s\n' "$event" >>"$0.events"
printf '%s\n' "$event" | "$0.real" "$@"
`
	if err := errors.Join(os.Link(binary, u.binary()+".real"), os.Remove(u.binary())); err != nil {
		return err
	}
	return os.WriteFile(u.binary(), []byte(script), 0o700)
}

// saveEvents writes the recorded events with /home/kim for the home, which a replay replaces with its own.
func (u *user) saveEvents(path string) error {
	events, err := os.ReadFile(u.binary() + ".events")
	if err != nil {
		return err
	}
	const anyHome = "/home/kim"
	events = bytes.ReplaceAll(events, []byte(u.home), []byte(anyHome))
	// Claude Code names the folder of its transcripts after the project's path.
	events = bytes.ReplaceAll(events, []byte(dashed(u.home)), []byte(dashed(anyHome)))
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, events, 0o644))
}

func dashed(path string) string {
	return regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(path, "-")
}
