package code

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// vocabulary counts what a piece of code is made of. The names and numbers
// include those inside its strings.
type vocabulary struct {
	names, numbers, strings map[string]int
	// spelled is how each number is written.
	spelled map[string]string
}

var (
	wordPattern   = regexp.MustCompile(`[\pL_][\pL\pN_]*|\d\w*(?:\.\d\w*)*`)
	stringPattern = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`\n]*`")
	// versionPattern finds the "v" of v1.2.3.
	versionPattern = regexp.MustCompile(`\b[vV](\d+\.\d)`)
)

func lex(text string) vocabulary {
	v := vocabulary{map[string]int{}, map[string]int{}, map[string]int{}, map[string]string{}}
	spaced := strings.Map(blankUnspaced, text)
	if spaced != text {
		for _, word := range wordPattern.FindAllString(text, -1) {
			if strings.ContainsFunc(word, isUnspaced) {
				v.names[word]++
			}
		}
	}
	for _, word := range wordPattern.FindAllString(versionPattern.ReplaceAllString(spaced, "$1"), -1) {
		if !isNumber(word) {
			v.names[word]++
			continue
		}
		value := numberValue(word)
		v.numbers[value]++
		v.spelled[value] = word
	}
	for _, quoted := range stringPattern.FindAllString(text, -1) {
		v.strings[quoted[1:len(quoted)-1]]++
	}
	return v
}

func isNumber(word string) bool { return word[0] >= '0' && word[0] <= '9' }

// isUnspaced reports whether a letter is of a script that puts no space after a name or a number.
func isUnspaced(r rune) bool {
	const longVowel = 'ー' // Unicode gives it to no script
	return r > unicode.MaxLatin1 && (r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// blankUnspaced sets apart the names and numbers in such a script, and makes its wide digits plain.
func blankUnspaced(r rune) rune {
	switch {
	case r >= '０' && r <= '９':
		return r - '０' + '0'
	case isUnspaced(r):
		return ' '
	}
	return r
}

// numberValue gives one spelling to 30_000, 30000L, 30000ms, 3e4 and 0x7530.
// What is no number, such as 1.2.3, stays as it is.
func numberValue(word string) string {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	if whole, err := strconv.ParseUint(word, 0, 64); err == nil && strings.ContainsAny(word, "xob") {
		return strconv.FormatUint(whole, 10)
	}
	digits := word
	if unit := strings.IndexFunc(word, unicode.IsLetter); unit >= 0 {
		digits = word[:unit]
	}
	for _, text := range []string{word, digits} {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return word
}

// everydayWords are as much prose as code, so a note mentions them only in backticks.
var everydayWords = strings.Fields(`a all an and any are as at be but by call case code const data do does each else end err error file
	first for from func function get has if in is it its item key last len let list name new next nil no none not null of ok on one
	or out path res result return self set string text that the then this time to type use value var void when where while with`)

func isEveryday(name string) bool {
	if len(name) > 1 && name == strings.ToUpper(name) {
		return false
	}
	return len(name) == 1 || slices.Contains(everydayWords, strings.ToLower(name))
}

// holdsWhole reports whether a text has a part, and not inside a longer word.
func holdsWhole(text, part string) bool {
	for rest := text; part != ""; {
		before, after, found := strings.Cut(rest, part)
		if !found {
			break
		}
		left, _ := utf8.DecodeLastRuneInString(before)
		right, _ := utf8.DecodeRuneInString(after)
		if !isWordRune(blankUnspaced(left)) && !isWordRune(blankUnspaced(right)) {
			return true
		}
		rest = after
	}
	return false
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
