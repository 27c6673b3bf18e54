package code

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// place is a declaration in a file, or with no name the whole file.
type place struct{ file, name string }

func (p place) target() string {
	if p.name == "" {
		return p.file
	}
	return p.file + "#" + p.name
}

func targetsOf(places []place) []string {
	var targets []string
	for _, p := range places {
		targets = append(targets, p.target())
	}
	return targets
}

// lastName gives "Method" for "Type.Method".
func lastName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// ownerName gives "Type" for "Type.Method", and "" for "Function".
func ownerName(name string) string { return name[:max(0, strings.LastIndex(name, "."))] }

// byNearness sorts files by how likely it is that the code of origin went there:
// origin itself, its namesakes, and then outwards from its folder.
func byNearness(origin string, files []string) []string {
	folders := strings.Split(path.Dir(origin), "/")
	distances := make(map[string]int, len(files))
	for _, file := range files {
		others := strings.Split(path.Dir(file), "/")
		shared := 0
		for shared < min(len(folders), len(others)) && folders[shared] == others[shared] {
			shared++
		}
		switch {
		case file == origin:
			distances[file] = -2
		case path.Base(file) == path.Base(origin) && len(others) <= shared+2:
			distances[file] = -1
		default:
			distances[file] = len(folders) + len(others) - 2*shared
		}
	}
	return slices.SortedFunc(slices.Values(files), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], strings.Compare(a, b))
	})
}

// oneNameEach keeps one name of a declaration that goes by several, with and
// without its namespace: the one that has as many parts as like, or the nearest.
func oneNameEach(names []string, like string) []string {
	misfit := func(name string) int {
		difference := strings.Count(name, ".") - strings.Count(like, ".")
		return max(difference, -difference)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(misfit(a)-misfit(b), strings.Compare(a, b)) })
	var kept []string
	for _, name := range names {
		alias := func(other string) bool {
			return strings.HasSuffix(name, "."+other) || strings.HasSuffix(other, "."+name)
		}
		if !slices.ContainsFunc(kept, alias) {
			kept = append(kept, name)
		}
	}
	return kept
}

func firstOf[T any](items []T, most int) []T { return items[:min(most, len(items))] }

func (p place) fileName() string { return path.Base(p.file) }
