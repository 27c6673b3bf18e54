package book

import (
	"bytes"

	"github.com/google/uuid"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// ID is a UUID that names a node within its book, or a commit.
type ID [16]byte

// Root is the zero ID. It stands for the book itself: the parent of its top nodes.
var Root ID

// NewID returns a random ID.
func NewID() ID { return ID(uuid.New()) }

// ParseID reads a UUID in any usual spelling. The nil UUID is refused.
func ParseID(text string) (ID, error) {
	parsed, err := uuid.Parse(text)
	// uuid.Parse takes any two characters for the braces.
	if err != nil || len(text) == 38 && (text[0] != '{' || text[37] != '}') {
		return Root, fault.Invalid.Errorf("%s is not a UUID", Quote(text))
	}
	if parsed == uuid.Nil {
		return Root, fault.Invalid.Errorf("the nil UUID names no node")
	}
	return ID(parsed), nil
}

func (id ID) String() string { return uuid.UUID(id).String() }

// Short returns the first 8 hex digits.
func (id ID) Short() string { return id.String()[:minPrefixDigits] }

// Compare orders IDs as their text sorts.
func (id ID) Compare(other ID) int { return bytes.Compare(id[:], other[:]) }

// MarshalText writes the hyphenated lowercase form.
func (id ID) MarshalText() ([]byte, error) { return uuid.UUID(id).MarshalText() }

// UnmarshalText reads a UUID.
func (id *ID) UnmarshalText(text []byte) error { return (*uuid.UUID)(id).UnmarshalText(text) }
