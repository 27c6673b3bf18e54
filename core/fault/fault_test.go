package fault

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestAKindSurvivesWrapping(t *testing.T) {
	err := fmt.Errorf("open: %w", Unavailable.Errorf("disk: %w", NotFound.Errorf("gone: %w", io.EOF)))
	if !errors.Is(err, Unavailable) || !errors.Is(err, io.EOF) || errors.Is(err, Invalid) {
		t.Error("errors.Is does not follow the chain")
	}
	if KindOf(err) != Unavailable || KindOf(io.EOF) != "" || err.Error() != "open: disk: gone: EOF" {
		t.Errorf("kind %q, message %q", KindOf(err), err)
	}
}
