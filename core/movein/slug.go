package movein

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// slugsFor gives each name a slug of its own. A valid name is its own slug,
// and the same names always get the same slugs.
func slugsFor(names []string) map[string]string {
	slugs, taken := make(map[string]string, len(names)), map[string]bool{}
	for _, name := range names {
		if book.CheckSlug(name) == nil {
			slugs[name], taken[name] = name, true
		}
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if slugs[name] != "" {
			continue
		}
		const roomForSuffix = 16
		stem := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return book.CheckSlug(string(r)) != nil }), "-")
		stem = stem[:min(len(stem), book.MaxSlugChars-roomForSuffix)]
		slug := stem
		for sum := sha256.Sum256([]byte(name)); slug == "" || taken[slug]; sum = sha256.Sum256(sum[:]) {
			slug = fmt.Sprintf("%s-%x", cmp.Or(stem, "book"), sum[:3])
		}
		slugs[name], taken[slug] = slug, true
	}
	return slugs
}
