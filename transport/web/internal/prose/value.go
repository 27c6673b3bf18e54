package prose

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

var linkInValue = regexp.MustCompile(wikilinkPattern + `|\[([^\[\]\n]+)\]\(([^()\s]+)\)|https?://[^\s<>"]*[^\s<>".,;)\]]`)

// Value returns a property's value as it is, with its links made to work. It is
// not Markdown: the stars of a glob stay.
func Value(value string, links Links) template.HTML {
	r := inert{links: links}
	var out strings.Builder
	at := 0
	for _, m := range linkInValue.FindAllStringSubmatchIndex(value, -1) {
		var open, closing string
		label := value[m[0]:m[1]]
		switch {
		case m[2] >= 0:
			label = wikiLabel(value[m[2]:m[3]])
			open, closing = r.referenceTags(mdimport.WikiReference(value[m[2]:m[3]]))
		case m[4] >= 0:
			label = value[m[4]:m[5]]
			open, closing = r.tags("", value[m[6]:m[7]], "")
		default:
			open, closing = r.tags("", label, "")
		}
		out.WriteString(escape(value[at:m[0]]) + open + escape(label) + closing)
		at = m[1]
	}
	return template.HTML(out.String() + escape(value[at:])) // all that the author wrote is escaped
}
