package mdimport

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Site is where a source is on disk. It tells two sources of one name apart,
// and holds no path that is true of one machine only.
type Site struct {
	// project is a digest of the project's name, and path leads from its folder to the source.
	project, path string
	// exists reports whether the project has something at a path.
	exists func(path string) bool
}

// Locate returns the site of an absolute path, which has slashes. Its project
// is the nearest folder with .git, or else the one two levels up.
func Locate(absolute string, exists func(absolute string) bool) *Site {
	root := path.Dir(path.Dir(absolute))
	project := root
	for folder := absolute; folder != path.Dir(folder); folder = path.Dir(folder) {
		if exists(folder + "/.git") {
			root, project = folder, path.Base(folder)
			break
		}
	}
	return &Site{
		project: digest(project),
		path:    cmp.Or(strings.TrimPrefix(strings.TrimPrefix(absolute, root), "/"), "."),
		exists:  func(name string) bool { return exists(path.Join(root, name)) },
	}
}

// String is the site as a baseline keeps it, or "" for none.
func (s *Site) String() string {
	if s == nil {
		return ""
	}
	return s.project + "/" + url.PathEscape(s.path)
}

// hasOther reports whether a stored site is another path, at which this project still has something.
func (s *Site) hasOther(stored string) bool {
	_, escaped, _ := strings.Cut(stored, "/")
	name, err := url.PathUnescape(escaped)
	return err == nil && name != s.path && !strings.HasPrefix(path.Clean(name), "..") && s.exists(name)
}

// namesake is an earlier import that may be of this source.
type namesake struct {
	sites map[string]bool
	// texts counts its nodes with a body, and sameTexts those whose body the source has.
	texts, sameTexts int
	// places counts its nodes, and samePlaces those whose file and headings the source has.
	places, samePlaces int
}

// chooseName returns the name that the source goes by in the book: that of the
// earlier import which it continues, or else one that no other source has.
func (m *merge) chooseName() string {
	site := m.source.Site
	if site == nil || m.source.Export != nil {
		return m.source.Name
	}
	namesakes, texts := m.namesakes()
	names := slices.Sorted(maps.Keys(namesakes))
	for _, name := range names {
		if namesakes[name].sites[site.String()] {
			return name
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return namesakes[b].sameTexts - namesakes[a].sameTexts })
	for _, name := range names {
		if namesakes[name].isAt(site, texts) {
			return name
		}
	}
	longer := m.source.Name
	if path.Base(site.path) == longer {
		longer = site.path
	}
	name := m.source.Name
	for n := 1; namesakes[name] != nil; n++ {
		name = longer
		if n > 1 {
			name = strconv.Itoa(n) + "/" + longer
		}
	}
	return name
}

// isAt judges by content whether an import from elsewhere is of the source
// at site, which has so many texts: it may have been moved, or be a clone.
func (n *namesake) isAt(site *Site, texts int) bool {
	if len(n.sites) == 0 { // version 0.1 recorded none
		return n.sameTexts > 0 || 2*n.samePlaces >= n.places
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(n.sites)), site.hasOther) {
		return n.sameTexts == n.texts && n.texts == texts
	}
	return 2*n.sameTexts >= n.texts
}

// namesakes returns the earlier imports of this name, and how many of the source's notes have a body.
func (m *merge) namesakes() (found map[string]*namesake, texts int) {
	bodies, places := map[string]bool{}, map[string]bool{}
	for _, it := range m.items {
		places[traitsOf(it.Path, it.Headings, 0, "", "").location] = true
		places[it.Path+wholeFile] = places[it.Path+wholeFile] || it.Whole
		if it.Body != "" {
			bodies[digest(it.Body)] = true
			texts++
		}
	}
	found = map[string]*namesake{}
	for node := range m.book.Nodes() {
		o := node.Origin
		if o == nil || o.Source != m.source.Name && !strings.HasSuffix(o.Source, "/"+m.source.Name) {
			continue
		}
		base := baselineOf(node)
		if base.title == "" || m.Parent != book.Root && base.home != m.Parent && !m.book.Within(node.ID, m.Parent) {
			continue
		}
		if found[o.Source] == nil {
			found[o.Source] = &namesake{sites: map[string]bool{}}
		}
		found[o.Source].add(o, base, bodies, places)
	}
	return found, texts
}

func (n *namesake) add(o *book.Origin, base baseline, bodies, places map[string]bool) {
	if base.site != "" {
		n.sites[base.site] = true
	}
	if base.gone != "" {
		return
	}
	if base.body != noBody {
		n.texts++
		if bodies[base.body] {
			n.sameTexts++
		}
	}
	n.places++
	// The headings of a rule file are in its body now.
	if places[traitsOf(o.Path, o.Headings, 0, "", "").location] || places[o.Path+wholeFile] {
		n.samePlaces++
	}
}

// wholeFile follows the path of a file that is not split.
const wholeFile = "\x00"
