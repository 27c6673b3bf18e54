package clientsetup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/settingsfile"
)

// serverNames are the names for the server's entry. The second is for when another product has the first.
var serverNames = []string{"outline", Program}

const (
	noSelection = "--no-selection"
	// cursorProject is what Cursor replaces with the project's folder.
	cursorProject = "${workspaceFolder}"
)

// serverEntry is what is read of a server's entry.
type serverEntry struct {
	Command       string
	Args          []string
	URL           string
	HTTPURL       string
	Headers       map[string]string
	TokenVariable string `json:"bearer_token_env_var"`
}

func (e serverEntry) isOurs() bool {
	const variablePrefix = "OUTLINE_MCP_"
	return e.Command != "" && isThisProgram(e.Command) ||
		slices.Contains(e.Args, noSelection) ||
		strings.Contains(e.Headers["Authorization"]+e.TokenVariable, variablePrefix) ||
		strings.Contains(e.URL+e.HTTPURL, "/mcp?book=")
}

// findServer returns this program's entry and its name, or no name.
func (l layout) findServer(d settingsfile.Document) (string, serverEntry) {
	for _, name := range serverNames {
		var entry serverEntry
		if d.Get(&entry, l.servers, name) && entry.isOurs() {
			return name, entry
		}
	}
	return "", serverEntry{}
}

// addServer writes the server's entry. Keys that the user added to it stay.
// It returns the arguments that the entry had and no longer has.
func (l layout) addServer(d settingsfile.Document, launch Launch) (dropped []string, err error) {
	name, earlier := l.findServer(d)
	for _, free := range serverNames {
		if name == "" && !d.Get(new(any), l.servers, free) {
			name = free
		}
	}
	if name == "" {
		return nil, fmt.Errorf("its servers named %s belong to other programs: rename one", strings.Join(serverNames, " and "))
	}
	fields, stale := l.stdio(launch), []string{"url", "httpUrl", "headers", "http_headers", "bearer_token_env_var"}
	if launch.URL != "" {
		fields, stale = l.http(launch), []string{"command", "args", "env", "env_vars", "cwd"}
	}
	for _, f := range fields {
		path := append([]string{l.servers, name}, strings.Split(f.key, ".")...)
		if err := d.Set(f.mergedWith(d, path), path...); err != nil {
			return nil, err
		}
	}
	for _, key := range stale {
		if err := d.Delete(l.servers, name, key); err != nil {
			return nil, err
		}
	}
	_, now := l.findServer(d)
	return earlier.lostIn(now), nil
}

// lostIn returns, as arguments of setup, what the entry has and a later one lacks.
func (e serverEntry) lostIn(later serverEntry) []string {
	address, laterAddress := e.URL+e.HTTPURL, later.URL+later.HTTPURL
	if address != "" && laterAddress == "" {
		return []string{"--server"}
	}
	return slices.DeleteFunc(e.Args, func(arg string) bool {
		isSetupsOwn := arg == noSelection || arg == "--project" || arg == cursorProject
		return isSetupsOwn || slices.Contains(later.Args, arg)
	})
}

// mergedWith returns the field's value, with what the user has chosen in the two lists that are theirs too.
func (f field) mergedWith(d settingsfile.Document, path []string) any {
	var present []any
	if !d.Get(&present, path...) {
		return f.value
	}
	switch f.key {
	case "tools":
		return present
	case "env_vars":
		names, _ := f.value.([]string)
		for _, name := range names {
			if !slices.ContainsFunc(present, func(other any) bool { return other == name }) {
				present = append(present, name)
			}
		}
		return present
	}
	return f.value
}

func (l layout) removeServer(d settingsfile.Document) error {
	if name, _ := l.findServer(d); name != "" {
		return d.Delete(l.servers, name)
	}
	return nil
}
