package hook

import "path/filepath"

// within returns the path of file relative to root, with slashes, if it lies there.
func within(root, file string) (string, bool) {
	relative, err := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return filepath.ToSlash(relative), true
}

// inProject is within for a project that a client may know by another path, through a symbolic link.
func inProject(root, file string) (string, bool) {
	if relative, inside := within(root, file); inside {
		return relative, true
	}
	return within(realPath(root), realPath(file))
}

// realPath resolves the symbolic links in the part of a path that exists.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	parent := filepath.Dir(name)
	if parent == name {
		return name
	}
	return filepath.Join(realPath(parent), filepath.Base(name))
}
