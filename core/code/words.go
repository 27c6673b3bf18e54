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
	// prosePattern finds a list's numbering, which is no mention, and the commas of "30,000".
	prosePattern = regexp.MustCompile(`(?m)^[ \t]*\d+[.)] |\b\d{1,3}(?:,\d{3})+\b`)
)

func lex(text string) vocabulary {
	v := vocabulary{map[string]int{}, map[string]int{}, map[string]int{}, map[string]string{}}
	for _, word := range wordPattern.FindAllString(text, -1) {
		if word[0] < '0' || word[0] > '9' {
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

// numberWords are how prose writes 2 to 12. "One" is too seldom a number.
const numberWords = "two three four five six seven eight nine ten eleven twelve"

// mentions is what the text of a note says.
type mentions struct {
	text string
	vocabulary
	// lower has its words in lower case, and marked those that it puts in backticks.
	lower, marked map[string]int
}

func mentionsIn(text string) mentions {
	plain := prosePattern.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasSuffix(found, " ") {
			return ""
		}
		return strings.ReplaceAll(found, ",", "")
	})
	m := mentions{text: text, vocabulary: lex(plain), lower: lex(strings.ToLower(text)).names}
	var marked []string
	for i, part := range strings.Split(strings.ReplaceAll(text, "```", "`"), "`") {
		if i%2 == 1 {
			marked = append(marked, part)
		}
	}
	m.marked = lex(strings.Join(marked, " ")).names
	for i, word := range strings.Fields(numberWords) {
		if m.lower[word] > 0 {
			m.numbers[strconv.Itoa(i+2)]++
		}
	}
	return m
}

// exactly reports whether the note has a name as the code spells it.
func (m mentions) exactly(name string) bool {
	return m.marked[name] > 0 || m.names[name] > 0 && !isEveryday(name)
}

// loosely also allows for the capitals of prose, as in "Redis" for redis.
func (m mentions) loosely(name string) bool {
	return m.exactly(name) || len(name) > 3 && m.lower[strings.ToLower(name)] > 0 && !isEveryday(name)
}

func isEveryday(name string) bool {
	if len(name) > 1 && name == strings.ToUpper(name) {
		return false
	}
	return len(name) == 1 || slices.Contains(everydayWords, strings.ToLower(name))
}

// quotes reports whether the note holds the content of a string, and not as part of a longer word.
func (m mentions) quotes(content string) bool {
	if wordPattern.FindString(content) == content {
		return content != "" && m.exactly(content)
	}
	return strings.ContainsFunc(content, isWordRune) && len(content) >= 3 && holdsWhole(m.text, content)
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
		if !isWordRune(left) && !isWordRune(right) {
			return true
		}
		rest = after
	}
	return false
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// suspectWords returns the strings, names and numbers that a note mentions and a
// change took away. A name counts when it is gone; a string or a number already
// when there is one fewer, since each is a fact of its own.
func suspectWords(note mentions, before, after string) []string {
	old, now := lex(before), lex(after)
	stillThere := lex(strings.ToLower(after)).names
	var texts, others []string
	for content, count := range old.strings {
		if now.strings[content] < count && note.quotes(content) {
			texts = append(texts, content)
		}
	}
	named := lex(strings.Join(texts, " "))
	for name := range old.names {
		gone := now.names[name] == 0 && note.exactly(name) || stillThere[strings.ToLower(name)] == 0 && note.loosely(name)
		if gone && named.names[name] == 0 {
			others = append(others, name)
		}
	}
	for value, count := range old.numbers {
		if now.numbers[value] < count && note.numbers[value] > 0 && named.numbers[value] == 0 {
			others = append(others, old.spelled[value])
		}
	}
	slices.Sort(texts)
	slices.Sort(others)
	return firstOf(slices.Concat(texts, others), mostNames)
}
