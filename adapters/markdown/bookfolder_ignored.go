package markdown

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	gitTimeout = 5 * time.Second
	// anyName stands for a name that no pattern singles out.
	anyName = "any-name-at-all"
)

// ignoreRule is the line of a .gitignore or the like that ignores a path.
type ignoreRule struct{ file, line, pattern string }

// ignoredNotes asks git which of the wanted notes it would leave out of a commit. It passes
// over what the user means to keep private: the whole book, or what a .gitignore inside it lists.
func (f *BookFolder) ignoredNotes(ctx context.Context, entries []entry, wanted func(book.ID) bool) (found []service.IgnoredPath) {
	if f.only != "" {
		return nil
	}
	var names []string
	for _, e := range entries {
		if e.Note && wanted(e.ID) {
			names = append(names, e.Path)
		}
	}
	ignored := f.askGit(ctx, names)
	if len(ignored) == 0 {
		return nil
	}
	asked := []string{anyName, anyName + extension}
	for name := range ignored {
		asked = append(asked, pathsDownTo(name)...)
	}
	slices.Sort(asked)
	rules := f.askGit(ctx, slices.Compact(asked), "--no-index") // or a folder with a tracked file is passed over
	isIgnored := func(name string) bool { return rules[name] != ignoreRule{} }
	if isIgnored(anyName) && isIgnored(anyName+extension) {
		return nil
	}
	inBook, reported := f.inRepository()+"/", map[string]bool{}
	for _, name := range names {
		rule, isLeftOut := ignored[name]
		if !isLeftOut || strings.HasPrefix(rule.file, inBook) {
			continue
		}
		// Nothing can be taken back in below a folder that is ignored.
		paths := pathsDownTo(name)
		outermost := paths[max(0, slices.IndexFunc(paths, isIgnored))]
		if !reported[outermost] {
			reported[outermost] = true
			found = append(found, f.ignoredPath(outermost, rule))
		}
	}
	return found
}

var ignoreEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

func (f *BookFolder) ignoredPath(name string, rule ignoreRule) service.IgnoredPath {
	return service.IgnoredPath{
		Path: f.shown(name), Rule: rule.file + ":" + rule.line + ": " + rule.pattern,
		Exception: "!/" + ignoreEscaper.Replace(name), ExceptionFile: f.shown(".gitignore"),
	}
}

// pathsDownTo returns the folders that hold a file, from the top, and then the file.
func pathsDownTo(name string) (paths []string) {
	for ; name != "."; name = path.Dir(name) {
		paths = append(paths, name)
	}
	slices.Reverse(paths)
	return paths
}

// askGit returns the rule that ignores each of the names that one does.
func (f *BookFolder) askGit(ctx context.Context, names []string, options ...string) map[string]ignoreRule {
	if len(names) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	args := append([]string{"-c", "core.fsmonitor=false", "check-ignore", "--verbose", "-z", "--stdin"}, options...)
	git := exec.CommandContext(ctx, "git", args...)
	git.Dir = f.folder
	git.Stdin = strings.NewReader("./" + strings.Join(names, "\x00./") + "\x00") // a leading colon would mean more
	output, _ := git.Output()                                                    // it fails if nothing is ignored, and without git or a repository

	const fieldCount = 4
	rules := map[string]ignoreRule{}
	for fields := range slices.Chunk(strings.Split(string(output), "\x00"), fieldCount) {
		if len(fields) == fieldCount && !strings.HasPrefix(fields[2], "!") {
			rules[strings.TrimPrefix(fields[3], "./")] = ignoreRule{file: fields[0], line: fields[1], pattern: fields[2]}
		}
	}
	return rules
}
