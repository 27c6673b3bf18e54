// Package adopt sets a repository up: it finds its rules and documents, and lists them in .outline-book.
package adopt

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// Kind says what a layer is for. Layers are listed in this order, except that packages' rules follow the instructions.
type Kind string

// The kinds.
const (
	Notes        Kind = "notes"
	Rules        Kind = "rules"
	Instructions Kind = "instructions"
	Documents    Kind = "documents"
)

// Found is a folder or file that may become a layer.
type Found struct {
	// Path is from the top of the project, with slashes.
	Path string
	Kind Kind
	// LeftOut, unless "", says why it does not become one.
	LeftOut string
}

var (
	rulePaths = []string{
		".cursor/rules", ".claude/rules", ".github/instructions", ".windsurf/rules", ".kiro/steering",
		".clinerules", ".cursorrules", ".windsurfrules",
	}
	instructionNames = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}
	instructionPaths = []string{".claude/CLAUDE.md", ".github/copilot-instructions.md"}
	documentNames    = []string{"docs", "doc", "documentation", "adr", "runbooks"}
	// othersFolders hold what is not the project's own word.
	othersFolders = []string{"node_modules", "vendor", "third_party", "testdata", "fixtures"}
)

// find lists what a project has, in the order of the kinds and then from the top down. Packages'
// rules follow the instructions, so that many of them leave room for the top AGENTS.md.
func find(ctx context.Context, top string) ([]Found, error) {
	files, err := markdownFiles(ctx, top)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var rules, instructions, packageRules, documents []Found
	for _, name := range rulePaths {
		if slices.ContainsFunc(files, func(file string) bool { return within(file, name) }) {
			rules = append(rules, Found{Path: name, Kind: Rules})
		}
	}
	for _, file := range files {
		folder, ofPackage := documentsFolder(file), packageRulesFolder(file)
		switch {
		case slices.Contains(instructionPaths, file):
			instructions = append(instructions, Found{Path: file, Kind: Instructions})
		case ofPackage != "":
			packageRules = appendNew(packageRules, Found{Path: ofPackage, Kind: Rules})
		case !isOwn(file):
		case folder != "":
			documents = appendNew(documents, Found{Path: folder, Kind: Documents})
		case slices.Contains(instructionNames, path.Base(file)):
			instructions = append(instructions, Found{Path: file, Kind: Instructions})
		}
	}
	leaveOutTwins(top, instructions)
	return slices.Concat(rules, instructions, packageRules, documents), nil
}

func appendNew(list []Found, found Found) []Found {
	if slices.Contains(list, found) {
		return list
	}
	return append(list, found)
}

// packageRulesFolder returns the folder of a package's own rules that a path is or is in, or "".
func packageRulesFolder(name string) string {
	folder, rules, found := mdimport.PackageRules(name)
	if !found || !isOwn(folder) {
		return ""
	}
	return path.Join(folder, rules)
}

// mayHoldRules reports whether a folder is one of rules, or leads to one.
func mayHoldRules(folder string) bool {
	atTop := slices.ContainsFunc(rulePaths, func(rules string) bool { return within(rules, folder) || within(folder, rules) })
	return atTop || packageRulesFolder(path.Join(folder, "rules")) != ""
}

func within(file, folder string) bool { return file == folder || strings.HasPrefix(file, folder+"/") }

func isOwn(file string) bool {
	return !slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") || slices.Contains(othersFolders, name)
	})
}

// documentsFolder returns the outermost folder of documents that a file is in, or "".
func documentsFolder(file string) string {
	const deepest = 3 // as in packages/api/docs
	folders := strings.Split(path.Dir(file), "/")
	for i, name := range folders[:min(len(folders), deepest)] {
		if slices.Contains(documentNames, strings.ToLower(name)) {
			return path.Join(folders[:i+1]...)
		}
	}
	return ""
}

// leaveOutTwins keeps a text from being delivered twice, as where CLAUDE.md is a
// link to AGENTS.md, a copy of it, or only imports it.
func leaveOutTwins(top string, files []Found) {
	first := map[[2]string]string{}
	for i, file := range files {
		data, _ := os.ReadFile(filepath.Join(top, file.Path)) // opening the layer reports what is wrong with it
		text, _ := textfile.Decode(data)
		text = strings.Join(strings.Fields(text), " ")
		folder := path.Dir(file.Path)
		if slices.Contains(instructionPaths, file.Path) {
			folder = "."
		}
		named := path.Join(path.Dir(file.Path), strings.TrimPrefix(text, "@"))
		twin := first[[2]string{folder, text}]
		if named != file.Path && slices.ContainsFunc(files, func(other Found) bool { return other.Path == named }) {
			twin = named
		}
		if twin != "" && text != "" {
			files[i].LeftOut = "it only repeats " + twin
			continue
		}
		first[[2]string{folder, text}] = file.Path
	}
}

// markdownFiles asks git, which knows what is ignored, and else walks the project.
func markdownFiles(ctx context.Context, top string) (files []string, err error) {
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	git.Dir = top
	listed, err := git.Output()
	if err != nil {
		return walk(ctx, top)
	}
	for name := range strings.SplitSeq(string(listed), "\x00") {
		if !mdimport.IsMarkdown(name) {
			continue
		}
		if info, err := os.Stat(filepath.Join(top, name)); err == nil && info.Mode().IsRegular() {
			files = append(files, name)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func walk(ctx context.Context, top string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return err
		case err != nil || entry.IsDir() && name != "." && !isOwn(name) && !mayHoldRules(name):
			return fs.SkipDir
		case !entry.IsDir() && mdimport.IsMarkdown(name):
			if info, err := os.Stat(filepath.Join(top, name)); err == nil && info.Mode().IsRegular() {
				files = append(files, name)
			}
		}
		return ctx.Err()
	})
	return files, err
}
