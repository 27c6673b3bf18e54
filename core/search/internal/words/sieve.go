package words

import "unicode/utf8"

// Sieve tells cheaply, by its first letters, that a folded word has none of some
// stems. It passes many other words too. The zero value admits no ASCII word.
type Sieve struct {
	starts [1 << (sieveBytes * bitsPerByte)]bool
}

const sieveBytes, bitsPerByte = 3, 5

// Admit lets every word with this stem pass.
func (s *Sieve) Admit(stem string) {
	// The stemmer may have changed the last letter, as in happy and happi.
	s.admitStart(stem[:min(len(stem), max(2, len(stem)-1), sieveBytes)])
	for form, base := range irregular {
		if base[0] == stem[0] && Stem(base) == stem {
			s.AdmitWord(form)
		}
	}
	if len(stem) == 3 && stem[1:] == "ie" {
		s.AdmitWord(stem[:1] + "ying")
	}
}

// AdmitWord lets one word pass.
func (s *Sieve) AdmitWord(word string) { s.starts[startOf(word)] = true }

func (s *Sieve) admitStart(start string) {
	first := startOf(start)
	for rest := range 1 << (bitsPerByte * (sieveBytes - len(start))) {
		s.starts[first+rest] = true
	}
}

// Passes reports whether a word may have one of the stems, or is not in the Latin script.
func (s *Sieve) Passes(word []byte) bool {
	return s.starts[startOf(word)] || len(word) > 0 && word[0] >= utf8.RuneSelf
}

func startOf[Text string | []byte](word Text) (key int) {
	for i := range sieveBytes {
		key <<= bitsPerByte
		if i < len(word) {
			key |= int(word[i] & (1<<bitsPerByte - 1))
		}
	}
	return key
}
