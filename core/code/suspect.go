package code

import (
	"regexp"
	"slices"
	"strings"
)

// keywordValues are the values that languages write as a word.
const keywordValues = `(true|false|nil|null|nullptr|none|undefined)\b`

var (
	// statedValuePattern finds such a value in a note, and not the word of "false alarm".
	statedValuePattern = regexp.MustCompile("(?i)(?:`|[=:] *|\\b(?:to|returns?) +)" + keywordValues)
	// usedValuePattern finds one in code, with the comparison that it is part of.
	usedValuePattern = regexp.MustCompile(`(?i)([=!]= *|\bis +(?:not +)?)?\b` + keywordValues)
	// tokenPattern leaves out the signs that a formatter adds and removes.
	tokenPattern = regexp.MustCompile(wordPattern.String() + `|[^\s,;]`)
)

// suspectWords returns what a note mentions and a change took away. A name counts
// when it is gone. A string, number, keyword value or fragment of code already
// counts when there is one fewer, since each is a fact of its own.
func suspectWords(note mentions, before, after string) []string {
	old, now := lex(before), lex(after)
	var texts []string
	for content, count := range old.strings {
		if now.strings[content] < count && note.quotes(content) {
			texts = append(texts, content)
		}
	}
	named := lex(strings.Join(texts, " "))
	others := slices.Concat(lostNames(note, before, after), lostValues(note, before, after))
	others = slices.DeleteFunc(others, func(name string) bool { return named.names[name] > 0 })
	for value, count := range old.numbers {
		if now.numbers[value] < count && note.numbers[value] > 0 && named.numbers[value] == 0 {
			others = append(others, old.spelled[value])
		}
	}
	slices.Sort(texts)
	slices.Sort(others)
	words := slices.Concat(texts, slices.Compact(others))
	for _, fragment := range lostFragments(note, before, after) {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(tokensOf(fragment), tokensOf(word)) }) {
			words = append(words, fragment)
		}
	}
	return firstOf(words, mostNames)
}

func lostNames(note mentions, before, after string) (lost []string) {
	lowerBefore, lowerAfter := strings.ToLower(before), strings.ToLower(after)
	now, nowLower := lex(after).names, lex(lowerAfter).names
	for name := range lex(before).names {
		lower := strings.ToLower(name)
		switch {
		case now[name] == 0 && note.exactly(name), nowLower[lower] == 0 && note.loosely(name):
			lost = append(lost, name)
		case nowLower[lower] == 0 && note.asAcronym(name):
			// It is not lost if it became part of a name, as url does in baseURL.
			if strings.Count(lowerAfter, lower) < strings.Count(lowerBefore, lower) {
				lost = append(lost, name)
			}
		}
	}
	return lost
}

// lostValues passes over a value in a fragment that the code has, since that says which one is meant.
func lostValues(note mentions, before, after string) (lost []string) {
	text := note.text
	if len(note.fragments) > 0 {
		old := tokensOf(before)
		for _, fragment := range note.fragments {
			if strings.Contains(old, tokensOf(fragment)) {
				text = strings.ReplaceAll(text, fragment, "…")
			}
		}
	}
	stated := map[string]bool{}
	for _, found := range statedValuePattern.FindAllStringSubmatch(text, -1) {
		stated[strings.ToLower(found[1])] = true
	}
	if len(stated) == 0 {
		return nil
	}
	now := countValues(after)
	for value, count := range countValues(before) {
		if now[value] < count && stated[strings.ToLower(value)] {
			lost = append(lost, value)
		}
	}
	return lost
}

// countValues leaves out comparisons such as "err != nil", which come and go with any edit.
func countValues(code string) map[string]int {
	counts := map[string]int{}
	for _, found := range usedValuePattern.FindAllStringSubmatch(code, -1) {
		if comparison, value := found[1], found[2]; comparison == "" {
			counts[value]++
		}
	}
	return counts
}

func lostFragments(note mentions, before, after string) (lost []string) {
	if len(note.fragments) == 0 {
		return nil
	}
	old, now := tokensOf(before), tokensOf(after)
	for _, fragment := range note.fragments {
		tokens := tokensOf(fragment)
		if strings.Count(now, tokens) < strings.Count(old, tokens) {
			lost = append(lost, fragment)
		}
	}
	return lost
}

// tokensOf spells code in one way, with a space on each side of each token.
func tokensOf(code string) string {
	var text strings.Builder
	for _, token := range tokenPattern.FindAllString(strings.ReplaceAll(code, "'", `"`), -1) {
		if isNumber(token) {
			token = numberValue(token)
		}
		text.WriteString(" " + token + " ")
	}
	return text.String()
}
