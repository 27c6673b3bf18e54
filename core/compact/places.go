package compact

import (
	"encoding/json"
	"errors"
	"strings"
)

// PlaceChars is how much of each state a store reads for Places.
const PlaceChars = 8192

// ErrCut says that PlaceChars were too few, so the states must be read whole.
var ErrCut = errors.New("a node's place lies beyond what was read")

// Places returns the row with states that tell where the node stood, and that
// may end after the title. Both are "" for a large node that stayed in its place.
// It needs no other row, and of this one only the first PlaceChars of each state
// and the first line of the delta.
func (r Row) Places() (Row, error) {
	if r.Delta != "" {
		h, _, err := r.parse()
		if err != nil || r.isLink() || h.BeforeSize > 0 {
			return Row{Node: r.Node, Version: r.Version, Before: h.From, After: h.To}, err
		}
		r.Delta = "" // the node is new
	}
	for _, state := range []*string{&r.Before, &r.After} {
		if len(*state) < PlaceChars {
			continue
		}
		if *state = upToTitle(*state); *state == "" {
			return Row{}, ErrCut
		}
	}
	return r, nil
}

// A node's JSON starts with id, parent, order, type, status and title. Inside a
// string every quote is escaped, so these can only be keys.
const typeKey, titleKey = `,"type":`, `,"title":`

func placeOf(state string) string {
	place, _, _ := strings.Cut(state, typeKey)
	return place
}

// upToTitle returns a state without the fields after its title, or "" if it ends sooner.
func upToTitle(state string) string {
	start, rest, found := strings.Cut(state, titleKey)
	var title json.RawMessage
	if !found || json.NewDecoder(strings.NewReader(rest)).Decode(&title) != nil {
		return ""
	}
	return start + titleKey + string(title) + "}"
}
