package web

import (
	"mime"
	"net/http"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
)

// download streams a book. JSON is all of it. Markdown is for reading, so it
// leaves out what is archived unless asked, and marks what is not in force.
func (v *visit) download() error {
	format, err := exchange.ParseFormat(v.query.Get("format"))
	if err != nil {
		return err
	}
	b, err := v.open()
	if err != nil {
		return err
	}
	contentType, selection := "application/json", exchange.Selection{}
	if format != exchange.JSON {
		contentType, selection = "text/markdown; charset=utf-8", exchange.Selection{OmitRetired: !v.archived, MarkStatus: true}
	}
	v.w.Header().Set("Content-Type", contentType)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": exchange.FileName(b, book.Root, format)}))
	if v.r.Method == http.MethodHead {
		return nil
	}
	if err := exchange.Write(v.w, b, format, selection); err != nil {
		v.Logger.Warn("a download broke off", "book", b.Slug(), "error", err)
		panic(http.ErrAbortHandler) // so that part of a book is never saved as all of it
	}
	return nil
}
