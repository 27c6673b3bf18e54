package folderbook

import (
	"path"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// pathSpace is the UUID namespace of ids that follow from a path. Notes link to
// such ids, so it never changes.
var pathSpace = uuid.MustParse("7c0f5a0e-3b1d-4f6a-9d52-6e8b1a4c9f37")

// idOfPath returns an id that is the same in every clone, and that no other node has.
func (a *assembly) idOfPath(name string, within ...string) book.ID {
	key := strings.Join(append([]string{a.name, norm.NFC.String(name)}, within...), "\x00")
	for ; ; key += "\x00" {
		id := book.ID(uuid.NewSHA1(pathSpace, []byte(key)))
		if _, taken := a.Places[id]; !taken && a.originals[id] == nil {
			return id
		}
	}
}

// OrderOfName returns the order key of a file or folder that states none. Such
// keys come after those of notes, and sort in any letter case with 2 before 10.
// Each follows from its name alone, so a new file moves no other.
func OrderOfName(name string) string {
	const afterNotes = 10_000
	var key strings.Builder
	key.WriteString(book.OrderAt(afterNotes))
	for rest := []rune(folded(name)); len(rest) > 0; {
		run := 0
		for run < len(rest) && '0' <= rest[run] && rest[run] <= '9' {
			run++
		}
		if run == 0 {
			key.WriteString(book.OrderAt(int(rest[0])))
			rest = rest[1:]
			continue
		}
		digits := strings.TrimLeft(string(rest[:run]), "0")
		key.WriteString(book.OrderAt('0') + book.OrderAt(len(digits)))
		for _, digit := range digits {
			key.WriteString(book.OrderAt(int(digit - '0')))
		}
		rest = rest[run:]
	}
	return key.String()
}

func folded(name string) string { return strings.Map(unicode.ToLower, norm.NFC.String(name)) }

func titleOf(folder string) string {
	return strings.TrimSpace(book.OneLine(norm.NFC.String(path.Base(folder))))
}

// nameOf returns the last element of a path, or "" for none.
func nameOf(folder string) string { return folder[strings.LastIndexByte(folder, '/')+1:] }

func stem(file string) string {
	name := path.Base(file)
	if mdimport.IsMarkdown(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}
