package mdimport

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// baseline is what the last import gave a node. Comparing it with the book and
// with the source tells which of them changed since.
//
// It is stored in Origin.Hash as space-separated name:value pairs, so a name is
// never reused and digest never changes.
type baseline struct {
	title, body string            // digests; "" if no note gave the node its text
	properties  map[string]string // digest of key → digest of value
	links       []string          // digests of the targets
	kind        book.Type
	parent      string // digest
	// rank is an order key among the siblings in the source, so that a new
	// heading does not change its neighbours.
	rank string
	// home is the node that the source was imported under.
	home book.ID
	// site is where the source was when it last gave the node new text.
	site string
	// gone is the status that the node had when it vanished from the source.
	gone  book.Status
	taken taken
}

// taken is the last hand edit that a node took from an exported file.
type taken struct {
	of      string // the Sum that the file was exported with
	at      string // the stamp that it was exported with
	content string // the Sum that the node was given
	parent  string // digest
}

func (t taken) madeOn(exported State) bool { return t.of == exported.Sum && t.at == stampOf(exported) }

func stampOf(s State) string { return strconv.FormatInt(int64(s.UpdatedAt), 10) }

// lastTaken returns what n last took from a file that was exported in that state and under that parent.
func lastTaken(n *book.Node, exported State, parent book.ID) taken {
	if last := baselineOf(n).taken; last.madeOn(exported) {
		return last
	}
	return taken{exported.Sum, stampOf(exported), exported.Sum, digestID(parent)}
}

func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(text))))
		hash.Write([]byte(text))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func digestID(id book.ID) string { return digest(string(id[:])) }

// Sum identifies the fields of a node that a person would edit in an exported
// file: title, body, properties, type, status and placeholder.
func Sum(n *book.Node) string {
	return digest(n.Fingerprint(), string(n.Type), string(n.Status), n.Placeholder)
}

func digestProperties(properties map[string]string) map[string]string {
	digests := make(map[string]string, len(properties))
	for key, value := range properties {
		digests[digest(key)] = digest(value)
	}
	return digests
}

type storedField struct {
	name  string
	value *string
}

func (b *baseline) scalars() []storedField {
	return []storedField{
		{"t", &b.title}, {"b", &b.body}, {"y", (*string)(&b.kind)}, {"p", &b.parent}, {"r", &b.rank}, {"g", (*string)(&b.gone)}, {"s", &b.site},
		{"xo", &b.taken.of}, {"xa", &b.taken.at}, {"xc", &b.taken.content}, {"xp", &b.taken.parent},
	}
}

func baselineOf(n *book.Node) (b baseline) {
	if n.Origin == nil {
		return b
	}
	b.properties = map[string]string{}
	scalars := b.scalars()
	for pair := range strings.FieldsSeq(n.Origin.Hash) {
		switch name, value, _ := strings.Cut(pair, ":"); name {
		case "k":
			key, value, _ := strings.Cut(value, "=")
			b.properties[key] = value
		case "l":
			b.links = append(b.links, value)
		case "h":
			b.home, _ = book.ParseID(value) // Root if it is damaged
		default:
			if at := slices.IndexFunc(scalars, func(f storedField) bool { return f.name == name }); at >= 0 {
				*scalars[at].value = value
			}
		}
	}
	return b
}

func (b *baseline) String() string {
	var pairs []string
	for _, field := range b.scalars() {
		if *field.value != "" {
			pairs = append(pairs, field.name+":"+*field.value)
		}
	}
	if b.home != book.Root {
		pairs = append(pairs, "h:"+b.home.String())
	}
	for _, key := range slices.Sorted(maps.Keys(b.properties)) {
		pairs = append(pairs, "k:"+key+"="+b.properties[key])
	}
	for _, link := range b.links {
		pairs = append(pairs, "l:"+link)
	}
	return strings.Join(pairs, " ")
}

// storeIn records the baseline in a draft that has an origin.
func (b *baseline) storeIn(n *book.Node) {
	n.Origin = new(*n.Origin)
	n.Origin.Hash = b.String()
}

func (b *baseline) hasText(title, body string) bool {
	return b.title == digest(title) && b.body == digest(body)
}
