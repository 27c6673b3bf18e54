package product

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Git runs git in a folder without the user's settings, and returns its output.
func Git(ctx context.Context, dir string, arguments ...string) (string, error) {
	var stderr strings.Builder
	settings := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	git := exec.CommandContext(ctx, "git", append(settings, arguments...)...)
	git.Dir, git.Stderr = dir, &stderr
	git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := git.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(arguments, " "), err, &stderr)
	}
	return string(output), nil
}
