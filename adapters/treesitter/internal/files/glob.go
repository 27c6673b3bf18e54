package files

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	mostAlternatives = 1000
	longestPattern   = 4096
)

var errTooManyAlternatives = errors.New("its braces make over 1000 alternatives: use wildcards")

// expandBraces spells out {a,b} and {1..3}.
func expandBraces(pattern string) ([]string, error) {
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		start, end, choices := firstBraces(next)
		if choices == nil {
			done = append(done, next)
		}
		if len(done)+len(todo)+len(choices) > mostAlternatives {
			return nil, errTooManyAlternatives
		}
		for _, choice := range choices {
			todo = append(todo, next[:start]+choice+next[end:])
		}
	}
	slices.Sort(done)
	return slices.Compact(done), nil
}

// firstBraces finds the first innermost braces that offer a choice.
func firstBraces(pattern string) (start, end int, choices []string) {
	var open []int
	for i := 0; i < len(pattern); i++ {
		switch {
		case pattern[i] == '\\':
			i++
		case pattern[i] == '{':
			open = append(open, i)
		case pattern[i] == '}' && len(open) > 0:
			start, open = open[len(open)-1], open[:len(open)-1]
			if choices = braceChoices(pattern[start+1 : i]); choices != nil {
				return start, i + 1, choices
			}
		}
	}
	return 0, 0, nil
}

func braceChoices(inner string) []string {
	if strings.Contains(inner, ",") {
		return strings.Split(inner, ",")
	}
	from, to, _ := strings.Cut(inner, "..")
	low, errLow := strconv.ParseUint(from, 10, 32)
	high, errHigh := strconv.ParseUint(to, 10, 32)
	if errLow != nil || errHigh != nil {
		return nil
	}
	var numbers []string
	for n := min(low, high); n <= max(low, high) && len(numbers) <= mostAlternatives; n++ {
		number := strconv.FormatUint(n, 10)
		if from[0] == '0' {
			number = strings.Repeat("0", max(0, len(from)-len(number))) + number
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// segment matches one name of a path.
type segment struct {
	globstar bool
	// literal is the name without escapes. It always matches, so that a folder
	// called [id] or (group) needs none.
	literal string
	// glob is "" if the segment has no wildcard.
	glob string
	// include stands in for a glob with groups such as @(a|b), and exclude for !(a|b).
	include, exclude *regexp.Regexp
	// source, if set, decides in place of the glob.
	source func(name string) bool
}

func parseSegment(text string) (s segment, err error) {
	if text == "**" {
		return segment{globstar: true}, nil
	}
	var literal []byte
	extended := false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '\\' && i+1 < len(text):
			i++
		case strings.IndexByte("?*+@!", char) >= 0 && strings.HasPrefix(text[i+1:], "("):
			s.glob, extended = text, true
		case strings.IndexByte("?*[", char) >= 0:
			s.glob = text
		}
		literal = append(literal, text[i])
	}
	s.literal, s.glob = string(literal), expandClasses(s.glob)
	if !extended {
		return s, nil
	}
	if s.include, err = regexp.Compile(extendedGlob(s.glob, false)); err == nil && strings.Contains(text, "!(") {
		s.exclude, err = regexp.Compile(extendedGlob(s.glob, true))
	}
	if err != nil {
		return s, errors.New("a bracket is not closed: close it, or escape it with a backslash")
	}
	return s, nil
}

// extendedGlob translates a glob to a regular expression. Those cannot negate, so
// !(a|b) becomes "anything" in one expression, and (a|b) in a second that excludes.
func extendedGlob(glob string, excluding bool) string {
	out := "^(?s:"
	var closers []string
	for i := 0; i < len(glob); i++ {
		switch char := glob[i]; {
		case char == '\\' && i+1 < len(glob):
			i++
			out += regexp.QuoteMeta(glob[i : i+1])
		case strings.IndexByte("?*+@!", char) >= 0 && strings.HasPrefix(glob[i+1:], "("):
			closer := ")" + strings.Trim(string(char), "@!")
			if char == '!' && !excluding {
				closer = "|.*)"
			}
			out, closers = out+"(?:", append(closers, closer)
			i++
		case char == ')' && len(closers) > 0:
			out, closers = out+closers[len(closers)-1], closers[:len(closers)-1]
		case char == '|' && len(closers) > 0:
			out += "|"
		case char == '*':
			out += ".*"
		case char == '?':
			out += "."
		case char == '[' && strings.Contains(glob[i:], "]"):
			class, _, _ := strings.Cut(glob[i:], "]")
			out += strings.Replace(class, "[!", "[^", 1) + "]"
			i += len(class)
		default:
			out += regexp.QuoteMeta(glob[i : i+1])
		}
	}
	return out + ")$"
}

func (s *segment) matches(name string) bool {
	switch {
	case name == s.literal:
		return true
	case name[0] == '.' && !strings.HasPrefix(s.literal, "."):
		return false
	case s.globstar:
		return true
	case s.source != nil:
		return s.source(name)
	case s.include != nil:
		return s.include.MatchString(name) && (s.exclude == nil || !s.exclude.MatchString(name))
	}
	return s.glob != "" && matchGlob(s.glob, name)
}

// matchGlob matches a glob in which braces are ordinary characters.
func matchGlob(glob, name string) bool {
	if strings.Contains(glob, "{") {
		glob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `{`, `\{`).Replace(glob)
	}
	return doublestar.MatchUnvalidated(glob, name)
}
