package exchange

import (
	"runtime"
	"strings"
	"testing"
)

func TestWhiteSpaceBetweenValuesTakesNoMemory(t *testing.T) {
	const lines = 4 << 20
	text := `{"title":"T",` + strings.Repeat("   \n", lines) + `"nodes":7}`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadJSON(strings.NewReader(text), ReadOptions{})
	runtime.ReadMemStats(&after)
	if err == nil || !strings.HasPrefix(err.Error(), "line 4194305: ") {
		t.Errorf("got %v, want a fault on the last line", err)
	}
	if taken := after.TotalAlloc - before.TotalAlloc; taken > uint64(len(text)/4) {
		t.Errorf("reading %d bytes took %d", len(text), taken)
	}
}

func TestWhiteSpaceInsideTextStays(t *testing.T) {
	gap := strings.Repeat(" ", 50_000)
	document, err := ReadJSON(strings.NewReader(`{"title":"\\\"`+gap+`\\"`+gap+`,"nodes":[]}`), ReadOptions{})
	if err != nil || document.Title() != `\"`+gap+`\` {
		t.Errorf("the title was not kept: %v", err)
	}
}
