package command

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/clientsetup"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/transport/hook"
)

// printClients says which clients are set up, for the user and for this project.
func printClients(cmd *cli.Command) {
	var lines, others []string
	for _, client := range hook.Clients() {
		before := len(lines)
		lastDir := ""
		for _, scope := range []clientsetup.Scope{clientsetup.User, clientsetup.Project} {
			target, err := targetOf(cmd, client, scope)
			if err != nil || target.Dir == lastDir {
				continue
			}
			lastDir = target.Dir
			if state := describeClient(target); state != "" {
				lines = append(lines, fmt.Sprintf("Client %s (%s scope): %s", client.Name, scope, report.Visible(state)))
			}
		}
		if len(lines) == before {
			others = append(others, client.Name)
		}
	}
	if len(others) > 0 {
		lines = append(lines, fmt.Sprintf("Clients not set up: %s. `outline-mcp setup CLIENT --apply` does that.", strings.Join(others, ", ")))
	}
	fmt.Println(strings.Join(lines, "\n"))
}

// describeClient returns "" for settings that hold nothing of this program.
func describeClient(target clientsetup.Target) string {
	s, err := target.Status()
	mend := fmt.Sprintf("Run `outline-mcp setup %s --apply --scope %s`.", target.Client.Name, target.Scope)
	switch {
	case err != nil:
		return "its settings cannot be read: " + err.Error()
	case !s.Server && s.Hooks == 0:
		return ""
	case len(s.Gone) > 0 && s.Gone[0] == clientsetup.Program:
		return "BROKEN: its command " + clientsetup.Program + " does not exist on the PATH."
	case len(s.Gone) > 0:
		return fmt.Sprintf("BROKEN: its command %s no longer exists. %s", s.Gone[0], mend)
	case !s.Server:
		return "has hooks but no server. " + mend
	case s.Hooks < s.Events:
		return fmt.Sprintf("has the server, but %d of %d hooks. %s", s.Hooks, s.Events, mend)
	}
	state := fmt.Sprintf("set up, with the server and %s, and its command exists: %s", report.Count(s.Hooks, "hook"), strings.Join(s.Commands, ", "))
	if s.HooksOff != "" {
		state += ". " + s.HooksOff
	}
	return state
}
