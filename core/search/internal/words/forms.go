package words

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/russian"
)

// Language knows the forms of a word in one language other than English.
type Language struct {
	script *unicode.RangeTable
	// Markers are frequent words that tell the language from others of its script.
	// Without any, the script alone says.
	Markers []string
	// Forms returns a test for the forms of a folded word.
	Forms func(word string) func(other string) bool
}

// Languages are those whose forms are known.
var Languages = []Language{
	{script: unicode.Cyrillic, Forms: russianForms},
	{script: unicode.Arabic, Forms: arabicForms},
	{script: unicode.Hebrew, Forms: hebrewForms},
	{script: unicode.Latin, Forms: germanForms, Markers: strings.Fields(
		"der die das dem des ein eine einen einer und oder nicht ist sind wird werden mit fur auf von nach bei zum zur im nur vor")},
	{script: unicode.Latin, Forms: turkishForms, Markers: strings.Fields(
		"ve bir bu icin ile degil olarak olan gibi daha cok sonra yok veya ama kadar tum yeni sadece yeniden gerekir")},
}

// Writes reports whether a word is in the language's script, and long enough to have forms.
func (l Language) Writes(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.Is(l.script, first) && utf8.RuneCountInString(word) >= 3
}

func stemWith(stemmer func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stemmer(env)
	return env.Current()
}

// shortI is where folding has made an ending's й into и.
var shortI = regexp.MustCompile(`([аеиоуыя])и((?:ся|те|тесь)?)$`)

func russianForms(word string) func(string) bool {
	stemOf := func(word string) string { return stemWith(russian.Stem, shortI.ReplaceAllString(word, "${1}й$2")) }
	stem := stemOf(word)
	start := strings.ReplaceAll(stem, "й", "и")
	// The stemmer cuts some nouns as if they were verbs, as it does систем.
	return func(other string) bool {
		ending, begins := strings.CutPrefix(other, start)
		return begins && (ending == "" || stemOf(other) == stem || russianEnding.MatchString(ending))
	}
}

var russianEnding = regexp.MustCompile(`^([аяуюеыи]|[ое][мви]|[ая](м|ми|х))$`)

// arabicForms also takes off the attached words that the stemmer leaves on.
func arabicForms(word string) func(string) bool {
	bare := withAffixes(word, 3, arabicPrefix, arabicSuffix)
	stem := stemWith(arabic.Stem, word)
	return func(other string) bool {
		return bare(other) || strings.Contains(other, stem) && stemWith(arabic.Stem, other) == stem
	}
}

var (
	arabicPrefix = regexp.MustCompile(`^[وف]?([بك]?(ال)?|لل?)$`)
	arabicSuffix = regexp.MustCompile(`^(ه|ا|ات|ان|ون|ين|ي|يه|(ت|ات)?(ه|ها|هم|ك|كم|نا))?$`)
	hebrewPrefix = regexp.MustCompile(`^ו?(ש|כש)?([בלכ]|מ?ה|מ)?$`)
	// Folding has made final letters ordinary ones.
	hebrewSuffix  = regexp.MustCompile(`^(ימ|ות|ה|ת|י|ו|נו|יו|יה|יהמ)?$`)
	turkishSuffix = regexp.MustCompile(`^(l[ae]r)?(s?[iu]|[iu]?[mn]([iu]z)?)?([yn]?[aeiu]|n?[dt][ae](n|ki)?|n?[iu]n|y?l[ae])?([dt][iu]r)?$`)
	noAffix       = regexp.MustCompile(`^$`)
)

func hebrewForms(word string) func(string) bool {
	return withAffixes(word, 3, hebrewPrefix, hebrewSuffix)
}

// Snowball's Turkish needs the dots and cedillas that folding takes away.
func turkishForms(word string) func(string) bool {
	soft := strings.NewReplacer("g", "k", "b", "p", "d", "t")
	forms := withAffixes(word, 4, noAffix, turkishSuffix)
	last := len(word) - 1
	return func(other string) bool {
		// A last consonant softens before a vowel: yedek, yedeği.
		softened := len(other) > len(word) && other[:last] == word[:last] && soft.Replace(other[last:last+1]) == word[last:]
		return forms(other) || softened && forms(word+other[len(word):])
	}
}

// germanForms takes in the compounds that end with the word.
func germanForms(word string) func(string) bool {
	const shortestEnd, shortestStart = 4, 3
	stem := stemWith(german.Stem, word)
	return func(other string) bool {
		at := strings.LastIndex(other, stem)
		fits := at == 0 || at >= shortestStart && len(stem) >= shortestEnd
		return fits && stemWith(german.Stem, other[at:]) == stem
	}
}

// withAffixes tests for words that have the same base, with any prefix and suffix.
func withAffixes(word string, shortestBase int, prefix, suffix *regexp.Regexp) func(string) bool {
	var bases []string
	for start := range word {
		if !prefix.MatchString(word[:start]) {
			continue
		}
		for length := range word[start:] + " " {
			base := word[start : start+length]
			long := base == word || utf8.RuneCountInString(base) >= shortestBase
			if long && suffix.MatchString(word[start+length:]) {
				bases = append(bases, base)
			}
		}
	}
	return func(other string) bool {
		for _, base := range bases {
			before, after, found := strings.Cut(other, base)
			if found && prefix.MatchString(before) && suffix.MatchString(after) {
				return true
			}
		}
		return false
	}
}
