// Package compact lets a store keep the history of a large node at about the
// cost of what each edit changed.
//
// A store keeps a node's states before and after an edit as JSON, and beside them
// a delta. An entry without a delta holds both states. With one it is either
//
//   - a base, which holds After, and whose delta makes Before from that; or
//   - a link, which holds no state. Its Before is the After of the node's
//     previous entry, and its delta makes After from that.
//
// A new base follows once the links since the last one are many, or as large as
// the node. So any entry is read at about twice the cost of its node.
package compact

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const (
	// smallestBytes is the least JSON of a node that is worth a delta.
	smallestBytes = 2048
	mostLinks     = 256
)

// ErrBroken says that stored entries do not make the states that they record.
var ErrBroken = errors.New("its history entries do not fit together")

// Row is a history entry as a store keeps it. An absent text is "".
type Row struct {
	Node                 book.ID
	Version              int64
	Before, After, Delta string
}

// header is a delta's first line. The patch follows it.
type header struct {
	// Size and Sum are the length and CRC-32 of After.
	Size int    `json:"size"`
	Sum  uint32 `json:"sum"`
	// BeforeSize and BeforeSum are those of Before, in a base that has one.
	BeforeSize int    `json:"before_size,omitempty"`
	BeforeSum  uint32 `json:"before_sum,omitempty"`
	// A link has the version of its base, and the number and bytes of the patches since.
	Base  int64 `json:"base,omitempty"`
	Links int   `json:"links,omitempty"`
	Spent int   `json:"spent,omitempty"`
	// From and To are set for a move: the two states, up to their titles.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

func sum(state string) uint32 { return crc32.ChecksumIEEE([]byte(state)) }

func (r Row) parse() (h header, patch string, err error) {
	line, patch, _ := strings.Cut(r.Delta, "\n")
	if json.Unmarshal([]byte(line), &h) != nil {
		return header{}, "", r.broken()
	}
	return h, patch, nil
}

func (r Row) broken() error {
	return fmt.Errorf("node %s, version %d: %w", r.Node, r.Version, ErrBroken)
}

// isLink reports whether the row needs earlier ones to be read.
func (r Row) isLink() bool { return r.Delta != "" && r.After == "" }

// Size returns about the bytes that the row's two states take once they are made.
func (r Row) Size() int {
	if r.Delta == "" {
		return len(r.Before) + len(r.After)
	}
	h, _, _ := r.parse() // making the states reports a broken delta
	return 2 * h.Size
}

// large leaves out version 1, whose entries were moved in and need not follow one another.
func (r Row) large() bool {
	return r.Node != book.Root && r.Version > 1 && len(r.After) >= smallestBytes
}

// NeedsPrevious reports whether Compact makes use of the node's previous entry.
func (r Row) NeedsPrevious() bool { return r.large() && r.Before != "" }

// Compact returns a row that holds both its states in the form to store. previous
// is the node's latest stored entry, or the zero Row. Only its Version and the
// first line of its Delta are read.
func (r Row) Compact(previous Row) Row {
	if !r.large() {
		return r
	}
	h := header{Size: len(r.After), Sum: sum(r.After)}
	if r.Before == "" {
		return r.with(h, r.After, "")
	}
	if placeOf(r.Before) != placeOf(r.After) {
		h.From, h.To = upToTitle(r.Before), upToTitle(r.After)
	}
	beforeSum := sum(r.Before)
	last, _, err := previous.parse()
	if err == nil && last.Size == len(r.Before) && last.Sum == beforeSum && last.Links < mostLinks {
		patch := makePatch(r.Before, r.After)
		if spent := last.Spent + len(patch); spent < h.Size {
			h.Base, h.Links, h.Spent = last.Base, last.Links+1, spent
			if last.Links == 0 {
				h.Base = previous.Version
			}
			return r.with(h, "", patch)
		}
	}
	h.BeforeSize, h.BeforeSum = len(r.Before), beforeSum
	return r.with(h, r.After, makePatch(r.After, r.Before))
}

func (r Row) with(h header, after, patch string) Row {
	line, _ := json.Marshal(h) // numbers and strings always encode
	return Row{Node: r.Node, Version: r.Version, After: after, Delta: string(line) + "\n" + patch}
}

// Series compacts a whole history, oldest first, with no need to ask a store for
// previous entries. The zero value is ready to use.
type Series struct{ latest map[book.ID]Row }

// Compact is Row.Compact for the next row of the series.
func (s *Series) Compact(r Row) Row {
	r = r.Compact(s.latest[r.Node])
	if r.Delta == "" {
		delete(s.latest, r.Node)
		return r
	}
	if s.latest == nil {
		s.latest = map[book.ID]Row{}
	}
	line, _, _ := strings.Cut(r.Delta, "\n")
	s.latest[r.Node] = Row{Version: r.Version, Delta: strings.Clone(line)}
	return r
}
