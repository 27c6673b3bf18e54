package clientsetup

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/outlinemcp/outline-mcp/core/report"
)

// Program is this program's name, by which a project's settings find it on the PATH.
const Program = "outline-mcp"

// Launch is how a client starts this program.
type Launch struct {
	Command    string
	ServerArgs []string
	// HookArgs follow "hook CLIENT".
	HookArgs []string
	// Variables are the names of those that the server reads.
	Variables []string
	// URL, if set, is a shared server that the client calls instead of starting one.
	URL string
	// TokenVariable names the variable with that server's token.
	TokenVariable string
}

func (l Launch) fields() []field {
	return []field{{"command", l.Command}, {"args", l.ServerArgs}}
}

// secrets names, without their values, the variables in use that Gemini would keep from a server as secret.
func (l Launch) secrets() (fields []field) {
	secret := regexp.MustCompile(`PASSWORD|KEY|TOKEN`)
	for _, name := range l.Variables {
		if secret.MatchString(name) && os.Getenv(name) != "" {
			fields = append(fields, field{"env." + name, "$" + name})
		}
	}
	return fields
}

// bearer returns the header with the token, whose variable the client expands from this opening to a closing brace.
func (l Launch) bearer(opening string) field {
	return field{"headers.Authorization", "Bearer " + opening + l.TokenVariable + "}"}
}

// Shell returns the program with these arguments, as a POSIX shell reads it.
func (l Launch) Shell(args ...string) string {
	words := slices.Concat([]string{filepath.ToSlash(l.Command)}, args)
	for i, word := range words {
		words[i] = report.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// isThisProgram reports whether a command in a client's settings is some copy of this program.
func isThisProgram(command string) bool {
	if strings.HasPrefix(path.Base(strings.ReplaceAll(command, `\`, "/")), Program) {
		return true
	}
	self, err := os.Executable()
	return err == nil && filepath.Base(command) == filepath.Base(self)
}

// hookProgram returns the program and the options of a hook that setup wrote, or that an earlier release told the user to write.
// For any other hook, a longer script that calls this program included, it returns "".
func hookProgram(command string) (program string, options []string) {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			return "", nil
		}
		// A configuration with no ReadDir2 expands no glob, and one with no CmdSubst runs nothing.
		fields, err := expand.Fields(&expand.Config{Env: expand.FuncEnviron(os.Getenv)}, word)
		if err != nil {
			return "", nil
		}
		words = append(words, fields...)
	}
	if len(words) < 2 || !isThisProgram(words[0]) || words[1] != "hook" && words[1] != "context" {
		return "", nil
	}
	if first := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }); first > 0 {
		options = words[first:]
	}
	return words[0], options
}
