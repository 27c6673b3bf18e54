package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnIdleServerBuildsTheMirrorsThatHooksNeed(t *testing.T) {
	u := newAdoptingUser(t, map[string]string{"docs/deploy.md": "From main.\n"})
	u.dropMirrors()
	c := u.connect()
	soonSays(t, "docs-", func() string {
		// This file is written once the mirror is whole.
		seen, err := filepath.Glob(filepath.Join(u.home, "data", "outline-mcp", "folders", "*", "*.seen"))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(seen, "\n")
	})
	if err := c.close(); err != nil {
		t.Error(err)
	}
}
