package titlewords

import (
	"slices"
	"testing"
)

func TestOf(t *testing.T) {
	for title, want := range map[string][]string{
		"Go言語入門 v2":            {"go", "v2", "入門", "言語", "語入"},
		"Error-handling_ERROR": {"error", "handling"},
		"猫 and 犬":              {"and", "犬", "猫"},
		"データ・ベース":              {"デー", "ベー", "ース", "ータ"},
		"getUserName Éé":       {"getusername", "éé"},
		"हिंदी":                {"हिंदी"},
		"— * \xff":             nil,
		"":                     nil,
	} {
		if got := Of(title); !slices.Equal(got, want) {
			t.Errorf("Of(%q) = %q, want %q", title, got, want)
		}
	}
}

func TestSame(t *testing.T) {
	if !Same(" Errors", "errors ") || Same("C", "C++") {
		t.Error("only case and outer space may differ")
	}
}
