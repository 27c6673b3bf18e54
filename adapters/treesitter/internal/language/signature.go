//go:build cgo

package language

import (
	"bytes"
	"strings"
)

const (
	// longestSignature and longestValue are in bytes.
	longestSignature = 600
	longestValue     = 60
)

// signature writes a declaration on one line, without its body and comments.
func (t *table) signature(d *declaration, source string) string {
	var line lineWriter
	for _, part := range d.before {
		t.writePart(&line, part, d, source)
		line.write(" ")
	}
	t.writePart(&line, d.node, d, source)
	text := strings.TrimRight(string(line.text), " ;,")
	if head, bodyLast := strings.CutSuffix(text, elidedBody); bodyLast {
		if text = strings.TrimRight(head, " :=;,"); strings.HasSuffix(text, "=>") {
			text += " …"
		}
	}
	if len(text) > longestSignature {
		text = strings.ToValidUTF8(text[:longestSignature], "") + "…"
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

const elidedBody = "{…}"

func (t *table) writePart(line *lineWriter, part node, d *declaration, source string) {
	written := part.Start()
	part.Walk(func(n node) bool {
		if line.full() {
			return false
		}
		var instead string
		end := n.End()
		switch long := n.End()-n.Start() > longestValue; {
		case n.Start() < written:
			return false
		case n == d.body && n.Is("{"):
			instead, end = " "+elidedBody, n.Parent().End()
		case n == d.body:
			instead = " " + elidedBody
		case n == d.value && (long || strings.Contains(strings.TrimSpace(n.Text()), "\n")):
			instead = " …"
		case long && n.Is(t.annotations...):
			instead = strings.ToValidUTF8(n.Text()[:longestValue], "") + "…"
		case isComment(n) || n.Is("line_continuation") || (n.Is("end") && n.Parent() == d.node):
			instead = " "
		default:
			return true
		}
		line.write(source[written:n.Start()])
		line.write(instead)
		written = end
		return false
	}, func(node) {})
	line.write(source[written:part.End()])
}

// lineWriter joins lines as a formatter would if they fitted on one.
type lineWriter struct {
	text           []byte
	space, newLine bool
}

func (w *lineWriter) full() bool { return len(w.text) > longestSignature+len(elidedBody)+1 }

func (w *lineWriter) write(text string) {
	for i := 0; i < len(text) && !w.full(); i++ {
		char := text[i]
		if continues := char == '\\' && strings.HasPrefix(strings.TrimPrefix(text[i+1:], "\r"), "\n"); char <= ' ' || continues {
			w.space, w.newLine = len(w.text) > 0, w.newLine || char == '\n'
			continue
		}
		if w.space && w.newLine {
			if strings.IndexByte(")]>}", char) >= 0 {
				w.text = bytes.TrimSuffix(w.text, []byte(","))
			}
			w.space = strings.IndexByte(")]>", char) < 0 && bytes.LastIndexAny(w.text[max(0, len(w.text)-1):], "([<") < 0
		}
		if w.space {
			w.text = append(w.text, ' ')
		}
		w.text, w.space, w.newLine = append(w.text, char), false, false
	}
}
