package e2e

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// openTerminal returns a new pseudo-terminal: what it shows, and a program's end of it.
func openTerminal(t *testing.T) (screen, device *os.File) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { screen.Close() })
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	if err := errors.Join(err, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)); err != nil {
		t.Fatal(err)
	}
	if device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0); err != nil {
		t.Fatal(err)
	}
	return screen, device
}

func TestImportShelfShowsItsStepWhileItWaits(t *testing.T) {
	u := newUser(t)
	u.addOldShelf()
	u.ok("migrate")
	rival, err := sql.Open("sqlite", u.embeddedStore())
	if err == nil {
		_, err = rival.Exec("BEGIN IMMEDIATE")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, func() { rival.Close() }).Stop() // so that a silent program fails rather than hangs

	screen, device := openTerminal(t)
	var stdout strings.Builder
	cmd := u.command("import-shelf", "--shelf", "shelf")
	cmd.Stdout, cmd.Stderr = &stdout, device
	if err := errors.Join(cmd.Start(), device.Close()); err != nil {
		t.Fatal(err)
	}
	const step = "go (1 of 1): writing 4 nodes"
	shown := ""
	for lines := bufio.NewReader(screen); err == nil; {
		var line string
		line, err = lines.ReadString('\r')
		if shown += line; strings.Contains(line, step) {
			rival.Close()
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	contains(t, shown, step)
	contains(t, stdout.String(), "1 matched")
	lacks(t, stdout.String(), "writing", "\r")
}
