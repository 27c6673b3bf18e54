package clientsetup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/settingsfile"
)

var byteOrderMark = []byte("\uFEFF")

// checkPlain refuses a hook file that we can read and the client cannot.
func (l layout) checkPlain(content []byte) error {
	text := bytes.TrimSpace(bytes.TrimPrefix(content, byteOrderMark))
	if !l.plainHooks || len(text) == 0 || json.Valid(text) {
		return nil
	}
	return errors.New("it has a comment or a trailing comma, for which the client skips the whole file: remove that")
}

// offIf returns the test for a setting that turns all hooks off.
func offIf(value bool, path ...string) func(settingsfile.Document) string {
	return func(hooks settingsfile.Document) string {
		var set *bool
		if !hooks.Get(&set, path...) || set == nil || *set != value {
			return ""
		}
		return fmt.Sprintf("No hook runs while %s is %v in its settings.", strings.Join(path, "."), value)
	}
}

// codexDistrust looks for the user's approval of any hook in a file. Whether it still holds, only Codex knows.
func codexDistrust(hookFile string) string {
	home, _ := os.UserHomeDir() // without one there is no approval
	user := Target{Scope: User, Dir: home}
	var approved map[string]json.RawMessage
	if config, err := user.open(filepath.Join(user.folder("CODEX_HOME", ".codex"), "config.toml")); err == nil {
		config.Get(&approved, hooksKey, "state")
	}
	realFile, _ := filepath.EvalSymlinks(hookFile)
	for key := range approved {
		if strings.HasPrefix(key, hookFile+":") || strings.HasPrefix(key, realFile+":") {
			return ""
		}
	}
	return "Codex skips the hooks until you trust them: start it, and answer its question or open /hooks."
}
