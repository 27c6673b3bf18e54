package meaning

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Refuse sets texts aside, so that Missing does not give them again before Retry.
func (x *Index) Refuse(b *book.Book, model string, refusal *RefusedError) {
	x.at(b, model, func(t *table) {
		if t.refused == nil {
			t.refused = map[Key]error{}
		}
		for _, text := range refusal.Texts {
			key := Passage{Text: text}.Key()
			if len(t.waiting[key]) > 0 {
				t.refused[key] = refusal.Err
			}
		}
	})
}

// Refused gives the reason for each note that lacks only what the model refused.
func (x *Index) Refused(b *book.Book, model string) (reasons map[book.ID]error) {
	x.at(b, model, func(t *table) { reasons = t.refusedNotes() })
	return reasons
}

// Retry makes the refused texts missing again.
func (x *Index) Retry(b *book.Book, model string) {
	x.at(b, model, func(t *table) { t.refused = nil })
}

func (t *table) refusedNotes() map[book.ID]error {
	if len(t.refused) == 0 {
		return nil
	}
	untried := func(p passage) bool { return !p.embedded && t.refused[p.key] == nil }
	reasons := map[book.ID]error{}
	for key, reason := range t.refused {
		for _, id := range t.waiting[key] {
			if !slices.ContainsFunc(t.notes[t.slots[id]].passages, untried) {
				reasons[id] = reason
			}
		}
	}
	return reasons
}
