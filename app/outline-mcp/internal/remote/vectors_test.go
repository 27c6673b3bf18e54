package remote

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

func TestKeptVectorsOutlastATornWrite(t *testing.T) {
	type vectors = map[meaning.Key]meaning.Vector
	ctx, store := t.Context(), new(Client).Store(t.TempDir())
	check := func(err error, model string, want vectors) {
		t.Helper()
		got, loadErr := store.LoadVectors(ctx, "b", model, nil)
		if err := errors.Join(err, loadErr); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v (%v), want %v", got, err, want)
		}
	}
	check(store.SaveVectors(ctx, "b", "m", vectors{{1}: {}}), "m", vectors{{1}: {}})
	check(store.SaveVectors(ctx, "b", "m", vectors{{2}: make([]byte, 30)}), "other", vectors{})
	check(os.Truncate(store.vectorsPath("b"), 33+1+40), "m", vectors{{1}: {}})
	check(store.SaveVectors(ctx, "b", "m", vectors{{3}: {'\n', 9}}), "m", vectors{{1}: {}, {3}: {'\n', 9}})
	check(store.PruneVectors(ctx, "b", map[meaning.Key]bool{{3}: true}), "m", vectors{{3}: {'\n', 9}})
}
