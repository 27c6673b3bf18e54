package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func anyNode(*book.Book, *book.Node) bool { return true }

func bearingOf(prompt string, books ...*book.Book) Bearing {
	var sources []Source
	for _, b := range books {
		sources = append(sources, Source{Index: new(Index), Book: b})
	}
	return BearingOn(sources, prompt, anyNode, 8)
}

func TestAFirstPromptBuildsNoIndexAndRanksAsLaterOnesDo(t *testing.T) {
	for prompt, b := range map[string]*book.Book{
		"the child that died went to parseHTTPHeader in v1.2.3": outline(t,
			"Dying children | They go to parse_http_header.", "Versions | 1.2.3 is gone.", "Other | Nothing that is asked for."),
		"сборка сервера":   outline(t, "Сборки | Для серверов.", "Тесты | Другое."),
		"キャッシュを削除する":       outline(t, "キャッシュ | 毎晩削除します。", "配備 | 金曜は禁止。"),
		"Bank wiederholen": outline(t, "Die Datenbank | Sie ist nicht für die Tests und wird mit der Zeit wiederholt.", "Der Rest | Er ist frei."),
	} {
		source := []Source{{Index: new(Index), Book: b}}
		first := BearingOn(source, prompt, anyNode, 8)
		if built, isGerman := source[0].Index.Weight() > 0, strings.HasPrefix(prompt, "Bank"); built != isGerman {
			t.Errorf("%s: the index was built: %t", prompt, built)
		}
		second := BearingOn(source, prompt, anyNode, 8)
		if source[0].Index.Weight() == 0 {
			t.Errorf("%s: a second prompt built no index", prompt)
		}
		if len(first.Hits) == 0 || fmt.Sprint(first) != fmt.Sprint(second) {
			t.Errorf("%s: first %v, then %v", prompt, first, second)
		}
	}
}

func TestAPromptNeedsEvidence(t *testing.T) {
	b := outline(t,
		"Refunds go through the ledger | Never call the gateway directly.",
		"Fix flaky tests at once | Do not add a retry.",
		"インデックスの再構築 | 夜間にだけ実行する。",
		"Kafka topics | They are created by Terraform.")
	for prompt, speaks := range map[string]bool{
		"add an endpoint that refunds an order through the gateway": true,
		"インデックスを再構築して":                                              true,
		"このインデントを直して":                                               false,
		"kafka":                                                     true,
		"":                                                          false,
		"ok, fix it":                                                false,
		"what is it that they do?":                                  false,
		"write a haiku on gateways":                                 false,
		strings.Repeat("noise ", 5000) + "why do refunds skip the ledger": true,
	} {
		if got := bearingOf(prompt, b); got.Strength >= 1 != speaks {
			t.Errorf("%.60q has strength %.2f", prompt, got.Strength)
		}
	}
}

func TestAShortPromptIsAnsweredIfANoteOfAnyLayerHasAllOfIt(t *testing.T) {
	filler := strings.Repeat(" Some more prose.", 60)
	notes := outline(t, "Fonts | They come from our server.", "Lunch | It is at noon.")
	manual := outline(t, slices.Concat(
		[]string{"TLS | A proxy adds it.", "Operations | Run the server behind a proxy." + filler},
		slices.Repeat([]string{"Other | The server starts." + filler}, 150))...)
	for prompt, speaks := range map[string]bool{
		"how do I proxy the server": true,
		"how do I proxy the socket": false,
		"run the server":            false,
	} {
		if got := bearingOf(prompt, notes, manual); got.Strength >= 1 != speaks {
			t.Errorf("%q has strength %.2f", prompt, got.Strength)
		}
	}
}

func TestALaterLayerChangesNoScoreAndLosesNearTies(t *testing.T) {
	const prompt = "rotate the signing key"
	notes := outline(t, "Signing key | Rotate it in the vault, and tell the release team.", "Other | Unrelated.")
	documents := outline(t, "Signing key | Rotate it.", "Keys | A key is a key.", "More | Unrelated.")
	alone, layered := bearingOf(prompt, notes), bearingOf(prompt, notes, documents)
	if best := layered.Hits[0]; best.Book != notes || best.Score != alone.Hits[0].Score || layered.Strength < alone.Strength {
		t.Errorf("alone %v, layered %v", alone, layered)
	}
	if !slices.ContainsFunc(layered.Hits, func(h Hit) bool { return h.Book == documents }) {
		t.Error("the later layer has no hit")
	}
	if best := bearingOf(prompt, outline(t, "Keyboards | The any key.", "Other | Unrelated."), documents).Hits[0]; best.Book != documents {
		t.Errorf("a far better hit of the later layer lost to %q", best.Node.Title)
	}
}

func TestSearchPrefersTheEarlierLayerOnlyAmongNearEqualHits(t *testing.T) {
	notes := outline(t, "Signing key | Rotate it in the vault.", "Other | A key.")
	documents := outline(t, "Signing key | Rotate it.")
	sources := []Source{{Index: new(Index), Book: notes}, {Index: new(Index), Book: documents}}
	for layered, want := range map[bool][]*book.Book{false: {documents, notes, notes}, true: {notes, documents, notes}} {
		var got []*book.Book
		for _, hit := range Across(sources, Query{Text: "rotate signing key", Layered: layered}).Hits {
			got = append(got, hit.Book)
		}
		if !slices.Equal(got, want) {
			t.Errorf("layered %t: the hits are in the wrong order", layered)
		}
	}
}
