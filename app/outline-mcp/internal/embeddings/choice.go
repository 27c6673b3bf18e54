// Package embeddings knows which model a user chose for search by meaning, and opens it.
package embeddings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/adrg/xdg"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wholefile"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// The variables, which beat the saved choice.
const (
	SwitchVariable  = "OUTLINE_MCP_EMBEDDINGS"
	ModelVariable   = SwitchVariable + "_MODEL"
	URLVariable     = SwitchVariable + "_URL"
	KeyVariable     = SwitchVariable + "_KEY"
	RuntimeVariable = SwitchVariable + "_RUNTIME"
	TimeoutVariable = SwitchVariable + "_TIMEOUT"
)

// Variables lists them all.
func Variables() []string {
	return []string{SwitchVariable, ModelVariable, URLVariable, KeyVariable, RuntimeVariable, TimeoutVariable}
}

// Choice is a model. The zero value is none.
type Choice struct {
	// Model is a name at URL, or else a folder.
	Model string `json:"model"`
	URL   string `json:"url,omitempty"`
	// KeyVariable names the variable with the endpoint's key, if that is not the usual one.
	KeyVariable string `json:"key_variable,omitempty"`
	// Downloaded says that the folder holds the default model, whose checksums are known.
	Downloaded bool   `json:"downloaded,omitempty"`
	Runtime    string `json:"runtime,omitempty"`
}

// Off reports whether no model is chosen.
func (c Choice) Off() bool { return c == Choice{} }

// Default is the model that is downloaded into the user's data folder.
func Default() Choice {
	return Choice{Model: filepath.Join(xdg.DataHome, "outline-mcp", "models", "all-MiniLM-L6-v2"), Downloaded: true}
}

// Path is where the choice is saved, beside the list of personal books. It is "" for a user with no home.
func Path() string {
	books := bookfile.PersonalPath()
	if books == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(books), "embeddings.json")
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// Current returns the choice in force, and the variable or file that made it.
func Current() (c Choice, source string, err error) {
	state := strings.ToLower(variable(SwitchVariable))
	switch state {
	case "off", "false", "0":
		return Choice{}, SwitchVariable, nil
	case "on", "true", "1", "":
	default:
		return Choice{}, SwitchVariable, fmt.Errorf("%s must be on or off", SwitchVariable)
	}
	c, source = Choice{Model: variable(ModelVariable), URL: variable(URLVariable)}, ModelVariable
	if c.Off() {
		source = Path()
		c, err = Saved()
	}
	if c.Off() && err == nil && state != "" {
		c, source = Default(), SwitchVariable
	}
	if !c.Off() {
		c.Runtime = cmp.Or(variable(RuntimeVariable), c.Runtime)
		_, err = c.patience()
	}
	return c, source, err
}

// patience is how long a search waits for the model. One in this process is
// slow only while it loads on a busy machine, whereas an endpoint may hang.
func (c Choice) patience() (time.Duration, error) {
	const forEndpoint, inProcess = 3 * time.Second, 30 * time.Second
	text := variable(TimeoutVariable)
	switch {
	case text == "" && c.URL != "":
		return forEndpoint, nil
	case text == "":
		return inProcess, nil
	}
	patience, err := time.ParseDuration(text)
	if err != nil || patience <= 0 {
		return 0, fmt.Errorf("%s must be a time, such as 10s", TimeoutVariable)
	}
	return patience, nil
}

// Saved returns what Save was last given.
func Saved() (c Choice, err error) {
	content, err := os.ReadFile(Path())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Choice{}, nil
	}
	if err == nil {
		c, err = parse(content)
	}
	if err != nil {
		return Choice{}, fmt.Errorf("cannot read %s (%w); `outline-mcp embeddings enable` writes it anew", Path(), err)
	}
	return c, nil
}

func parse(content []byte) (c Choice, err error) {
	text, err := textfile.Decode(content)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		return c, err
	}
	if c.Model == "" {
		return c, errors.New("it names no model")
	}
	return c, nil
}

// Save remembers the choice for all of this user's processes.
func (c Choice) Save() error {
	path := Path()
	switch {
	case c.Off():
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	case path == "":
		return fmt.Errorf("there is no home folder to keep the choice in; set %s instead", SwitchVariable)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return wholefile.Write(path, func(w io.Writer) error {
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(c)
	})
}
