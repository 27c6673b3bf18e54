package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"strconv"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/book"
)

//go:embed templates
var templateFiles embed.FS

//go:embed style.css
var style string

// templates are parsed for the first page, so that a process that serves none pays nothing.
var templates = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"count":  count,
		"digits": digits,
		"line":   book.OneLine,
		"day":    func(t book.Time) string { return t.UTC().Format("2006-01-02") },
		"minute": func(t book.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
	}).ParseFS(templateFiles, "templates/*.html")
})

// render sends a page whole, or nothing.
func render(w http.ResponseWriter, status int, name string, page any) error {
	set, err := templates()
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := set.ExecuteTemplate(&html, name+".html", page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(html.Len()))
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the reader has gone
	return nil
}

// count gives "1 node" or "1,200 nodes"; an irregular plural follows the noun.
func count(n int, noun string, plural ...string) string {
	switch {
	case n == 1:
	case len(plural) > 0:
		noun = plural[0]
	default:
		noun += "s"
	}
	return digits(n) + " " + noun
}

func digits(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
