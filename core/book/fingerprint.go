package book

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Fingerprint identifies a node's title, body and properties: the SHA-256 of
// them as one compact JSON array with sorted keys. It travels in exports as a
// revision's base, so its bytes are fixed.
func (n *Node) Fingerprint() string {
	text := appendJSONString([]byte("["), n.Title)
	text = appendJSONString(append(text, ','), n.Body)
	text = append(text, ",{"...)
	for i, key := range slices.Sorted(maps.Keys(n.Properties)) {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendJSONString(append(appendJSONString(text, key), ':'), n.Properties[key])
	}
	sum := sha256.Sum256(append(text, "}]"...))
	return hex.EncodeToString(sum[:])
}

// appendJSONString escapes only what JSON requires; encoding/json also escapes
// U+2028 and U+2029, which would change the hash.
func appendJSONString(text []byte, value string) []byte {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	text = append(text, '"')
	for _, c := range []byte(value) {
		if c >= ' ' && c != '"' && c != '\\' {
			text = append(text, c)
		} else if at := strings.IndexByte(special, c); at >= 0 {
			text = append(text, '\\', letters[at])
		} else {
			text = fmt.Appendf(text, `\u%04x`, c)
		}
	}
	return append(text, '"')
}
