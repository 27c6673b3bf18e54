package call

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
)

// Disk returns the caller's access to the server's disk. A caller with a list of
// books has none, since the folder holds what others have exported from any book.
func (c *Call) Disk() files.Access {
	if !service.SeesAll(c.Ctx) {
		return files.Access{}
	}
	if !c.Files.Allowed() && c.Connection.Local {
		return files.Unconfined()
	}
	return c.Files
}

// AnswersInline reports whether an export is the reply rather than a file.
func (c *Call) AnswersInline(asked bool) bool {
	return asked || service.CheckWritable(c.Ctx) != nil || !c.Disk().Allowed()
}

var ErrNoOutputDir = fault.Invalid.Errorf("output_dir is missing: name the folder to write to, or pass inline: true to get the content as the reply")

// Inline makes what export writes the whole reply. A cut export would lose data
// when imported, so one over the bound is refused; less says how to ask for less.
func (c *Call) Inline(less string, export func(io.Writer) error) error {
	text := cappedText{room: utf8.UTFMax * c.Out.Bound()}
	err := export(&text)
	if errors.Is(err, errNoRoom) || err == nil && !c.Out.Whole(text.String()) {
		return fault.Invalid.Errorf("the export is longer than the reply bound of %d characters, and an export is never cut. %s For a whole book, run `outline-mcp export` or use the download in the browser view.",
			c.Out.Bound(), less)
	}
	return err
}

var errNoRoom = errors.New("no room left")

// cappedText stops an export that cannot fit, so that a large book is not rendered in vain.
type cappedText struct {
	text strings.Builder
	room int
}

func (t *cappedText) Write(p []byte) (int, error) {
	if t.room -= len(p); t.room < 0 {
		return 0, errNoRoom
	}
	return t.text.Write(p)
}

func (t *cappedText) String() string { return t.text.String() }
