//go:build cgo

package language

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// goBackport hides what the grammar predates: new(expression) becomes a call of
// some other function, and a generic alias loses its "=".
func goBackport(source string) string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return source
	}
	text, offset := []byte(source), files.File(file.FileStart).Offset
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if name, ok := n.Fun.(*ast.Ident); ok && name.Name == "new" && slices.ContainsFunc(n.Args, cannotBeType) {
				text[offset(name.Pos())] = '_'
			}
		case *ast.TypeSpec:
			if n.TypeParams != nil && n.Assign.IsValid() {
				text[offset(n.Assign)] = ' '
			}
		}
	}
	return string(text)
}

func cannotBeType(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.Ident, *ast.IndexListExpr, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return false
	case *ast.SelectorExpr:
		_, qualified := e.X.(*ast.Ident)
		return !qualified
	case *ast.StarExpr:
		return cannotBeType(e.X)
	case *ast.ParenExpr:
		return cannotBeType(e.X)
	case *ast.IndexExpr:
		return cannotBeType(e.X) || cannotBeType(e.Index)
	}
	return true
}
