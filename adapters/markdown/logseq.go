package markdown

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

var pageProperty = regexp.MustCompile(`^([\pL\pN][\pL\pN_.-]*)::(?:[ \t]+(.*?))?[ \t]*\n?$`)

// takePageProperties moves the "key:: value" lines that a Logseq page starts
// with into its note, and returns the text after them.
func takePageProperties(file *mdimport.Note, text string) string {
	matter := frontMatter{properties: file.Properties, aliases: file.Aliases}
	taken := 0
	for line := range strings.Lines(text) {
		match := pageProperty.FindStringSubmatch(line)
		if match == nil || !matter.add(match[1], value{text: match[2]}) {
			break
		}
		if strings.EqualFold(match[1], "title") && match[2] != "" {
			file.Title = titleOfName(match[2])
		}
		taken += len(line)
	}
	file.Properties, file.Aliases = matter.properties, matter.aliases
	file.References = append(file.References, wikilinksIn(text[:taken])...)
	return text[taken:]
}

// pageName undoes what Logseq does to a title to make a file name of it.
func pageName(name string) string {
	if !strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "_") {
		name = strings.ReplaceAll(name, "___", "/")
	}
	plain, err := url.PathUnescape(name)
	if err != nil || book.CheckLine("", plain) != nil {
		return name
	}
	return plain
}
