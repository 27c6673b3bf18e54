package words

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns what the English forms of a folded word have in common.
func Stem(word string) string {
	if base, found := irregular[word]; found {
		word = base
	}
	// Every ending that the stemmer changes closes with one of these letters.
	const lastLetters = "cdegilmnrsty"
	if len(word) < 3 || strings.IndexByte(lastLetters, word[len(word)-1]) < 0 {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// irregular maps the forms that no suffix rule reaches to their base. Those that
// are as often another word, such as "left", "saw" and "bit", are not listed.
var irregular = func() map[string]string {
	bases := map[string]string{}
	for family := range strings.FieldsSeq(`
		become,became begin,began,begun break,broke,broken bring,brought build,built buy,bought
		catch,caught choose,chose,chosen come,came deal,dealt draw,drew,drawn drink,drank,drunk
		drive,drove,driven eat,ate,eaten fall,fell,fallen feel,felt fight,fought find,found fly,flew,flown
		forbid,forbade,forbidden forget,forgot,forgotten freeze,froze,frozen get,got,gotten give,gave,given
		go,goes,went,gone grow,grew,grown hear,heard hide,hid,hidden hold,held keep,kept know,knew,known
		lose,lost make,made mean,meant meet,met override,overrode,overridden pay,paid ride,rode,ridden
		run,ran say,said see,seen seek,sought sell,sold send,sent show,shown sing,sang,sung sleep,slept
		speak,spoke,spoken spend,spent stand,stood steal,stole,stolen swim,swam take,took,taken teach,taught
		tell,told think,thought throw,threw,thrown understand,understood wear,wore,worn win,won
		write,wrote,written
		child,children foot,feet index,indices man,men mouse,mice tooth,teeth woman,women`) {
		forms := strings.Split(family, ",")
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
}()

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
		and or but if then than so as because while also too very just please
		of in on at to for from by with about into`) {
		set[word] = true
	}
	return set
}()
