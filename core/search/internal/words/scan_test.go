package words

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// spell lists the tokens of text, with the overlays in brackets.
func spell(text string) string {
	var tokens []string
	new(Scanner).Scan(text, func(t Token) {
		if t.Kind.Overlays() {
			tokens = append(tokens, "["+string(t.Text)+"]")
		} else {
			tokens = append(tokens, string(t.Text))
		}
	})
	return strings.Join(tokens, " ")
}

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"Plain words, 2 of-them": "plain words 2 of them",
		"parseHTTPServer":        "parse http server [parsehttpserver]",
		"MAX_OPEN __init__":      "max open [maxopen] init [init]",
		"URLs IPv6 sha256Sum":    "urls ipv6 sha256 sum [sha256sum]",
		"ÉtéChaud":               "ete chaud [etechaud]",
		"C++ F# item#1":          "c [c++] f [f#] item 1",
		"DON'T Ann’s we'll 'so'": "dont ann we so",
		"Go言語入門v2":               "go 言 語 [言語] 入 [語入] 門 [入門] v2",
		"葛\U000E0100城 API를":      "葛 城 [葛城] api 를",
		"⚠️ ½ x\xffy":            "1 2 x y",
	} {
		if got := spell(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestHalfWidthKanaReadAsFullWidth(t *testing.T) {
	for kana := 'ｦ'; kana <= 'ﾝ'; kana++ {
		for _, mark := range []string{"", "ﾞ", "ﾟ"} {
			half := strings.Repeat(string(kana)+mark, 2)
			if got, want := spell(half), spell(norm.NFKC.String(half)); got != want {
				t.Errorf("%s gives %q, want %q", half, got, want)
			}
		}
	}
}
