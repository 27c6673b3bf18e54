package markdown

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const (
	extension    = ".md"
	maxNameBytes = 100
	// unportable are refused by Windows, or break an Obsidian link.
	unportable = `/\:*?"<>|#^[]`
)

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// portableName turns a title into a name that every file system takes, and
// that import does not skip.
func portableName(title string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(unportable, r) || !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, title)
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	if len(name) > maxNameBytes {
		end := maxNameBytes
		for !utf8.RuneStart(name[end]) {
			end--
		}
		name = name[:end]
	}
	name = cmp.Or(strings.Trim(name, ". "), "untitled")
	if windowsDevice.MatchString(name) || skipped(name) {
		return "_" + name
	}
	return name
}

// foldName is equal for names that some file system takes for the same.
func foldName(name string) string { return norm.NFC.String(cases.Fold().String(strings.ToUpper(name))) }

// namer hands out the distinct names of one folder.
type namer struct {
	taken map[string]bool
	tried map[string]int
}

// next returns the first name for a title that is free here and that fits.
func (n *namer) next(title string, fits func(name string) bool) string {
	plain := portableName(title)
	for key := foldName(plain); ; {
		name := plain
		if n.tried[key]++; n.tried[key] > 1 {
			name += " " + strconv.Itoa(n.tried[key])
		}
		// The folder "a.md" and the file of "a" would clash.
		bare, file := foldName(name), foldName(name+extension)
		if !n.taken[bare] && !n.taken[file] && fits(name) {
			n.taken[bare], n.taken[file] = true, true
			return name
		}
	}
}

func stem(file string) string {
	name := path.Base(file)
	if mdimport.IsMarkdown(name) && !mdimport.IsBareRuleFile(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

func titleOfName(name string) string { return fitTitle(norm.NFC.String(name)) }

// fitTitle makes any text one non-empty line within the limit for titles.
func fitTitle(text string) string {
	title := strings.TrimSpace(book.OneLine(strings.TrimSpace(text)))
	if utf8.RuneCountInString(title) > book.MaxTitleChars {
		title = string([]rune(title)[:book.MaxTitleChars-1]) + "…"
	}
	return title
}

// compareNames sorts as file managers do: in any letter case, and 2 before 10.
func compareNames(a, b string) int {
	a, b = strings.ToLower(stem(a)), strings.ToLower(stem(b))
	for a != "" && b != "" {
		x, y := firstRun(a), firstRun(b)
		a, b = a[len(x):], b[len(y):]
		order := 0
		if isDigit(x[0]) && isDigit(y[0]) {
			x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
			order = cmp.Compare(len(x), len(y))
		}
		if order = cmp.Or(order, strings.Compare(x, y)); order != 0 {
			return order
		}
	}
	return strings.Compare(a, b)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// firstRun returns the digits, or the other characters, that text starts with.
func firstRun(text string) string {
	end := 1
	for end < len(text) && isDigit(text[end]) == isDigit(text[0]) {
		end++
	}
	return text[:end]
}
