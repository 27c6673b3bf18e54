package markdown

import (
	"path"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// scopeToPackage confines a rule in a package's own folder of rules to that package, as its client does.
func (s site) scopeToPackage(document *mdimport.Note, text string) {
	folder, _, _ := mdimport.PackageRules(path.Join(s.InProject, document.Path))
	if folder == "" || statesItsScope(text) {
		return
	}
	if document.Properties[book.PropertyInject] == "true" {
		delete(document.Properties, book.PropertyInject)
		applyWithin(document, folder)
		return
	}
	if document.Properties[propertyAppliesTo] == "" {
		return
	}
	var globs []string
	for _, glob := range globsOf(document.Properties) {
		globs = append(globs, globWithin(folder, glob))
	}
	delete(document.Properties, propertyAppliesTo)
	if joined := strings.Join(globs, ", "); len(joined) <= book.MaxPropertyChars {
		document.Properties[propertyAppliesTo] = joined
	} else {
		applyWithin(document, folder)
	}
}

// statesItsScope reports whether a file has our own keys, which mean the same in any folder.
func statesItsScope(text string) bool {
	front, _, _ := cutFrontMatter(strings.TrimLeft(text, "\n"))
	properties := parseFrontMatter(front).properties
	return properties[book.PropertyInject] != "" || properties[propertyAppliesTo] != ""
}

// globWithin makes a glob start from a folder, unless its author has done so.
func globWithin(folder, glob string) string {
	if excluded, excludes := strings.CutPrefix(glob, "!"); excludes {
		return "!" + globWithin(folder, excluded)
	}
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return globEscaper.Replace(folder) + "/" + strings.TrimPrefix(glob, folder+"/")
}
