package touched

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	maxScriptBytes = 256 << 10
	// maxBrackets bounds the parser's recursion. A stack overflow would end the hook with status 2.
	maxBrackets = 20_000
	// maxNesting bounds sh -c within sh -c.
	maxNesting = 4
	// unknownWord stands for a word that only running the script would tell. No path holds it.
	unknownWord = "\x00"
)

// shell follows a script without running any of it.
type shell struct {
	files *Files
	// dir is the working directory, or "" after a cd to an unknown place.
	dir     string
	nesting int
	// input is the here-document of the command at hand, and inputFile the file of its <.
	input, inputFile string
}

func (s *shell) script(text string) {
	brackets := strings.Count(text, "(") + strings.Count(text, "{") + strings.Count(text, "[")
	if len(text) > maxScriptBytes || brackets > maxBrackets || s.nesting > maxNesting {
		return
	}
	// The statements before a syntax error did run. The parser stops by itself after
	// one, but may report it twice, which panics in a loop that has been left.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err == nil {
			syntax.Walk(statement, s.visit)
		}
	}
}

func (s *shell) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.FuncDecl:
		return false
	case *syntax.Subshell:
		s.subshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		s.subshell(node.Stmts)
		return false
	case *syntax.Stmt:
		s.input, s.inputFile = "", ""
		for _, redirect := range node.Redirs {
			s.redirect(redirect)
		}
		if call, isCall := node.Cmd.(*syntax.CallExpr); isCall {
			s.call(words(call.Args...))
		}
	}
	return true
}

// subshell follows statements whose cd does not outlast them.
func (s *shell) subshell(statements []*syntax.Stmt) {
	inner := *s
	for _, statement := range statements {
		syntax.Walk(statement, inner.visit)
	}
}

func (s *shell) redirect(r *syntax.Redirect) {
	var how access
	switch r.Op {
	case syntax.RdrIn:
		how = read
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		how = edit
	case syntax.Hdoc, syntax.DashHdoc:
		s.input = literalText(r.Hdoc)
		return
	default:
		return
	}
	for _, name := range words(r.Word) {
		if how == read {
			s.inputFile = name
		}
		if !strings.HasPrefix(name, "/dev/") {
			s.files.add(how, s.dir, name)
		}
	}
}

// literalText returns the plain parts of a here-document.
func literalText(document *syntax.Word) string {
	if document == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range document.Parts {
		if literal, isLiteral := part.(*syntax.Lit); isLiteral {
			text.WriteString(literal.Value)
		} else {
			text.WriteString(unknownWord)
		}
	}
	return text.String()
}

// words removes quotes and expands braces and ~/. Globs stay as they are.
func words(parsed ...*syntax.Word) (all []string) {
	home, _ := os.UserHomeDir() // without one, ~ stays
	config := &expand.Config{Env: expand.ListEnviron("HOME=" + home)}
	for _, word := range parsed {
		fields := []string{unknownWord}
		if isPlain(word) {
			if expanded, err := expand.Fields(config, word); err == nil && len(expanded) <= maxFiles {
				fields = expanded
			}
		}
		all = append(all, fields...)
	}
	return all
}

// isPlain reports whether a word has no variable, substitution, range or other user's home in it.
func isPlain(word *syntax.Word) bool {
	plain := true
	braces := 0
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.Lit:
			if strings.HasPrefix(node.Value, "~") && !strings.HasPrefix(node.Value+"/", "~/") {
				plain = false
			}
		default:
			plain = false
		}
		return plain
	})
	for _, part := range word.Parts {
		if literal, isLiteral := part.(*syntax.Lit); isLiteral && strings.Contains(literal.Value, "{") {
			braces += strings.Count(literal.Value, "{")
			plain = plain && !strings.Contains(literal.Value, "..")
		}
	}
	return plain && braces <= 2
}
