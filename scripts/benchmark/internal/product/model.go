package product

import (
	"errors"
	"os"
)

// ModelVariables returns the NAME=value variables that turn on the model which scripts/bench provides.
func ModelVariables() ([]string, error) {
	model, runtime := os.Getenv("OUTLINE_MCP_TEST_MODEL"), os.Getenv("OUTLINE_MCP_TEST_RUNTIME")
	if model == "" || runtime == "" {
		return nil, errors.New("this needs a model and its runtime, which scripts/bench installs")
	}
	return []string{"OUTLINE_MCP_EMBEDDINGS_MODEL=" + model, "OUTLINE_MCP_EMBEDDINGS_RUNTIME=" + runtime}, nil
}
