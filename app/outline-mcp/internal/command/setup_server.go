package command

import (
	"net/url"
	"os"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/remote"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// addServer makes the client call a shared server, and the hook read that server's books.
func (l *launch) addServer() error {
	server, err := remote.ParseServer(l.cmd.String(flagServer))
	if err != nil {
		return err
	}
	if err := l.checkNoServerLimits(); err != nil {
		return err
	}
	first, others, err := l.booksOnServer()
	if err != nil {
		return err
	}
	l.HookArgs = append(l.HookArgs, "--"+flagServer, server)
	l.URL, l.TokenVariable = server+"/mcp", remote.TokenVariable
	if first != "" {
		l.URL += "/" + url.PathEscape(first)
	} else {
		l.notef("The server's address names no book, so the model must name one in each call. --%s SLUG gives it a default.", flagBook)
	}
	if len(others) > 0 {
		l.URL += "?also=" + strings.Join(others, ",")
	}
	unset := ""
	if os.Getenv(remote.TokenVariable) == "" {
		unset = " It is not set here."
	}
	l.notef("The client and its hooks need your token in %s. The settings only name that variable.%s", remote.TokenVariable, unset)
	return nil
}

// checkNoServerLimits refuses what would hold a local server back, since a shared one would never hear of it.
func (l *launch) checkNoServerLimits() error {
	profile, err := l.profile()
	var flag string
	switch {
	case err != nil:
		return err
	case l.cmd.Bool(flagReadOnly):
		return fault.Invalid.Errorf("--%s has no hold on a shared server: use a token with the role read", flagReadOnly)
	case profile != mcp.ProfileAll:
		flag = flagTools
	case l.cmd.IsSet(flagMaxReply):
		flag = flagMaxReply
	case l.cmd.IsSet(flagFilesDir):
		flag = flagFilesDir
	default:
		return nil
	}
	return fault.Invalid.Errorf("--%s is the shared server's own setting: leave it out with --%s", flag, flagServer)
}

// booksOnServer returns the layers that go in the server's address. Personal books never do,
// and those of .outline-book only for a project's settings, as the user's serve all projects.
func (l *launch) booksOnServer() (first string, others []string, err error) {
	settings := settingsOf(l.cmd)
	settings.Remote = true // reads no list
	layers, err := settings.Layers()
	if err != nil {
		return "", nil, err
	}
	if l.shared() && settings.Book == "" {
		listed, err := bookfile.Nearest(l.target.Dir)
		if err != nil {
			return "", nil, err
		}
		layers.All, layers.HasDefault = append(listed, layers.All...), len(listed) > 0
	}
	hasFolder := false
	for i, layer := range layers.All {
		switch {
		case layer.Path != "":
			hasFolder = true
		case i == 0 && layers.HasDefault:
			first = layer.Slug
		default:
			others = append(others, layer.Slug)
		}
	}
	if hasFolder {
		l.notef("The hooks deliver the books that are folders too, but the shared server's tools cannot reach those.")
	}
	return first, others, nil
}
