package command

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/clientsetup"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/embeddings"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// launch is how a client starts this program, with what the user should know about that.
type launch struct {
	clientsetup.Launch
	notes  string
	cmd    *cli.Command
	target clientsetup.Target
}

func launchFor(cmd *cli.Command, target clientsetup.Target) (launch, error) {
	l := launch{cmd: cmd, target: target}
	l.Variables = serverVariables()
	for _, step := range []func() error{l.findCommand, l.addLayers, l.addStore, l.addLimits, l.addTools} {
		if err := step(); err != nil {
			return launch{}, err
		}
	}
	l.ServerArgs = append(l.ServerArgs, "--"+flagNoSelection)
	return l, nil
}

// shared reports whether the settings are a project's, which must work for everyone who has it.
func (l *launch) shared() bool { return l.target.Scope == clientsetup.Project }

func (l *launch) notef(format string, args ...any) {
	l.notes += "\n" + fmt.Sprintf(format, args...) + "\n"
}

// addForBoth gives arguments to the server and to the hook.
func (l *launch) addForBoth(args ...string) {
	l.ServerArgs = append(l.ServerArgs, args...)
	l.HookArgs = append(l.HookArgs, args...)
}

// findCommand gives a user's settings the full path, since desktop clients rarely have the shell's PATH.
func (l *launch) findCommand() (err error) {
	onPath, notOnPath := exec.LookPath(clientsetup.Program)
	if l.shared() {
		l.Command = clientsetup.Program
		if notOnPath != nil {
			l.notef("The project's settings start %s by that name, and it is not on your PATH yet.", l.Command)
		}
		return nil
	}
	if l.Command, err = os.Executable(); err != nil {
		return fmt.Errorf("find this program's path: %w", err)
	}
	// A package manager's link outlasts an upgrade, and the file behind it does not.
	if resolved, err := filepath.EvalSymlinks(onPath); notOnPath == nil && err == nil && resolved == l.Command {
		l.Command = onPath
	}
	return nil
}

func (l *launch) addLayers() error {
	settings := settingsOf(l.cmd)
	if settings.Book != "" {
		if err := l.addLayer(flagBook, settings.Book); err != nil {
			return err
		}
	} else if name, _ := settings.DefaultBook(); name == "" { // a bad file is for the hook to report
		l.notef("No notes arrive in a project until it has a .outline-book file. Run `outline-mcp adopt` in it, or put a book's slug in that file.")
	}
	for _, text := range settings.Also {
		if err := l.addLayer(flagAlso, text); err != nil {
			return err
		}
	}
	return nil
}

func (l *launch) addLayer(flag, text string) error {
	layer, err := bookfile.ParseLayer(text, settingsOf(l.cmd).ProjectDir())
	switch {
	case err != nil:
		return err
	case layer.Path == "":
	case l.shared():
		return fault.Invalid.Errorf("--%s names a path, which a project's settings must not hold: put it in the project's .outline-book", flag)
	case !filepath.IsAbs(layer.Path) && !strings.HasPrefix(layer.Path, "~"):
		layer.Path = filepath.Join(layer.Dir, layer.Path)
	}
	l.addForBoth("--"+flag, layer.String())
	return nil
}

// addStore makes the client open the store that the command line opens now, or fail aloud.
func (l *launch) addStore() error {
	if onServer, _ := usesServer(l.cmd); onServer { // storeLocation gives the same error
		return l.addServer()
	}
	location, err := storeLocation(l.cmd, false)
	if err != nil {
		return err
	}
	variable := envName(flagDatabaseURL)
	inVariable := l.cmd.String(flagDatabaseURL) == os.Getenv(variable)
	if location.Kind == stores.Postgres || l.shared() {
		l.Variables = append(l.Variables, postgresVariables...)
	}
	switch {
	case location.Kind == stores.Memory:
		l.addForBoth("--"+flagDatabaseURL, "memory:")
	case location == stores.Default() && (l.shared() || !dataFolderMoved(l.target.Dir)):
	case location.Kind == stores.Embedded && !l.shared():
		l.addForBoth("--"+flagDatabaseURL, "sqlite:"+location.Path)
	case !l.shared() && !inVariable && !mayHoldPassword(location.URL):
		l.addForBoth("--"+flagDatabaseURL, location.URL)
	default:
		l.addForBoth("--" + flagRequireDatabase)
		l.notef("Set %s in the client's environment. It is left out of the settings, as it may hold a password or a path of this machine.", variable)
	}
	return nil
}

