package book

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Fingerprint identifies a node's title, body and properties: the SHA-256 of
// them as one compact JSON array with sorted keys. It travels in exports as a
// revision's base, so its bytes are fixed.
func (n *Node) Fingerprint() string {
	// Unlike encoding/json this escapes only what JSON requires. Strings always encode.
	text, _ := json.Marshal([]any{n.Title, n.Body, n.Properties}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
