package files

import "strings"

// namedClasses spells out the classes that POSIX allows between brackets.
var namedClasses = map[string]string{
	"alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": " \t", "cntrl": "\x01-\x1f\x7f", "digit": "0-9", "graph": `\!-~`,
	"lower": "a-z", "print": " -~", "punct": `\!-/:-@\[-` + "`" + `|}~{`, "space": " \t-\r", "upper": "A-Z", "xdigit": "0-9a-fA-F",
}

// expandClasses writes [[:digit:]_] as [0-9_].
func expandClasses(glob string) string {
	if !strings.Contains(glob, "[:") {
		return glob
	}
	var out strings.Builder
	inBrackets := false
	for i := 0; i < len(glob); i++ {
		name, _, closed := strings.Cut(strings.TrimPrefix(glob[i:], "[:"), ":]")
		switch {
		case glob[i] == '\\' && i+1 < len(glob):
			out.WriteString(glob[i : i+2])
			i++
		case inBrackets && closed && strings.HasPrefix(glob[i:], "[:") && namedClasses[name] != "":
			out.WriteString(namedClasses[name])
			i += len("[:"+name+":]") - 1
		default:
			inBrackets = glob[i] == '[' || inBrackets && glob[i] != ']'
			out.WriteByte(glob[i])
		}
	}
	return out.String()
}
