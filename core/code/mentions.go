package code

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// prosePattern finds a list's numbering, which is no mention, and the commas of "30,000".
var prosePattern = regexp.MustCompile(`(?m)^[ \t]*\d+[.)] |\b\d{1,3}(?:,\d{3})+\b`)

// numberWords are how prose writes 2 to 12. "One" is too seldom a number.
const numberWords = "two three four five six seven eight nine ten eleven twelve"

// mentions is what the text of a note says.
type mentions struct {
	text string
	vocabulary
	// lower has its words in lower case, and marked those that it puts in backticks.
	lower, marked map[string]int
	// fragments are the pieces of code of several words that it puts in backticks, within a line.
	fragments []string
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
		if i%2 == 0 {
			continue
		}
		marked = append(marked, part)
		if !strings.Contains(part, "\n") && len(wordPattern.FindAllString(part, 2)) == 2 {
			m.fragments = append(m.fragments, strings.TrimSpace(part))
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

// asAcronym reports whether the note has a name of three letters in capitals, as in "TLS" for tls.
func (m mentions) asAcronym(name string) bool {
	lower := strings.ToLower(name)
	if len(name) != 3 || isEveryday(lower) {
		return false
	}
	return m.names[strings.ToUpper(name)] > 0 || m.lower[lower] > 0 && strings.ContainsAny(name, "0123456789")
}

// quotes reports whether the note holds the content of a string, and not as part of a longer word.
func (m mentions) quotes(content string) bool {
	if strings.ContainsFunc(content, isUnspaced) && utf8.RuneCountInString(content) > 1 {
		return holdsWhole(m.text, content)
	}
	if wordPattern.FindString(content) == content {
		return content != "" && m.exactly(content)
	}
	return strings.ContainsFunc(content, isWordRune) && len(content) >= 3 && holdsWhole(m.text, content)
}
