package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Everyday reports whether a stem is one that any request to a programmer may
// hold, whatever its subject. A few hundred notes are too few to show that.
func Everyday(stem string) bool {
	allOf := func(is func(rune) bool) bool {
		return !strings.ContainsFunc(stem, func(r rune) bool { return !is(r) })
	}
	switch {
	case len(stem) == 1, utf8.RuneCountInString(stem) == 2 && allOf(unicode.IsDigit):
		return true
	case allOf(func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }): // endings and particles
		return true
	}
	return everyday()[stem]
}

var everyday = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(everydayEnglish + everydayProgramming) {
		stems[Stem(word)] = true
	}
	return stems
})

const everydayEnglish = `
	able above across actually add after again against ago all allow almost along already although always another answer anyone
	anything anyway appear around ask away back bad become before begin behind below best better between big bigger bit both
	bring call case change check clear close come continue correct current day difference different done down during each
	earlier early easier easy eight either else end enough even ever every everything exact example explain fact far feel few
	find fine first five fix follow four full get give go good great guess half handle happen hard hello help hey hi high hold
	hour however idea instead keep kind know large larger last late later least leave left less let like line list little long
	longer look lot low make many matter may maybe mean minute more most move much name near need never new next nice nine none
	nothing now number off often ok okay old once one only open option other out over own part people per place point possible pretty
	probably problem put question quick quite rather ready real really reason rest right run same say second see seem set seven
	several short shorter show side simple simpler since six small smaller someone something sometimes soon sorry sort start
	still stop stuff sure take talk tell ten thank thanks thing think though three through time today together tomorrow top try
	turn two under until up use usual versus vs wait want way week well whether whole within without word work write wrong yeah
	year yes yesterday yet
`

const everydayProgramming = `
	argument array bug class code comment component convert create file folder function helper implement local loop method object
	parameter remove rename return script string type update value variable
`
