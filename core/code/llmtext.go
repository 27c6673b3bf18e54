package code

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const llmTextOpening = `<Outline>
# A file is "path (lines)". Under it, an entry is "type_name line", indented one space per level.
# <pN> stands for a folder, and a short type for a long one, as listed.

`

func appendLLMText(out []byte, files []*listed, filesOnly bool) []byte {
	const typicalFileBytes = 400
	out = append(slices.Grow(out, len(files)*typicalFileBytes), llmTextOpening...)
	folders := pathVariables(files)
	if len(folders) > 0 {
		out = append(out, "# Path variables\n"...)
	}
	for i, folder := range folders {
		out = fmt.Appendf(out, "<p%d>=%s\n", i+1, oneLine(folder))
	}
	out, short := appendAbbreviations(out, files)
	out = append(out, "# Files\n"...)
	for _, file := range files {
		if len(file.entries) > 0 || (filesOnly && file.Parsed != nil) {
			path := file.Path
			if i := slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder) }); i >= 0 {
				path = fmt.Sprintf("<p%d>%s", i+1, path[len(folders[i]):])
			}
			out = append(file.appendHeading(out, path), '\n')
		}
		eachEntry(file.entries, 0, func(e entry, level int, _ bool) {
			out = append(appendSpaces(out, level), short[e.Type]...)
			out = appendName(out, e.Node)
			out = append(appendInt(append(out, ' '), e.Start.Row+1), '\n')
		})
		out = file.appendProblem(out)
	}
	return append(out, "</Outline>\n"...)
}

// pathVariables returns the folders worth a variable, longest first.
func pathVariables(files []*listed) []string {
	const leastFiles, leastLength = 3, 11
	var folders []string
	counts := map[string]int{}
	for _, file := range files {
		for at, char := range file.Path {
			if char != '/' || file.Parsed == nil {
				continue
			}
			folder := file.Path[:at]
			if counts[folder]++; counts[folder] == 1 {
				folders = append(folders, folder)
			}
		}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return counts[folder] < leastFiles || units(folder) < leastLength })
	slices.SortStableFunc(folders, func(a, b string) int { return units(b) - units(a) })
	var taken []string
	for _, folder := range folders {
		if !slices.ContainsFunc(taken, func(longer string) bool { return strings.HasPrefix(longer, folder) }) {
			taken = append(taken, folder)
		}
	}
	return taken
}

// appendAbbreviations lists the types worth shortening, and returns how every type is written.
func appendAbbreviations(out []byte, files []*listed) ([]byte, map[string]string) {
	const leastEntries, leastLength = 5, 9
	var types []string
	counts := map[string]int{}
	for _, file := range files {
		eachEntry(file.entries, 0, func(e entry, _ int, _ bool) {
			if counts[e.Type]++; counts[e.Type] == 1 {
				types = append(types, e.Type)
			}
		})
	}
	written := make(map[string]string, len(types))
	heading := "# Type abbreviations\n"
	for _, long := range types {
		written[long] = long
		if counts[long] >= leastEntries && len(long) >= leastLength {
			written[long] = abbreviate(long)
			out = fmt.Appendf(out, "%s%s=%s\n", heading, written[long], long)
			heading = ""
		}
	}
	return out, written
}

func abbreviate(nodeType string) string {
	switch nodeType {
	case "function_declaration":
		return "fn"
	case "class_declaration":
		return "cls"
	case "interface_declaration":
		return "ifc"
	case "method_definition":
		return "mth"
	case "statement_block":
		return "blk"
	case "class_body":
		return "cb"
	case "interface_body":
		return "ib"
	case "lexical_declaration":
		return "let"
	}
	return nodeType[:3]
}

// appendName squeezes the lists of imports and exports into one short word.
func appendName(out []byte, n *Node) []byte {
	const longest, cutTo = 30, 27
	if n.Name == "" || n.Name == n.Type {
		return out
	}
	out = append(out, '_')
	if n.Type != "import_statement" && n.Type != "export_statement" {
		return append(out, n.Name...)
	}
	length, cut := 0, 0
	for _, char := range n.Name {
		if char == '{' || char == '}' || unicode.IsSpace(char) {
			continue
		}
		if char == ',' {
			char = '_'
		}
		out = utf8.AppendRune(out, char)
		if length += utf16.RuneLen(char); length <= cutTo {
			cut = len(out)
		} else if length > longest {
			return append(out[:cut], "..."...)
		}
	}
	if length == 0 {
		return out[:len(out)-1]
	}
	return out
}

// units is the length of text in UTF-16 code units.
func units(text string) int {
	length := 0
	for _, char := range text {
		length += utf16.RuneLen(char)
	}
	return length
}
