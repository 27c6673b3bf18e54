package mdimport

import (
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Reference is a wikilink or a relative link.
type Reference struct {
	// Path is "" within one file. Heading is "" for a whole file.
	Path, Heading string
	// Wiki is set if Path may be a bare name or an alias, of a file anywhere.
	Wiki bool
	// Include is set for @path, by which a client reads another file too.
	Include bool
}

var (
	external   = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*:|//)`)
	htmlAnchor = regexp.MustCompile(`<a (?:name|id)=["']([^"']+)["']`)
	headingID  = regexp.MustCompile(`^(.*?\S)[ \t]*\\?\{(?::|/\*)? *#([^\s{}]+?)(?: +(?:\.|\w+=)[^\s{}]+)* *(?:\*/)?\}$`)
	// unseen is the markup in a heading that its anchor leaves out: destinations, tags and entities.
	unseen = regexp.MustCompile(`\]\([^()]*\)|\]\[[^\[\]]*\]|</?[a-zA-Z][^<>]*>|&\w+;`)
)

// WikiReference reads what stands between [[ and ]].
func WikiReference(target string) Reference {
	target, _, _ = strings.Cut(norm.NFC.String(target), "|")
	name, heading, _ := strings.Cut(strings.TrimSuffix(target, `\`), "#") // a table escapes the bar
	if strings.HasPrefix(heading, "^") {
		heading = "" // a block, which has no node of its own
	}
	return Reference{Path: strings.TrimSpace(name), Heading: heading, Wiki: true}
}

// RelativeReference reads a link's destination, unless that is empty or leads to another site.
func RelativeReference(destination string) (ref Reference, ok bool) {
	if strings.Trim(destination, "#") == "" || external.MatchString(destination) {
		return ref, false
	}
	unescape := func(part string) string {
		if plain, err := url.PathUnescape(part); err == nil {
			part = plain
		}
		return norm.NFC.String(part)
	}
	name, heading, _ := strings.Cut(destination, "#")
	name, _, _ = strings.Cut(name, "?")
	return Reference{Path: unescape(name), Heading: unescape(heading)}, true
}

// CutHeadingID splits "Setting up {#setup}" into its words and its id, which is "" if it has none.
// It also knows the spellings of kramdown, Pandoc and MDX.
func CutHeadingID(heading string) (words, id string) {
	if match := headingID.FindStringSubmatch(heading); match != nil {
		return match[1], match[2]
	}
	return heading, ""
}

// AnchorsOf returns the names that a heading has besides its words: its {#id},
// and HTML anchors within it or on the last line of the text above it.
func AnchorsOf(above, heading string) (names []string) {
	if _, id := CutHeadingID(heading); id != "" {
		names = append(names, id)
	}
	if last := above[strings.LastIndexByte(above, '\n')+1:]; strings.HasPrefix(last, "<a ") {
		heading += last
	}
	for _, match := range htmlAnchor.FindAllStringSubmatch(heading, -1) {
		names = append(names, match[1])
	}
	return names
}

// AnchorKey is equal for all spellings of a heading and of its anchor.
func AnchorKey(heading string) string { return slug(heading) }
