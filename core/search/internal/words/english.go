package words

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns what the English forms of a folded word have in common.
func Stem(word string) string {
	// Every ending that the stemmer changes closes with one of these letters.
	const lastLetters = "cdegilmnrsty"
	if len(word) < 3 || strings.IndexByte(lastLetters, word[len(word)-1]) < 0 {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Common reports whether a folded word only holds an English sentence together.
func Common(word string) bool { return common[word] }

var common = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a an the this that these those some any each such
		i me my we us our you your he him his she her it its they them their
		what which who whom whose when where why how there here
		am is are was were be been being do does did doing have has had having
		will would shall should can could might must
		dont doesnt didnt isnt arent wasnt werent cant not no
		and or but if then than so as because while also too very just
		of in on at to for from by with about into`) {
		set[word] = true
	}
	return set
}()
