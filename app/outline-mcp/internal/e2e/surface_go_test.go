package e2e

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func importablePackages(t *testing.T) []*types.Package {
	t.Helper()
	config := &packages.Config{Context: t.Context(), Dir: repositoryRoot, Mode: packages.NeedName | packages.NeedTypes}
	loaded, err := packages.Load(config, "work")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the workspace does not load: %v", err)
	}
	var importable []*types.Package
	for _, p := range loaded {
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			importable = append(importable, p.Types)
		}
	}
	return importable
}

// typeNames gives each type the one name that the surface knows it by.
type typeNames map[*types.TypeName]string

// goSurface describes all that the packages export, a line for each fact that a
// program may rely on. A type keeps its released name wherever it is declared now.
func goSurface(importable []*types.Package, released []string) (lines []string) {
	names := typeNames{}
	for _, p := range importable {
		for _, object := range exported(p) {
			named, isNamed := types.Unalias(object.Type()).(*types.Named)
			_, isType := object.(*types.TypeName)
			if isType && isNamed && slices.Contains(released, surfaceName(object)+" type") {
				names[named.Obj()] = qualifiedName(object)
			}
		}
	}
	for _, p := range importable {
		for _, object := range exported(p) {
			lines = append(lines, names.facts(object)...)
		}
	}
	return lines
}

func exported(p *types.Package) (objects []types.Object) {
	for _, name := range p.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, p.Scope().Lookup(name))
		}
	}
	return objects
}

func qualifiedName(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), project) + "." + object.Name()
}

func surfaceName(object types.Object) string { return "go " + qualifiedName(object) }

func (names typeNames) facts(object types.Object) []string {
	name := surfaceName(object)
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, names.text(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{name + " var " + names.text(object.Type())}
	case *types.TypeName:
		return names.typeFacts(name, object.Type())
	}
	return []string{name + " " + names.text(object.Type())}
}

// typeFacts gives a struct a line for each field, as it may gain more, and an
// interface one line, as it may not.
func (names typeNames) typeFacts(name string, t types.Type) []string {
	lines := []string{name + " type"}
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		lines = append(lines, names.fieldFacts(name, structure)...)
	} else {
		lines = append(lines, name+" is "+names.text(t.Underlying()))
	}
	valueMethods := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		method := selection.Obj()
		if !method.Exported() {
			continue
		}
		lines = append(lines, name+"."+method.Name()+" "+names.text(selection.Type()))
		if valueMethods.Lookup(method.Pkg(), method.Name()) != nil {
			lines = append(lines, name+"."+method.Name()+" takes a value")
		}
	}
	return lines
}

func (names typeNames) fieldFacts(name string, structure *types.Struct) (lines []string) {
	if types.Comparable(structure) {
		lines = append(lines, name+" is comparable")
	}
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if !field.Exported() {
			continue
		}
		line := name + "." + field.Name() + " " + names.text(field.Type())
		if field.Embedded() {
			line += " embedded"
		}
		if tag, tagged := reflect.StructTag(structure.Tag(i)).Lookup("json"); tagged {
			line += fmt.Sprintf(" json:%q", tag)
		}
		lines = append(lines, line)
	}
	return lines
}

// text writes a type without aliases or the names of parameters, which are free to change.
func (names typeNames) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, isReleased := names[t.Obj()]
		if !isReleased {
			name = qualifiedName(t.Obj())
		}
		for argument := range t.TypeArgs().Types() {
			name += "[" + names.text(argument) + "]"
		}
		return name
	case *types.Pointer:
		return "*" + names.text(t.Elem())
	case *types.Slice:
		return "[]" + names.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), names.text(t.Elem()))
	case *types.Map:
		return "map[" + names.text(t.Key()) + "]" + names.text(t.Elem())
	case *types.Signature:
		return names.signatureText(t)
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+" "+names.text(method.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	default:
		return t.String()
	}
}

func (names typeNames) signatureText(s *types.Signature) string {
	list := func(tuple *types.Tuple) string {
		var texts []string
		for variable := range tuple.Variables() {
			texts = append(texts, names.text(variable.Type()))
		}
		return strings.Join(texts, ", ")
	}
	text, parameters := "func", list(s.Params())
	for parameter := range s.TypeParams().TypeParams() {
		text += "[" + names.text(parameter.Constraint()) + "]"
	}
	if s.Variadic() {
		parameters += "..."
	}
	return text + "(" + parameters + ") (" + list(s.Results()) + ")"
}

// onePackage is an importer that knows one package.
type onePackage struct{ known *types.Package }

func (o onePackage) Import(string) (*types.Package, error) { return o.known, nil }

func checkSource(t *testing.T, name, source string, imported *types.Package) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name+".go", "package "+name+"\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := (&types.Config{Importer: onePackage{imported}}).Check(name, files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func TestSurfaceTellsAMoveFromABreak(t *testing.T) {
	const (
		note = "type Note struct{ Title string `json:\"title\"` }\nfunc (Note) Size() int { return 0 }\n"
		rest = "const Most = 5\ntype Store interface{ Get(id string) *Note }\nfunc Open(paths ...string) Store { return nil }\n"
	)
	released := goSurface([]*types.Package{checkSource(t, "api", note+rest, nil)}, nil)
	lost := func(source string) []string {
		api := checkSource(t, "api", source, checkSource(t, "moved", note, nil))
		current := goSurface([]*types.Package{api}, released)
		return slices.DeleteFunc(slices.Clone(released), func(line string) bool { return slices.Contains(current, line) })
	}
	edited := func(old, now string) string { return strings.Replace(note+rest, old, now, 1) }

	for name, source := range map[string]string{
		"a move behind an alias": "import \"moved\"\ntype Note = moved.Note\n" + rest,
		"a renamed parameter":    edited("id string", "key string"),
		"a new field":            edited("struct{", "struct{ Body string;"),
	} {
		if lines := lost(source); len(lines) > 0 {
			t.Errorf("%s counts as a break of %q", name, lines)
		}
	}
	for name, source := range map[string]string{
		"another value":           edited("= 5", "= 6"),
		"another JSON name":       edited(`"title"`, `"name"`),
		"a wider interface":       edited("interface{", "interface{ Close();"),
		"a pointer receiver":      edited("(Note)", "(*Note)"),
		"a slice for a variadic":  edited("...string", "[]string"),
		"a field that forbids ==": edited("struct{", "struct{ Tags []string;"),
	} {
		if len(lost(source)) == 0 {
			t.Errorf("%s counts as no break", name)
		}
	}
}
