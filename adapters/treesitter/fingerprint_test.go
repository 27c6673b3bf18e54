//go:build cgo

package treesitter

import (
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// rewrite is a declaration with spellings that mean the same, and ones that do not.
type rewrite struct {
	target, original string
	same, different  []string
}

var rewrites = []rewrite{
	{"a.go#T.F", "package a\nfunc (t T) F(a, b int) error { x := []int{a, 0XFF}; return g(x, \"a b\") }", []string{
		"package a\n\nvar moved = 1\n\n// F is documented.\nfunc (t T) F(\n\ta, b int, // two\n) (error) {\n\tx := []int{\n\t\ta,\n\t\t0xff, /* all */\n\t}\n\n\treturn (g(x, \"a b\"))\n}\n",
	}, []string{
		"package a\nfunc (t T) F(a, b int) error { x := []int{a, 0XFF}; return g(x, \"a  b\") }",
		"package a\nfunc (t *T) F(a, b int) error { x := []int{a, 0XFF}; return g(x, \"a b\") }",
		"package a\nfunc (t T) F(a, b int) error { x := []int{a, 0XFF}; return g(x, \"a b// c\") }",
	}},
	{"b.go#F", "package a\nfunc F() { s := \" \"; for ; a; b() { c = (a + b) * c } }", nil, []string{
		"package a\nfunc F() { s := \"\"; for ; a; b() { c = (a + b) * c } }",
		"package a\nfunc F() { s := \" \"; for ; a; b() { c = a + b*c } }",
	}},
	{"c.go#B", "package a\nconst (\n\tA = iota\n\tB\n)", []string{"package a\nconst (\n\tFirst = iota\n\t// second\n\tB\n\tC\n)"},
		[]string{"package a\nconst (\n\tA = iota\n\tX\n\tB\n)", "package a\nconst (\n\tA = iota + 1\n\tB\n)"}},
	{"d.go#V", "package a\nvar V = 1", []string{"package a\nvar (\n\tU = 0\n\tV = 1\n)"}, []string{"package a\nconst V = 1"}},
	{"e.go#F", "package a\nfunc F() { g(new(\"a b\"), new([]int), new(h(1))) }", []string{"package a\ntype A[T any] = B[T]\nfunc F() {\n\tg(new(\"a b\"), new([]int), new(\n\t\th(1),\n\t))\n}"},
		[]string{"package a\nfunc F() { g(new(\"a  b\"), new([]int), new(h(1))) }"}},
	{"b.py#s", `s = bR'\"', b'\xA6', f'{a}\'', rf"{a}\\"`, []string{`s = rb"\"", b"\xa6", f"{a}'", fr'{a}\\'`},
		[]string{`s = bR"\"\"", b'\xA6', f'{a}\'', rf"{a}\\"`, `s = bR'\"', b'\xA6', f'{b}\'', rf"{a}\\"`, `s = bR'\"', b'\xA6', f'{a}\'', rf"{a}\\\\"`}},
	{"a.js#f", `export const f = x => { const o = {a: 'it\'s', 'b': 1.50}; return new Foo }`, []string{
		"// doc\nexport const f = (x) => {\n  const o = {\n    \"a\": \"it's\",\n    b: 1.5, // half\n  }\n  return (\n    new Foo()\n  );\n};\n",
	}, []string{
		`const f = x => { const o = {a: 'it\'s', 'b': 1.50}; return new Foo }`,
		`export const f = x => { const o = {a: 'its', 'b': 1.50}; return new Foo }`,
		"export const f = x => { const o = {a: 'it\\'s', 'b': 1.50}; return\nnew Foo }",
	}},
	{"b.js#f", "function f() { for (a;;) g([b], `x ${y}`, 'c', (p?.q).r) }", []string{"function f() {\n  for (a; ; ) g([b,], `x ${ y }`, \"c\", (p?.q).r);;\n}"}, []string{
		"function f() { for (;a;) g([b], `x ${y}`, 'c', (p?.q).r) }",
		"function f() { for (a;;) g([b,,], `x ${y}`, 'c', (p?.q).r) }",
		"function f() { for (a;;) g([b], `x  ${y}`, 'c', (p?.q).r) }",
		"function f() { for (a;;) g([b], `x ${y}`, c, (p?.q).r) }",
		"function f() { for (a;;) g([b], `x ${y}`, 'c', p?.q.r) }",
	}},
	{"a.ts#I", "interface I { a: 'x' | 'y', b<T>(c: T): void }", []string{"interface I {\n  /** a */\n  a:\n    | \"x\"\n    | \"y\";\n  b<T,>(\n    c: T,\n  ): void;\n}"},
		[]string{"interface I { a?: 'x' | 'y', b<T>(c: T): void }", "interface I { a: 'x' & 'y', b<T>(c: T): void }"}},
	{"b.ts#C.m", "class C { m(a: string): void; @cached m(a) {} n() {} }", []string{"class C { n() { changed() }\nm(a: string): void\n@cached\nm(a) {} }"},
		[]string{"class C { m(a: number): void; @cached m(a) {} }", "class C { m(a: string): void; @cached m(a) { b() } }", "class C { m(a: string): void; m(a) {} }"}},
	{"a.tsx#V", "const V = () => <p id='a'>one two <b>x</b></p>", []string{"const V = () => (\n  <p id=\"a\">\n    {/* c */}\n    one\n    two{\" \"}\n    <b>x</b>\n  </p>\n);"},
		[]string{"const V = () => <p id='a'>one three <b>x</b></p>"}},
	{"a.py#f", "def f(a, b):\n  if a: b = 'x\"', 1.\n  g(a + b); return a[1]\n", []string{
		"# doc\ndef f(\n    a,\n    b,\n):\n    \"\"\"Doc.\"\"\"\n    if (a):  # why\n        b = (\"x\\\"\", 1.0)\n\n    g(a + \\\n      b)\n    return a[1]\n    # done\n",
	}, []string{
		"def f(a, b):\n  if a:\n    b = 'x\"', 1.\n    g(a + b)\n  return a[1]\n",
		"def f(a, b):\n  if a: b = 'x\" ', 1.\n  g(a + b); return a[1]\n",
		"def f(a, b):\n  if a: b = b'x\"', 1.\n  g(a + b); return a[1]\n",
		"def f(a, b):\n  if a: b = 'x\"', 1\n  g(a + b); return a[1]\n",
		"def f(a, b):\n  if a: b = 'x\"', 1.\n  g(a + b); return a[1,]\n",
		"def f(a, b):\n  if a: b = 'x\"', 1.\n  g((a + b,)); return a[1]\n",
		"@cache\ndef f(a, b):\n  if a: b = 'x\"', 1.\n  g(a + b); return a[1]\n",
	}},
	{"a.rs#S.f", `impl S { fn f(a: (u8,)) -> u8 { let g = |x| x + 1; println!("a b"); match a { _ => g(1) } } }`, []string{
		"impl S {\n    /// Doc.\n    fn f(\n        a: (u8,),\n    ) -> u8 {\n        let g = |x| {\n            x + 1\n        };\n        println!(\n            \"a b\",\n        );\n        match a {\n            _ => {\n                g(1) // one\n            }\n        }\n    }\n}",
	}, []string{
		`impl S { fn f(a: (u8)) -> u8 { let g = |x| x + 1; println!("a b"); match a { _ => g(1) } } }`,
		`impl S { fn f(a: (u8,)) -> u8 { let g = |x| { x + 1; }; println!("a b"); match a { _ => g(1) } } }`,
		`impl S { fn f(a: (u8,)) -> u8 { let g = |x| x + 1; println!("a  b"); match a { _ => g(1) } } }`,
		`impl S { #[cfg(test)] fn f(a: (u8,)) -> u8 { let g = |x| x + 1; println!("a b"); match a { _ => g(1) } } }`,
	}},
	{"A.java#A.f", `class A { void f() { g(x -> ' '); } void f(int a) { int[] b = {1, 2}; } }`, []string{
		"class A {\n  /** Doc. */\n  void f(int a) {\n    int[] b = {\n      1, 2,\n    };\n  }\n\n  void f() {\n    g((x) -> ' '); // c\n  }\n}",
	}, []string{`class A { void f() { g(x -> ' '); } }`, `class A { void f() { g(x -> 'x'); } void f(int a) { int[] b = {1, 2}; } }`}},
	{"a.c#f", `int f(char *s){return s[0]==' '?puts("a" "b"):0;}`, []string{"/* doc */\nint\nf(char* s)\n{\n\treturn (s[0] == ' ') ? puts(\"a\"\n\t\t\"b\") : 0; // c\n}\n"},
		[]string{`int f(char *s){return s[0]==' '?puts("a " "b"):0;}`, `static int f(char *s){return s[0]==' '?puts("a" "b"):0;}`}},
	{"c.h#f", "int f(int) NOTHROW __nonnull((1,2));", []string{"BEGIN_DECLS\nint f (int)\n  NOTHROW __nonnull ((1, 2)); // c\n"},
		[]string{"int f(int) NOTHROW __nonnull((1,3));", "int f(int) NOTHROW;"}},
	{"e.c#f", "MY_API_1 int f(void) { return 1; }", []string{"MY_API_1\nint\nf(void)\n{\n  return 1;\n}\n"},
		[]string{"MY_API_2 int f(void) { return 1; }", "MY_OWN_1 int f(void) { return 1; }", "int f(void) { return 1; }"}},
	{"d.h#T.f", "class API T { int f() { return 1; } };", []string{"class T {\n  Q_OBJECT\n  int f() {\n    return 1;\n  }\n};"},
		[]string{"class API T { int f() { return 2; } };"}},
	{"b.c#M", "#define M(a) do { g(a+1, \"x y\"); } while (0)\n", []string{"#define M(a)  do { \\\n    g(a + 1, \"x y\"); \\\n  } while(0) // once\n"},
		[]string{"#define M(a) do { g(a+1, \"xy\"); } while (0)\n", "#define M(a) do { g(a+2, \"x y\"); } while (0)\n"}},
	{"a.cpp#n.C.f", "namespace n { template<class T> V<V<T>> C<T>::f() const { return R\"(a b)\"; } }", []string{"namespace n {\n// doc\ntemplate <class T>\nV<V<T> > C<T>::f() const\n{\n  return R\"(a b)\";\n}\n}"},
		[]string{"namespace n { template<int T> V<V<T>> C<T>::f() const { return R\"(a b)\"; } }", "namespace n { template<class T> V<V<T>> C<T>::f() const { return R\"(a  b)\"; } }"}},
	{"A.cs#A.F", `namespace N { class A { string F(int a) { return G(new[] {1, 2}, $"a {a}", @"b c"); } } }`, []string{
		"namespace N;\nclass A\n{\n    /// <summary>Doc.</summary>\n    string F(int a)\n    {\n        #region r\n        return G(new[]\n        {\n            1,\n            2,\n        }, $\"a {a}\", @\"b c\");\n        #endregion\n    }\n}",
	}, []string{
		`namespace N { class A { string F(int a) { return G(new[] {1, 2}, $"a  {a}", @"b c"); } } }`,
		`namespace N { class A { string F(int a) { return G(new[] {1, 2}, $"a {a}", @"b  c"); } } }`,
	}},
	{"a.rb#A.f", "class A\n  def f a; g 'x', [1, 2], '\\n', /a/i; end\nend", []string{"class A\n  # doc\n  def f(a)\n    # why\n    g(\"x\", [\n      1,\n      2,\n    ], '\\n', /a/i)\n  end\nend"}, []string{
		"class A\n  def f a; g 'x', [1, 2], \"\\n\", /a/i; end\nend",
		"class A\n  def f a; g 'x', [1, 2], '\\n', /a/; end\nend",
		"class A\n  def f a; g x, [1, 2], '\\n', /a/i; end\nend",
	}},
	{"b.rb#T", "T = <<~X\n  one\nX\n", []string{"# doc\nT   = <<~X\n  one\nX\nputs <<~Y\n two\nY\n"}, []string{"T = <<~X\n  two\nX\n"}},
	{"c.rb#f", "def f\n  g(<<~X, <<-Y)\n    a #{b}\n\n      c\n  X\n d\n  Y\nend\n", []string{"def f\n    g(<<~X, <<-Y) # X\n      a #{b}\n\n        c\n    X\n d\n    Y\nend\n"}, []string{
		"def f\n  g(<<~X, <<-Y)\n    a #{b}\n\n    c\n  X\n d\n  Y\nend\n",
		"def f\n  g(<<~X, <<-Y)\n    a #{b}\n\n      c\n  X\n  d\n  Y\nend\n",
	}},
	{"B.java#B.s", "class B { String s = \"\"\"\n  a\n   b\n  \"\"\"; }", []string{"class B { String s = \"\"\"\n\t\ta\n\t\t b\n\t\t\"\"\"; }"},
		[]string{"class B { String s = \"\"\"\n  a\n  b\n  \"\"\"; }", "class B { String s = \"\"\"\n  a\n   b\n\"\"\"; }"}},
	{"B.cs#B.s", "class B { string s = \"\"\"\n a\n \"\"\" + $\"\"\"\n {b}\n \"\"\"; }", []string{"class B { string s = \"\"\"\n   a\n   \"\"\" + $\"\"\"\n   {b}\n   \"\"\"; }"},
		[]string{"class B { string s = \"\"\"\n  a\n \"\"\" + $\"\"\"\n {b}\n \"\"\"; }"}},
	{"C.cs#C.t", "class C { Type t = typeof(D<,>); }", []string{"class C { Type t = typeof(D< , >); }"}, []string{"class C { Type t = typeof(D<>); }"}},
	{"c.py#s", `s = f"{a=} {b+1}"`, []string{`s = f'{a=} {b + 1}'`}, []string{`s = f"{a = } {b+1}"`}},
	{"b.php#f", "<?php function f() { return <<<X\n a $b\n X . <<<'Y'\n c\n Y; }", []string{"<?php function f() { return <<<X\n   a $b\n   X . <<<'Y'\n   c\n   Y; }"},
		[]string{"<?php function f() { return <<<X\n  a $b\n X . <<<'Y'\n c\n Y; }"}},
	{"a.php#f", `<?php function f($a) { return [g('x'), '$a', TRUE]; }`, []string{"<?php\n/** Doc. */\nfunction f(\n    $a,\n) {\n    # why\n    return [\n        g(\"x\"),\n        '$a',\n        true,\n    ];\n}\n"},
		[]string{`<?php function f($a) { return [g('x'), "$a", TRUE]; }`, `<?php function f($a) { return [g(x), '$a', TRUE]; }`}},
	{"whole.go", "package a\nfunc F() {}", []string{"// Package a.\npackage a\n\nfunc F() {\n}\n"}, []string{"package a\nfunc F() {}\nfunc G() {}", "package a\nfunc F() {"}},
	{"empty.py", "", []string{"# a comment\n", "\n"}, []string{"x = 1"}},
	{"notes.md", "one two", nil, []string{"one  two"}},
}

func TestFingerprintsIgnoreFormattingButNotMeaning(t *testing.T) {
	for _, r := range rewrites {
		t.Run(r.target, func(t *testing.T) {
			file, _, _ := strings.Cut(r.target, "#")
			p := newProject(t, map[string]string{file: r.original})
			anchor := p.anchor(r.target)
			for want, texts := range map[code.State][]string{code.Fresh: append(r.same, r.original), code.Changed: r.different} {
				for _, text := range texts {
					if p.write(file, text); p.state(anchor) != want {
						t.Errorf("%s, want %s, after rewriting\n%s\nas\n%s", p.state(anchor), want, r.original, text)
					}
				}
			}
		})
	}
}

// Fingerprints are stored in people's books. If this fails, raise the Scheme of
// the language that changed, so that old anchors become unknown and not changed.
func TestFingerprintsStayAsTheyAreWithinAScheme(t *testing.T) {
	p, files := samples(t)
	got := ""
	for _, file := range files {
		all := p.anchor(file.Path).Fingerprint
		eachName(file.Parsed.Declarations, func(name string, _ code.Declaration) { all += name + p.anchor(file.Path+"#"+name).Fingerprint })
		got += fmt.Sprintf("%s %s %08x\n", file.Path, p.source.Scheme(file.Path), crc32.ChecksumIEEE([]byte(all)))
	}
	matchGolden(t, "testdata/fingerprints.txt", got)
}
