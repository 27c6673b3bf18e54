package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// user has a new home, and none of the variables, settings or credentials of whoever runs the check.
type user struct {
	ctx           context.Context
	home, project string
	// programs is the folder of the clients, which are never looked for on the PATH.
	programs string
	env      []string
}

func newUser(ctx context.Context, home, programs string) *user {
	return &user{ctx: ctx, home: home, project: filepath.Join(home, "project"), programs: programs, env: []string{
		"HOME=" + home, "USER=kim", "PATH=" + programs + string(filepath.ListSeparator) + os.Getenv("PATH"), "TMPDIR=" + filepath.Join(home, "tmp"),
		// A client that kept this from the server would leave it with another, empty store.
		"XDG_DATA_HOME=" + filepath.Join(home, "data"),
	}}
}

func (u *user) binary() string { return filepath.Join(u.home, "bin", "outline-mcp") }

func (u *user) client(program string) string { return filepath.Join(u.programs, program) }

// prepare installs the program, makes the project and points the client at the model.
func (u *user) prepare(o options, c client, modelURL string) error {
	err := errors.Join(os.MkdirAll(filepath.Join(u.home, "tmp"), 0o700), os.MkdirAll(filepath.Dir(u.binary()), 0o700), os.Link(o.binary, u.binary()))
	if err != nil {
		return err
	}
	return errors.Join(u.makeProject(), c.configure(u, modelURL))
}

// setUp connects the client to the program.
func (u *user) setUp(c client, options []string) error {
	_, err := u.run(u.binary(), append([]string{"setup", c.name, "--apply"}, options...)...)
	if err != nil || c.afterSetup == nil {
		return err
	}
	return c.afterSetup(u)
}

// write saves a file under the home.
func (u *user) write(name, content string) error {
	path := filepath.Join(u.home, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

func (u *user) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = u.project, u.env, 5*time.Second
	return command
}

const commandTimeLimit = 5 * time.Minute

// run returns the stdout of a command that must succeed.
func (u *user) run(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(u.ctx, commandTimeLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	command := u.command(ctx, program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s%s", program, args, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}
