// Package meaning compares texts by what they mean. It cuts notes into passages,
// has a model turn those into vectors, and keeps a book's vectors in memory.
package meaning

import "context"

// Model turns texts into vectors. It is safe for concurrent use.
type Model interface {
	// Embed returns one vector for each text. With no text it only names the model.
	// Its error is one line that a user can act on. With a *RefusedError the
	// answer still has the vectors of the other texts.
	Embed(ctx context.Context, texts []string) (Embedded, error)
}

// Embedded is a model's answer.
type Embedded struct {
	// Model names what made the vectors, and differs whenever they would.
	// Vectors of different names are never compared.
	Model string
	// Vectors has nil for a text in a script that the model does not know.
	Vectors [][]float32
}

// RefusedError says that a model works, but not for some texts.
type RefusedError struct {
	// Texts are those that it refused.
	Texts []string
	// Err is the reason for one of them.
	Err error
}

func (e *RefusedError) Error() string { return e.Err.Error() }

func (e *RefusedError) Unwrap() error { return e.Err }
