// Package code outlines source files and ties notes to the declarations in them.
// It reads no file itself: a Source does the finding and the parsing.
package code

import "context"

// Source is the port to the code that anchors point at. Paths use slashes and
// are relative to the code root. It is safe for concurrent use.
type Source interface {
	// Scheme names the way in which the syntax of the file at path is
	// fingerprinted. It is "" if there is no grammar for such a file.
	Scheme(path string) string
	// Fingerprints reads a file as it is now. The error is fault.NotFound if
	// there is no such file. The result is shared: never change it.
	Fingerprints(ctx context.Context, path string) (*Fingerprints, error)
	// Files lists files under the code root, for suggestions. It may stop early.
	Files(ctx context.Context) []string
	// Repository returns the identity that all clones of the code root's
	// repository share, or "" if there is none or this clone cannot tell.
	Repository(ctx context.Context) string
	// Foreign reports whether the code root is known not to be a clone of the
	// repository with that identity. In doubt it is false, so that drift shows.
	Foreign(ctx context.Context, repository string) bool
}

// Fingerprints are those of one file.
type Fingerprints struct {
	// Bytes covers the file's content, in a text with CRLF read as LF.
	Bytes string
	// RawBytes are what version 0.1.0 took for Bytes, in a checkout with this
	// one's line endings and in one with CRLF.
	RawBytes []string
	// Syntax covers the file's syntax. It is "" if the file was not parsed.
	Syntax string
	// Declarations is keyed by qualified name, such as "Type.Method". Overloads
	// share one entry.
	Declarations map[string]string
	// Problem says why the file was not parsed, or what is wrong with its syntax.
	Problem string
	// Incomplete says that the problem may hide declarations.
	Incomplete bool
	// Earlier, unless nil, are the file's fingerprints as version 0.1.0 took them.
	// It misread newer syntax and did not look into wrappers such as macros.
	Earlier *Fingerprints
}

// Of returns the fingerprint of a declaration, or of the file's syntax for "".
// It is "" if there is none.
func (f *Fingerprints) Of(name string) string {
	if name == "" {
		return f.Syntax
	}
	return f.Declarations[name]
}

// Unchanged reports whether a stored fingerprint is still that of a declaration,
// or of the file's syntax for "".
func (f *Fingerprints) Unchanged(name, stored string) bool {
	return stored != "" && (f.Of(name) == stored || f.Earlier != nil && f.Earlier.Of(name) == stored)
}
