package files

import (
	"path/filepath"
	"slices"
	"strings"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	// dir holds the .gitignore. An anchored glob matches the path from there, and
	// any other the last name.
	dir, glob                     string
	anchored, foldersOnly, negate bool
}

// ignoreRules are in the order of rising priority.
type ignoreRules []ignoreRule

// withFileIn adds the rules of a folder's .gitignore, if it has one.
func (rules ignoreRules) withFileIn(d Disk, dir string) ignoreRules {
	return rules.with(d, filepath.Join(dir, ".gitignore"), dir)
}

// excludedIn returns the rules of a repository's .git/info/exclude.
func excludedIn(d Disk, top string) ignoreRules {
	_, common := d.GitFolders(top)
	return ignoreRules{}.with(d, filepath.Join(common, "info", "exclude"), top)
}

// with adds the rules of a file, which are relative to dir.
func (rules ignoreRules) with(d Disk, file, dir string) ignoreRules {
	text, err := d.ReadSmall(file)
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		glob := strings.TrimRight(line, "\r\n ")
		if strings.HasSuffix(glob, `\`) {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: dir}
		glob, rule.negate = strings.CutPrefix(glob, "!")
		glob, rule.foldersOnly = strings.CutSuffix(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // what is in the folder, but not the folder
		}
		rule.glob, rule.anchored = expandClasses(strings.TrimPrefix(glob, "/")), strings.Contains(glob, "/")
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) ignore(path string, folder bool) bool {
	name := filepath.Base(path)
	for _, rule := range slices.Backward(rules) {
		subject := name
		if rule.anchored {
			subject, _ = Within(rule.dir, path)
		}
		if (folder || !rule.foldersOnly) && matchGlob(rule.glob, subject) {
			return !rule.negate
		}
	}
	return false
}

// rulesAbove gathers the rules that bind base from its repository and the folders
// above it: up to the top of that, or outside one up to dir. Rules that ignore base itself
// are dropped, since the caller asked for it by name.
func rulesAbove(d Disk, dir, base string) ignoreRules {
	top, found := d.RepositoryTop(base)
	if !found {
		top = dir
	}
	path, inside := Within(top, base)
	if !inside {
		return nil
	}
	rules := excludedIn(d, top)
	if path == "." {
		return rules
	}
	for name := range strings.SplitSeq(path, "/") {
		rules = rules.withFileIn(d, top)
		if top = filepath.Join(top, name); rules.ignore(top, true) {
			rules = nil
		}
	}
	return rules
}
