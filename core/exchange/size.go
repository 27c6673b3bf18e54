package exchange

import (
	"io"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// CheckFileSize refuses a file that is too large for the import tool.
func CheckFileSize(size int64) error {
	if size > MaxFileBytes {
		return fault.Invalid.Errorf("it is larger than the limit of %d MiB: use `outline-mcp import` on the command line, which has none", MaxFileBytes>>20)
	}
	return nil
}

// MaxFileBytes is the most that the import tool reads.
const MaxFileBytes = 256 << 20

// cappedReader fails once its source has given more than the import tool reads.
type cappedReader struct {
	source io.Reader
	size   int64
}

func (c *cappedReader) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.size += int64(n)
	if tooLarge := CheckFileSize(c.size); tooLarge != nil {
		return 0, tooLarge
	}
	return n, err
}
