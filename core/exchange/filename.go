package exchange

import (
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Most file systems allow a name 255 bytes; this leaves room for the extension.
const maxStemBytes = 240

var (
	unsafeRun  = regexp.MustCompile(`[^\pL\pN\pM.()-]+`)
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)
)

// FileName returns the default name for an export of root's subtree, or of the
// book for book.Root. It is one path element, valid on every common system.
func FileName(b *book.Book, root book.ID, format Format) string {
	stem := cleanTitle(b.Title())
	if n := b.Node(root); n != nil {
		stem = b.Number(root) + "_" + cleanTitle(n.Title)
	}
	stem = deviceName.ReplaceAllString(stem, "${1}_$2") // Windows reserves these
	if len(stem) > maxStemBytes {
		stem = strings.TrimRight(strings.ToValidUTF8(stem[:maxStemBytes], ""), "._")
	}
	return stem + format.Extension()
}

func cleanTitle(title string) string {
	name := strings.Trim(unsafeRun.ReplaceAllString(title, "_"), "_")
	name = strings.TrimRight(strings.ReplaceAll(name, "..", "_"), ".")
	if name == "" {
		return "untitled"
	}
	return name
}
