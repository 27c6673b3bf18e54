package report_test

import (
	"cmp"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/report"
)

func TestVisibleSpellsOutWhatCanHideText(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\n":                       "",
		"می\u200cخواهم":                "",
		"❤\ufe0f\u200d🔥":               "",
		"a\U000e0041\u202e\x1b\x7f":    `a\U000e0041\u202e\x1b\x7f`,
		"a\u200db":                     `a\u200db`,
		"é\u200c\u200d\u200c":          "é\u200c" + `\u200d\u200c`,
		"😀\ufe01\U000e0158":            `😀\ufe01\U000e0158`,
		"\u3164\u2028\U000e0002\u034f": `\u3164\u2028\U000e0002\u034f`,
	} {
		if got := report.Visible(text); got != cmp.Or(want, text) {
			t.Errorf("Visible(%+q) = %+q", text, got)
		}
	}
}
