package pool

import (
	"bytes"
	"context"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/driver/pgdriver"
)

// batchBytes bounds a Copier's memory.
const batchBytes = 2 << 20

// Copier sends rows to a table with COPY, in batches. Between batches the
// connection is free, so several copiers can share it.
type Copier struct {
	conn   *Conn
	target string
	batch  []byte
}

// Copier returns one for a target such as "table (column, column)".
func (c *Conn) Copier(target string) *Copier { return &Copier{conn: c, target: target} }

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Int, Text, OptionalText and Bytes each add one field to the current row.
func (w *Copier) Int(n int64) *Copier {
	w.batch = append(strconv.AppendInt(w.batch, n, 10), '\t')
	return w
}

func (w *Copier) Text(text string) *Copier {
	w.batch = append(append(w.batch, copyEscapes.Replace(text)...), '\t')
	return w
}

// OptionalText adds NULL for "".
func (w *Copier) OptionalText(text string) *Copier {
	if text != "" {
		return w.Text(text)
	}
	w.batch = append(w.batch, "\\N\t"...)
	return w
}

func (w *Copier) Bytes(data []byte) *Copier {
	w.batch = append(hex.AppendEncode(append(w.batch, `\\x`...), data), '\t')
	return w
}

// EndRow completes the current row, and sends the batch if it is full.
func (w *Copier) EndRow(ctx context.Context) error {
	w.batch[len(w.batch)-1] = '\n'
	if len(w.batch) < batchBytes {
		return nil
	}
	return w.Flush(ctx)
}

// Flush sends the rows that are left.
func (w *Copier) Flush(ctx context.Context) error {
	if len(w.batch) == 0 {
		return nil
	}
	rows := bytes.NewReader(w.batch)
	w.batch = w.batch[:0]
	return w.conn.Run(ctx, func(ctx context.Context, db *bun.DB) error {
		conn, err := db.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		_, err = pgdriver.CopyFrom(ctx, conn, rows, "COPY "+w.target+" FROM STDIN")
		return err
	})
}