// dataFolderMoved reports whether the default store's place depends on a variable, which a desktop client may lack.
func dataFolderMoved(home string) bool {
	folder := os.Getenv("XDG_DATA_HOME")
	return folder != "" && (runtime.GOOS != "linux" || filepath.Clean(folder) != filepath.Join(home, ".local", "share"))
}

func mayHoldPassword(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	_, hasPassword := parsed.User.Password()
	for key := range parsed.Query() {
		hasPassword = hasPassword || strings.Contains(strings.ToLower(key), "password")
	}
	return hasPassword || strings.Contains(address, "@") && parsed.User == nil
}

// addLimits repeats the flags that hold a server back.
func (l *launch) addLimits() error {
	if l.cmd.Bool(flagReadOnly) {
		l.addForBoth("--" + flagReadOnly)
	}
	if bound := l.cmd.Int(flagMaxReply); bound != mcp.DefaultMaxReply && bound != 0 {
		l.ServerArgs = append(l.ServerArgs, "--"+flagMaxReply, strconv.Itoa(bound))
	}
	for _, flag := range []string{flagFilesDir, flagCodeRoot} {
		folder, err := l.folderOf(flag)
		switch {
		case err != nil:
			return err
		case folder == "":
		case flag == flagCodeRoot:
			l.addForBoth("--"+flag, folder)
		default:
			l.ServerArgs = append(l.ServerArgs, "--"+flag, folder)
		}
	}
	return nil
}

// folderOf returns a flag's folder: absolute for a user, since a client starts the server elsewhere, and relative for a project.
func (l *launch) folderOf(flag string) (string, error) {
	if err := checkNotBlank(l.cmd, flag); err != nil || l.cmd.String(flag) == "" {
		return "", err
	}
	folder, err := stores.ExpandPath(l.cmd.String(flag))
	if err != nil || !l.shared() {
		return folder, err
	}
	relative, err := filepath.Rel(l.target.Dir, folder)
	if err != nil || !filepath.IsLocal(relative) {
		return "", fault.Invalid.Errorf("--%s is outside the project, and a project's settings must hold no path of this machine: use --%s user", flag, flagScope)
	}
	if l.target.Client.Name == "cursor" && flag == flagFilesDir {
		return "${workspaceFolder}/" + filepath.ToSlash(relative), nil
	}
	return filepath.ToSlash(relative), nil
}

// profile reads --tools, which may stand before the subcommand or after it.
func (l *launch) profile() (mcp.Profile, error) {
	cmd := l.cmd
	if !cmd.IsSet(flagTools) {
		cmd = cmd.Root()
	}
	profile, err := profileOf(cmd)
	return cmp.Or(profile, mcp.ProfileAll), err
}

func (l *launch) addTools() error {
	profile, err := l.profile()
	if profile != mcp.ProfileAll {
		l.ServerArgs = append(l.ServerArgs, "--"+flagTools, string(profile))
	}
	return err
}

// postgresVariables fill in what a database URL leaves out.
var postgresVariables = []string{
	"PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE", "PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY", "PGCHANNELBINDING", "PGOPTIONS",
}

// serverVariables returns the variables that tell a server on stdio where its books are and how to serve them.
func serverVariables() []string {
	names := append(embeddings.Variables(), "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
	for _, flag := range append(sharedFlags(), toolsFlag()) {
		if documented, ok := flag.(cli.DocGenerationFlag); ok {
			names = append(names, documented.GetEnvVars()...)
		}
	}
	slices.Sort(names)
	return names
}
