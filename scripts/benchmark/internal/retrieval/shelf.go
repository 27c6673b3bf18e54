package retrieval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
)

// shelf is the store that the sets are imported into.
type shelf struct {
	binary *product.Binary
	// variables choose the store and the model.
	variables   []string
	withMeaning bool
}

func newShelf(binary *product.Binary, keptFile string, withMeaning bool) (s shelf, err error) {
	s = shelf{binary: binary, withMeaning: withMeaning}
	if withMeaning {
		s.variables, err = product.ModelVariables()
	}
	if keptFile != "" {
		path, pathErr := filepath.Abs(keptFile)
		s.variables = append(s.variables, "OUTLINE_MCP_DATABASE_URL=sqlite:"+path)
		err = errors.Join(err, pathErr)
	}
	return s, err
}

func (s shelf) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := s.binary.Command(ctx, arguments...)
	command.Env = append(command.Env, s.variables...)
	return command
}

// add makes a book equal to a file. Only text that the store has no vectors for is embedded.
func (s shelf) add(ctx context.Context, slug, bookFile string) error {
	output, err := s.command(ctx, "import", bookFile, "--book", slug, "--force").CombinedOutput()
	if err != nil {
		return fmt.Errorf("import: %w\n%s", err, output)
	}
	if !s.withMeaning {
		return nil
	}
	embed := s.command(ctx, "embeddings", "update", "--book", slug)
	embed.Stderr = os.Stderr // for its progress bar
	return embed.Run()
}
