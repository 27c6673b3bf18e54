//go:build cgo

package treesitter

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
)

func TestCommonMacrosDoNotHideDeclarations(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"exported.hpp": {
			"class DB_EXPORT Table final : public Base {\n  int Get() const LOCKS(mu);\n};\nstruct API ALIGNED(8) IO {\n  int size;\n};",
			"1-3 class DB_EXPORT Table final : public Base [Table]|2 int Get() const LOCKS(mu) [Table.Get]|4-6 struct API ALIGNED(8) IO [IO]|5 int size [IO.size]",
		},
		"markers.h": {
			"QT_BEGIN_NAMESPACE\nclass W {\n  Q_OBJECT\n public:\n  void show();\n};\nQT_END_NAMESPACE\n",
			"2-6 class W [W]|5 void show() [W.show]",
		},
		"prototypes.c": {
			"__BEGIN_DECLS\nvoid *copy(void *to)\n  __THROW __nonnull ((1, 2));\nint __peek(int) /* ; */ PURE;\n__END_DECLS",
			"2-3 void *copy(void *to) __THROW __nonnull ((1, 2)) [copy]|4 int __peek(int) PURE [__peek]",
		},
		"leading.h": {
			"class T {\n  MY_INLINE T(int a) : a(a) {}\n  MY_INLINE static std::list<T> All() NOEXCEPT {}\n};\nDWORD WINAPI run(void);\nUINT_32 *size(void);\nDEPRECATED(\"a\") Id old();",
			"1-4 class T [T]|2 MY_INLINE T(int a) : a(a) [T.T]|3 MY_INLINE static std::list<T> All() NOEXCEPT [T.All]|5 DWORD WINAPI run(void) [run]|6 UINT_32 *size(void) [size]|7 DEPRECATED(\"a\") Id old() [old]",
		},
		"no_macros.h": {
			"struct FILE_INFO { int n; };\nstruct FILE_INFO info;\nclass IO final : A::B {};\nenum {\n  BEGIN_DECLS,\n  END_DECLS\n};\nint MD5(int);",
			"1 struct FILE_INFO [FILE_INFO]|1 int n [FILE_INFO.n]|2 struct FILE_INFO info [info]|3 class IO final : A::B [IO]|5 BEGIN_DECLS [BEGIN_DECLS]|6 END_DECLS [END_DECLS]|8 int MD5(int) [MD5]",
		},
	} {
		if got := declarationsIn(t, name, c.source); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestModuleWrappersDoNotHideDeclarations(t *testing.T) {
	const module, listed = "{\nfunction add(a) { var local = 1 }\n}", "2 function add(a) [add]"
	for source, want := range map[string]string{
		"(function () %s)();":             listed,
		"(function () %s());":             listed,
		";(function () %s.call(this));":   listed,
		"!function ($) %s(jQuery);":       listed,
		"(async () => %s)();":             listed,
		"define(['a'], function (a) %s);": listed,
		"(function (root, make) { var loader })(this, (function () %s));": listed,
		"(function (done) %s)(function () { var x });":                    listed,
		"describe('a', function () %s);":                                  "",
		"(() => 1)(); run(() => %s);":                                     "",
	} {
		if got := declarationsIn(t, "a.js", fmt.Sprintf(source, module)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

// declarationsIn gives a file's signatures on one line, each with its name.
func declarationsIn(t *testing.T, name, source string) string {
	t.Helper()
	p := newProject(t, map[string]string{name: source})
	text := p.outline(code.Request{Patterns: []string{name}, Format: code.Signatures, Notes: func(target string) []string {
		return []string{strings.TrimPrefix(target, name+"#")}
	}})
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.Replace(strings.TrimSpace(line), "  [notes: ", " [", 1))
	}
	return strings.Join(lines[1:], "|")
}
