package code

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// printSymbol prints the source of every declaration that symbol names.
func printSymbol(files []*listed, symbol string, room int, shown func(target string)) (string, error) {
	known := map[string]bool{}
	var problems []byte
	for _, file := range files {
		problems = file.appendProblem(problems)
		for d := range everyDeclaration(file.declarations()) {
			for _, name := range d.Names {
				known[name] = true
			}
		}
	}
	problemLines := cutLines(string(problems), room/4, "problem lines")
	names := slices.Sorted(maps.Keys(known))
	wanted := matchNames(symbol, names)
	if len(wanted) == 0 {
		return "", fault.NotFound.Errorf("no declaration %s in the files that match%s", book.Quote(symbol), strings.TrimSpace(suggest(symbol, names, ".")+"\n"+problemLines))
	}
	var out []byte
	for _, file := range files {
		for d := range everyDeclaration(file.declarations()) {
			if i := slices.IndexFunc(d.Names, func(name string) bool { _, found := slices.BinarySearch(wanted, name); return found }); i >= 0 {
				if len(out) > 0 {
					out = append(out, '\n')
				}
				out = d.appendLines(fmt.Appendf(out, "%s:", oneLine(file.Path)))
				out = fmt.Appendf(out, " %s\n%s\n", oneLine(d.Names[i]), strings.ToValidUTF8(d.Source, "\ufffd"))
				if shown != nil && file.AnchorPath != "" {
					shown(file.AnchorPath + "#" + d.Names[i])
				}
			}
		}
	}
	room -= utf8.RuneCountInString(problemLines)
	return cutLines(string(out), room, "lines: ask for a member as Type.Member, for fewer files, or run `outline-mcp code`") + problemLines, nil
}

func (f *listed) declarations() []Declaration {
	if f.Parsed == nil {
		return nil
	}
	return f.Parsed.Declarations
}

// cutLines keeps the whole lines that fit, and says how many more there are.
func cutLines(text string, room int, what string) string {
	if utf8.RuneCountInString(text) <= room {
		return text
	}
	end := 0
	room -= roomForNotice
	for line := range strings.Lines(text) {
		if room -= utf8.RuneCountInString(line); room < 0 {
			break
		}
		end += len(line)
	}
	return fmt.Sprintf("%s# Cut to fit the reply, with %d more %s.\n", text[:end], strings.Count(text[end:], "\n"), what)
}
