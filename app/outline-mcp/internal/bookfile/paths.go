package bookfile

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// FullPath returns the absolute path of a layer's folder or file, or "" for a book in the store.
func (l Layer) FullPath() string {
	path := l.Path
	if path == "" {
		return ""
	}
	if l.FromProject {
		path = strings.ReplaceAll(path, `\`, "/") // it may have been written on Windows
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.Dir, path)
}

// Named gives each path layer a slug. A path that is listed again keeps the slug
// that it has, and one whose slug is taken gets a suffix.
func Named(layers []Layer) ([]Layer, error) {
	layers = slices.Clone(layers)
	paths := map[string]string{} // by slug
	for _, layer := range layers {
		if layer.Slug == "" {
			continue
		}
		if other, taken := paths[layer.Slug]; taken && other != layer.FullPath() {
			return nil, fault.Invalid.Errorf("two layers are called '%s': give one of them another SLUG=", layer.Slug)
		}
		paths[layer.Slug] = layer.FullPath()
	}
	for i, layer := range layers {
		if layer.Slug != "" {
			continue
		}
		full := layer.FullPath()
		slug := slugOfPath(layer.shortPath())
		if earlier := slices.IndexFunc(layers[:i], func(l Layer) bool { return l.FullPath() == full }); earlier >= 0 {
			slug = layers[earlier].Slug
		} else if other, taken := paths[slug]; taken && other != full {
			slug += suffixOf(layer.Path)
		}
		layers[i].Slug, paths[slug] = slug, full
	}
	return layers, nil
}

// shortPath leads to the layer from its folder or else from the user's home, if it is in either.
func (l Layer) shortPath() string {
	full := l.FullPath()
	if full == filepath.Clean(l.Dir) {
		return filepath.Base(full)
	}
	home, _ := os.UserHomeDir() // "" on an error, and nothing is inside that
	for _, from := range []string{l.Dir, home} {
		if inside, err := filepath.Rel(from, full); err == nil && filepath.IsLocal(inside) {
			return inside
		}
	}
	return l.Path
}

var notInSlug = regexp.MustCompile(`[^a-z0-9_]+`)

// slugOfPath spells the whole path, so that .cursor/rules and .claude/rules differ.
func slugOfPath(path string) string {
	const longest = 200
	path = filepath.ToSlash(path)
	slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(path), "-"), "-")
	losesLetters := strings.ContainsFunc(path, func(r rune) bool { return r > unicode.MaxASCII })
	switch {
	case slug == "":
		return "folder" + suffixOf(path)
	case losesLetters || len(slug) > longest:
		return slug[:min(len(slug), longest)] + suffixOf(path)
	}
	return slug
}

func suffixOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return "-" + hex.EncodeToString(sum[:3])
}
