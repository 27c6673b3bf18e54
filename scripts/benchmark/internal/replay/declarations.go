package replay

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// declaration is a top-level one as Go's own parser sees it, so that the verdict
// does not rest on the code that is measured.
type declaration struct {
	file, name string
	// words are those of its names and literals, but for its own name.
	words map[string]bool
}

func (d declaration) target() string { return d.file + "#" + d.name }

// checkout holds the declarations of one commit.
type checkout struct {
	byTarget map[string]declaration
	byName   map[string][]declaration
}

func readCheckout(dir string) (checkout, error) {
	c := checkout{map[string]declaration{}, map[string][]declaration{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") {
			return err
		}
		source, err := os.ReadFile(filepath.Join(dir, file))
		for _, d := range declarationsIn(file, source) {
			c.byTarget[d.target()] = d
			c.byName[d.name] = append(c.byName[d.name], d)
		}
		return err
	})
	return c, err
}

// declarationsIn finds none in a file that does not parse.
func declarationsIn(file string, source []byte) (found []declaration) {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	add := func(name string, node ast.Node) {
		if name != "_" && name != "init" {
			words := wordsOf(source[node.Pos()-parsed.FileStart : node.End()-parsed.FileStart])
			delete(words, name)
			found = append(found, declaration{file, name, words})
		}
	}
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(receiverOf(node)+node.Name.Name, node)
		case *ast.TypeSpec:
			add(node.Name.Name, node)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				add(name.Name, node)
			}
		default:
			return true
		}
		return false
	})
	return found
}

// receiverOf gives "Type." for a method.
func receiverOf(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return ""
	}
	for node := range ast.Preorder(function.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name + "."
		}
	}
	return ""
}

func wordsOf(source []byte) map[string]bool {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	words := map[string]bool{}
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if !kind.IsLiteral() {
			continue
		}
		for word := range strings.FieldsFuncSeq(text, isSeparator) {
			words[word] = true
		}
	}
	return words
}

func isSeparator(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// likeness is the share of their words that two declarations have in common.
func likeness(a, b declaration) float64 {
	if maps.Equal(a.words, b.words) {
		return 1
	}
	shared := 0
	for word := range a.words {
		if b.words[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(len(a.words)+len(b.words))
}
