// Package reply is the one writer of tool results. It keeps each within a bound
// in characters, and cuts listings between items.
package reply

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Result is a finished tool result.
type Result struct {
	Text string
	// Structured says that Text is JSON to be sent as structured content too.
	Structured bool
	IsError    bool
	// Cause is the error of a call that was refused or failed.
	Cause error
}

// trailerRoom is what Room keeps back for the lines that follow a listing.
const trailerRoom = 320

// Writer builds one result.
type Writer struct {
	bound  int
	text   strings.Builder
	chars  int
	items  int
	footer string
	filter func(string) string
	resume *Resume
	result Result
}

// NewWriter returns a writer for at most bound characters.
func NewWriter(bound int) *Writer { return &Writer{bound: bound} }

// Bound returns the most characters that a result may have.
func (w *Writer) Bound() int { return w.bound }

// Room returns how many more characters of items fit.
func (w *Writer) Room() int { return max(0, w.bound-w.chars-Chars(w.footer)-trailerRoom) }

// Print adds text that must be there. Result cuts it as a last resort.
func (w *Writer) Print(text string) {
	w.text.WriteString(text)
	w.chars += Chars(text)
}

// Printf is Print with a format.
func (w *Writer) Printf(format string, args ...any) { w.Print(fmt.Sprintf(format, args...)) }

// Linef starts a new line, unless at the start of one, and prints there.
func (w *Writer) Linef(format string, args ...any) {
	if w.chars > 0 && !strings.HasSuffix(w.text.String(), "\n") {
		w.Print("\n")
	}
	w.Printf(format, args...)
}

// Warn begins a reply with lines of warning. It stops at a quarter of the bound, to leave room for the answer.
func (w *Writer) Warn(lines []string) {
	for i, line := range lines {
		if i > 0 && w.chars+Chars(line) > w.bound/4 {
			w.Print("… more warnings not shown\n")
			return
		}
		w.Printf("%s\n", line)
	}
}

// Resume is the place in a listing at which a reply starts: an item, and a character within it.
type Resume struct{ Offset, Skip int }

// Rest returns what is left of that item.
func (r Resume) Rest(item string) string { return item[len(Cut(item, r.Skip)):] }

// CutLine ends a part of that item with how to get the next.
func (r Resume) CutLine(part string) string {
	return fmt.Sprintf("\n… (cut at the reply bound; the rest comes with offset: %d, skip: %d)\n", r.Offset, r.Skip+Chars(part))
}

// ResumeAt lets a first item that is too long for one reply come in parts.
func (w *Writer) ResumeAt(r Resume) { w.resume = &r }

// Item adds one item of a listing if it fits, and reports whether it did. The
// first item is cut to fit, so that paging always moves on.
func (w *Writer) Item(text string) bool {
	if w.items == 0 && w.resume != nil {
		text = w.resume.Rest(text)
	}
	if Chars(text) > w.Room() {
		if w.items > 0 {
			return false
		}
		if w.shortenHeading(); Chars(text) > w.Room() {
			if text = Cut(text, w.Room()); w.resume != nil {
				text += w.resume.CutLine(text)
			} else {
				text += "… (cut at the reply bound)\n"
			}
		}
	}
	w.items++
	w.Print(text)
	return true
}

// shortenHeading keeps a long title above a listing from taking the room of its
// first item, and of the line that says how to go on.
func (w *Writer) shortenHeading() {
	heading, most := w.text.String(), w.bound/5
	w.text.Reset()
	w.chars = 0
	for line := range strings.Lines(heading) {
		if chars := Chars(line); chars > most {
			line = Cut(line, most/2) + "…" + line[len(Cut(line, chars-most/2)):]
		}
		w.Print(line)
	}
}

// More ends a listing that left items out with the offset that gives the next.
// It prints nothing if none are left.
func (w *Writer) More(noun string, next, total int) {
	if next < total {
		w.Linef("… %d more %s not shown (continue with offset: %d)\n", total-next, noun, next)
	}
}

// Whole makes text the whole result if it is within the bound, and reports whether it is.
func (w *Writer) Whole(text string) bool {
	fits := Chars(text) <= w.bound
	if fits {
		w.text.Reset()
		w.chars = 0
		w.Print(text)
	}
	return fits
}

// JSON makes v the whole result, as text and as structured content. The caller
// has made it fit, with Fit.
func (w *Writer) JSON(v any) error {
	encoded, err := Marshal(v)
	if err != nil {
		return err
	}
	if !w.Whole(string(encoded)) {
		return fmt.Errorf("the result has %d characters, over the reply bound of %d: ask for less, or raise --max-reply", Chars(string(encoded)), w.bound)
	}
	w.result.Structured = true
	return nil
}

// Fit reports whether v, as one more item of a JSON listing, is within the room
// left. If so it takes that room and returns v encoded.
func (w *Writer) Fit(v any) (encoded json.RawMessage, fits bool) {
	encoded, err := Marshal(v)
	chars := utf8.RuneCount(encoded) + 1
	if err != nil || chars > w.Room() {
		return nil, false
	}
	w.chars += chars
	return encoded, true
}

// SetFooter sets a last line that no cut removes.
func (w *Writer) SetFooter(line string) { w.footer = line }

// SetFilter has the finished text pass through filter, which must not lengthen it.
func (w *Writer) SetFilter(filter func(string) string) { w.filter = filter }

// Fail marks the result as an error while keeping its text.
func (w *Writer) Fail() { w.result.IsError = true }

// Result returns what was written.
func (w *Writer) Result() Result {
	const mark = "\n… (cut at the reply bound)"
	text, footer := w.text.String(), w.footer
	if w.filter != nil {
		text, footer = w.filter(text), w.filter(footer)
		w.chars = Chars(text)
	}
	if footer != "" {
		text, footer = strings.TrimSuffix(text, "\n"), "\n"+footer
	}
	if room := w.bound - Chars(footer); w.chars > room {
		text = Cut(text, room-Chars(mark)) + mark
	}
	w.result.Text = text + footer
	return w.result
}

// Marshal encodes v compactly, leaving <, > and & readable.
func Marshal(v any) (json.RawMessage, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, fmt.Errorf("encode the result: %w", err)
	}
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n")), nil
}

// Chars counts characters as the bound does.
func Chars(text string) int { return utf8.RuneCountInString(text) }

// Cut returns the first chars characters of text.
func Cut(text string, chars int) string {
	if len(text) <= chars {
		return text
	}
	for at := range text {
		if chars--; chars < 0 {
			return text[:at]
		}
	}
	return text
}
