//go:build cgo

package language

import "strings"

// A rule says what a node declares. The zero shape is nothing.
type rule func(node) shape

type shape struct {
	// names are relative to the enclosing declaration. Members go by the first.
	names []string
	// body is left out of the signature, and value is too unless it is short. A
	// body without a node of its own is given by its opening brace.
	body, value node
	// members holds further declarations. Without names they count as siblings.
	members node
	// wraps says that the node's children hold declarations, and that what comes
	// before the first of them, such as "export" or a type, is part of each.
	wraps bool
	// counted says that the value depends on the place among its siblings.
	counted bool
	// optionalScope says that members may also be named without this name.
	optionalScope bool
	// needsMembers says that the node is of no interest unless it has some.
	needsMembers bool
}

// function has a name and a body of locals.
func function(n node) shape { return shape{names: texts(n.Field("name")), body: n.Field("body")} }

// container has a name and a body of members.
func container(n node) shape {
	s := function(n)
	s.members = s.body
	return s
}

// namespace is a container that usually spans the file.
func namespace(n node) shape {
	s := container(n)
	s.optionalScope = true
	return s
}

// constant has a name and perhaps a value.
func constant(n node) shape { return shape{names: texts(n.Field("name")), value: n.Field("value")} }

// enumerator is a constant that is numbered unless it has a value.
func enumerator(n node) shape {
	s := constant(n)
	s.counted = !s.value.Exists()
	return s
}

// group declares nothing itself, but its children may.
func group(n node) shape { return shape{members: n} }

// wrapper lends its first words to the declarations in it.
func wrapper(node) shape { return shape{wraps: true} }

// texts returns the source of the nodes that exist, as names.
func texts(nodes ...node) []string {
	var names []string
	for _, n := range nodes {
		if n.Text() != "" {
			names = append(names, asName(n.Text()))
		}
	}
	return names
}

// asName writes a name with dots between its parts and no white space.
func asName(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "::", ".")
}

// fields returns every named child that fills a field.
func fields(n node, name string) []node {
	var found []node
	for child := range n.Children() {
		if child.Role() == name && child.Named() {
			found = append(found, child)
		}
	}
	return found
}

// descendant returns the first node of a subtree that has one of the types.
func descendant(n node, types ...string) node {
	for inner := range n.Subtree() {
		if inner.Is(types...) {
			return inner
		}
	}
	return node{}
}

// firstNamed returns the first child that is no keyword, sign or comment.
func firstNamed(n node) node { return namedFrom(n.First()) }

// onlyNamed returns that child if there is no other.
func onlyNamed(n node) node {
	if first := firstNamed(n); !namedFrom(first.Next()).Exists() {
		return first
	}
	return node{}
}

func namedFrom(n node) node {
	for n.Exists() && (!n.Named() || isComment(n)) {
		n = n.Next()
	}
	return n
}

// assigned returns the child that follows "=", where the grammar gives it no field.
func assigned(n node) node { return namedFrom(n.Child("=").Next()) }

func isComment(n node) bool { return strings.HasSuffix(n.Type(), "comment") }

// either returns the first node that exists.
func either(nodes ...node) node {
	for _, n := range nodes {
		if n.Exists() {
			return n
		}
	}
	return node{}
}
