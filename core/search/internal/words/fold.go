package words

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxBytes is the length of the longest token. Text and query are cut alike.
const MaxBytes = 64

// fold sets s.text to the word without case, accents, underscores and apostrophes.
func (s *Scanner) fold(word string) {
	s.text = s.text[:0]
	for _, r := range word {
		switch {
		case r == '_' || isApostrophe(r):
		case r < utf8.RuneSelf:
			s.text = utf8.AppendRune(s.text, unicode.ToLower(r))
		default:
			folded, known := s.folded[r]
			if !known {
				if s.folded == nil {
					s.folded = map[rune]string{}
				}
				folded = foldRune(r)
				s.folded[r] = folded
			}
			s.text = append(s.text, folded...)
		}
		if len(s.text) > MaxBytes {
			s.text = bytes.ToValidUTF8(s.text[:MaxBytes], nil)
			return
		}
	}
}

// plainLetters covers the letters whose accent Unicode does not take apart, the
// Arabic letters that keyboards spell in several ways, and Hebrew's final forms.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe",
	"ی", "ي", "ى", "ي", "ک", "ك", "ة", "ه", "ە", "ه", "ہ", "ه", "ٱ", "ا",
	"ך", "כ", "ם", "מ", "ן", "נ", "ף", "פ", "ץ", "צ",
)

// digitValue relies on each script's digits standing together, from zero to nine.
func digitValue(digit rune) rune {
	zero := digit
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return (digit - zero) % 10
}

func foldRune(r rune) string {
	if unicode.IsDigit(r) {
		return string('0' + digitValue(r))
	}
	bare := strings.Map(func(r rune) rune {
		if ignorable(r) {
			return -1
		}
		return r
	}, norm.NFD.String(cases.Fold().String(string(r))))
	return plainLetters.Replace(bare)
}

// ignorable reports whether r is an accent or an invisible hint. The marks that
// spell vowels in Indic scripts or voice kana are not.
func ignorable(r rune) bool {
	switch {
	case r >= 0x0300 && r <= 0x036F: // Latin, Greek and Cyrillic accents
		return true
	case r >= 0x0591 && r <= 0x06ED: // Hebrew and Arabic vowel points, and the stretching stroke
		return r == 0x0640 || unicode.Is(unicode.Mn, r)
	case r >= 0x093C && r <= 0x0CBC: // the nukta, which has the same place in each of these scripts
		return r%0x80 == 0x3C
	case r >= 0xFE00:
		return unicode.Is(unicode.Variation_Selector, r)
	}
	return r == '\u00AD' || r == '\u200C' || r == '\u200D' // soft hyphen and joiners
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || r == '_' || r == '＿' || ignorable(r)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// unspaced reports whether r is of a script in which spaces do not mark off words.
func unspaced(r rune) bool {
	const firstThai = 0x0E00
	return r >= firstThai && (r == 'ー' || unicode.In(r, unspacedScripts...))
}
