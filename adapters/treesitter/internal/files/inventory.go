package files

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// GitFolders returns the git folder of the working tree at top, and the one that
// it shares with the other worktrees of its repository.
func (d Disk) GitFolders(top string) (own, common string) {
	own = filepath.Join(top, ".git")
	// In a worktree or a submodule .git is a file that points to the folder.
	if text, err := d.ReadSmall(own); err == nil {
		own = Absolute(top, strings.TrimSpace(strings.TrimPrefix(text, "gitdir:")))
	}
	if text, err := d.ReadSmall(filepath.Join(own, "commondir")); err == nil {
		return own, Absolute(own, strings.TrimSpace(text))
	}
	return own, own
}

// inventory lists the files of a project.
type inventory struct {
	ctx  context.Context
	disk Disk
	// tracked says that there is a repository, whose ignore rules cover what is generated.
	tracked bool
	// budget is how many more files and folders may be taken.
	budget int
	paths  []string
}

// Inventory lists the files below root that are not ignored, relative to it and
// from the folder near outwards. It leaves out symlinks, which would show a file
// twice, and other repositories. It reports whether most files and folders were enough.
func (d Disk) Inventory(ctx context.Context, root, near string, most int) (paths []string, complete bool) {
	v := &inventory{ctx: ctx, disk: d, budget: most}
	_, v.tracked = d.RepositoryTop(root)
	v.folder(root, "", strings.Split(near, "/"), rulesAbove(d, root, root))
	return v.paths, v.budget >= 0 && ctx.Err() == nil
}

// folder lists dir, whose path has a prefix. The names of way lead to the near folder.
func (v *inventory) folder(dir, prefix string, way []string, rules ignoreRules) {
	entries, _ := v.disk.list(dir) // what cannot be listed holds no code that can be followed
	if prefix != "" && way == nil && hasEntry(entries, ".git") {
		return
	}
	if hasEntry(entries, ".gitignore") {
		rules = rules.withFileIn(v.disk, dir)
	}
	rank := func(e fs.DirEntry) int {
		switch {
		case !e.IsDir():
			return 1
		case len(way) > 0 && e.Name() == way[0]:
			return 0
		}
		return 2
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int {
		if rank(a) != rank(b) {
			return rank(a) - rank(b)
		}
		return strings.Compare(a.Name(), b.Name())
	})
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		switch {
		case v.budget < 0 || v.ctx.Err() != nil:
			return
		case rank(e) == 0:
			v.folder(path, prefix+e.Name()+"/", way[1:], rules)
		case v.passesOver(e) || rules.ignore(path, e.IsDir()):
		case e.IsDir():
			v.budget--
			v.folder(path, prefix+e.Name()+"/", nil, rules)
		default:
			v.budget--
			v.paths = append(v.paths, prefix+e.Name())
		}
	}
}

func (v *inventory) passesOver(e fs.DirEntry) bool {
	name := e.Name()
	switch {
	case name == ".git" || name == "node_modules":
		return true
	case e.IsDir():
		return !v.tracked && (name[0] == '.' || name == "dist" || name == "build")
	}
	return !e.Type().IsRegular()
}
