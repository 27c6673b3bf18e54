package words

import "testing"

func FuzzASievePassesEveryWordOfItsStem(f *testing.F) {
	for form := range irregular {
		f.Add(form)
	}
	f.Add("Dying lying skies ties tried happily ugly idly ability possibility using used news a go cafés 1.2.3 lib/x сборки")
	f.Fuzz(func(t *testing.T, text string) {
		new(Scanner).Scan(text, func(token Token) {
			var sieve Sieve
			sieve.Admit(Stem(string(token.Text)))
			if !sieve.Passes(token.Text) {
				t.Errorf("%q does not pass for its stem %q", token.Text, Stem(string(token.Text)))
			}
		})
	})
}

func TestASieveStopsOtherWords(t *testing.T) {
	var sieve Sieve
	sieve.Admit(Stem("refunds"))
	for _, word := range []string{"ledger", "retry", "r"} {
		if sieve.Passes([]byte(word)) {
			t.Errorf("%q passes", word)
		}
	}
}
