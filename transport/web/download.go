package web

import (
	"mime"
	"net/http"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
)

// download streams the whole book, as the dump tool writes it.
func (v *view) download(w http.ResponseWriter, r *http.Request) error {
	format, err := exchange.ParseFormat(r.URL.Query().Get("format"))
	if err != nil {
		return err
	}
	b, err := v.open(r)
	if err != nil {
		return err
	}
	contentType := "text/markdown; charset=utf-8"
	if format == exchange.JSON {
		contentType = "application/json"
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": exchange.FileName(b, book.Root, format)}))
	if r.Method == http.MethodHead {
		return nil
	}
	if err := exchange.Write(w, b, format, exchange.Selection{}); err != nil {
		v.logger.Warn("a download broke off", "book", b.Slug(), "error", err)
		panic(http.ErrAbortHandler) // so that part of a book is never saved as all of it
	}
	return nil
}
