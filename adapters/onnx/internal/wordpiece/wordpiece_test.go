package wordpiece

import (
	"slices"
	"testing"
)

const small = `{"normalizer": {"type": "BertNormalizer", "lowercase": true, "handle_chinese_chars": true},
	"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
	"vocab": {"[CLS]": 1, "[SEP]": 2, "[UNK]": 3, "cafe": 4, "##s": 5, "[": 6, "]": 7, "sep": 8}}}`

// FuzzIDs checks that any text gives known ids, with the start and the end where they belong and nowhere else.
func FuzzIDs(f *testing.F) {
	tokenizer, err := Parse([]byte(small))
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{"Cafés [SEP] cafex", "\xff猫\x00", "cafe cafe cafe cafe cafe cafe cafes cafe"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const limit = 9
		ids := tokenizer.IDs(text, limit)
		last := len(ids) - 1
		if len(ids) > limit || ids[0] != 1 || ids[last] != 2 || slices.ContainsFunc(ids[1:last], func(id int64) bool { return id < 3 || id > 8 }) {
			t.Errorf("%q has the ids %v", text, ids)
		}
	})
}
