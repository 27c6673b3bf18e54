package web

import (
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// wordDiffBytes bounds the text of one diff that is compared word by word.
const wordDiffBytes = 100_000

// token is a word or any other character. Scripts without spaces go by the character.
var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Hangul}\p{Devanagari}\pN\pM_]+|.`)

// markChangedWords pairs each run of removed lines with the added ones after it.
func markChangedWords(lines []diffLine) {
	endOf := func(from int, kind textdiff.Kind) int {
		for from < len(lines) && lines[from].Kind == kind {
			from++
		}
		return from
	}
	budget := wordDiffBytes
	for removed := 0; removed < len(lines); {
		added := endOf(removed, textdiff.Removed)
		end := endOf(added, textdiff.Added)
		for i := range min(added-removed, end-added) {
			old, now := &lines[removed+i], &lines[added+i]
			budget -= len(old.Pieces[0].Text) + len(now.Pieces[0].Text)
			if budget < 0 {
				return
			}
			markPair(old, now)
		}
		removed = max(end, removed+1)
	}
}

// markPair leaves two lines as they are if they have less than half in common.
func markPair(old, now *diffLine) {
	before, after := old.Pieces[0].Text, now.Pieces[0].Text
	oneALine := func(line string) string { return strings.Join(token.FindAllString(line[1:], -1), "\n") }
	oldPieces, nowPieces := []piece{{Text: before[:1]}}, []piece{{Text: after[:1]}}
	shared := 0
	for _, step := range textdiff.Lines(oneALine(before), oneALine(after), len(before)) {
		word := step.Text[1:]
		switch step.Kind {
		case textdiff.Unchanged:
			oldPieces, nowPieces = append(oldPieces, piece{word, false}), append(nowPieces, piece{word, false})
			shared += len(word)
		case textdiff.Removed:
			oldPieces = append(oldPieces, piece{word, true})
		case textdiff.Added:
			nowPieces = append(nowPieces, piece{word, true})
		default:
		}
	}
	if shared > 0 && 2*shared >= min(len(before), len(after)) {
		old.Pieces, now.Pieces = joined(oldPieces), joined(nowPieces)
	}
}

// joined makes one piece of each run that is marked alike.
func joined(pieces []piece) (runs []piece) {
	var text strings.Builder
	for i, p := range pieces {
		text.WriteString(p.Text)
		if i+1 == len(pieces) || pieces[i+1].Marked != p.Marked {
			runs = append(runs, piece{text.String(), p.Marked})
			text.Reset()
		}
	}
	return runs
}
