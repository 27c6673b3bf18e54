package words

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Slips yields, some more than once, what a folded word becomes when one letter
// is dropped, added, replaced or swapped with the next. Digits stay as they are:
// another number is another thing. So does the first letter of a short word,
// where a change more often makes another word ("best", "test") than a slip.
// Each slice is only valid until the next.
func Slips(word string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var slip []byte
		more := true
		try := func(before string, middle rune, after ...string) {
			if slip = append(slip[:0], before...); middle != 0 {
				slip = utf8.AppendRune(slip, middle)
			}
			for _, piece := range after {
				slip = append(slip, piece...)
			}
			more = more && yield(slip)
		}
		alphabet := alphabetOf(word)
		const shortChars = 5
		for at, r := range word + " " {
			if at == 0 && utf8.RuneCountInString(word) <= shortChars {
				continue
			}
			for _, letter := range alphabet {
				try(word[:at], letter, word[at:])
			}
			if !unicode.IsLetter(r) {
				continue
			}
			end := at + utf8.RuneLen(r)
			try(word[:at], 0, word[end:])
			for _, letter := range alphabet {
				try(word[:at], letter, word[end:])
			}
			if next, size := utf8.DecodeRuneInString(word[end:]); unicode.IsLetter(next) {
				try(word[:at], next, word[at:end], word[end+size:])
			}
		}
	}
}

// alphabetOf returns the letters that Unicode keeps near a word's first letter.
func alphabetOf(word string) (alphabet []rune) {
	const block = 128
	for _, first := range word {
		if !unicode.IsLetter(first) {
			continue
		}
		for r := first / block * block; r/block == first/block; r++ {
			if unicode.IsLetter(r) && !unicode.IsUpper(r) {
				alphabet = append(alphabet, r)
			}
		}
		break
	}
	return alphabet
}
