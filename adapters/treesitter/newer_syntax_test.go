//go:build cgo

package treesitter

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// Each sample has the text "OLD" once, inside the first of its declarations.
var newerSyntax = map[string]struct{ declared, text string }{
	"macros.rs": {"Pool.dial page_size other Pool inner CACHE", `
cfg_if::cfg_if! {
    if #[cfg(unix)] { pub fn page_size() -> usize { 4096 } } else { pub fn other() {} }
}
pub struct Pool;
cfg_net! {
    impl Pool { pub fn dial(&self) -> u8 { OLD } }
    cfg_rt! { pub fn inner() {} }
}
lazy_static! { static ref CACHE: u8 = 1; }
bitflags! { struct Flags: u8 { const A = 1; } }
`},
	"newer.rs": {"last sqrt ERRNO keep", `
unsafe extern "C" { pub safe fn sqrt(x: f64) -> f64; pub unsafe static ERRNO: i32; }
#[unsafe(no_mangle)]
fn keep<'a>(x: &'a u8) -> impl Sized + use<'a> { x }
fn last() { let p = &raw const OLD; let f = async |x| x; let g = async move || 1; }
`},
	"billable.rb": {"Billable.overdue Billable.plain", "module Billable\n  class_methods do\n    def overdue; OLD; end\n  end\n  def plain; end\nend\n"},
	"cart.ts": {"useCart.addLine useUser.actions.logIn", `
export const useCart = create<Cart>()(persist((set) => ({ addLine: (sku: string) => set({ OLD }) })));
const useUser = defineStore("user", { actions: { logIn() {} } });
`},
	"newer.ts": {"open Box Shapes", `
export type * from './shapes';
interface Box<in out T, out U> { value: T }
type Shapes = import('./shapes').Shape[];
async function open() { using file = OLD(); await using lock = take(); }
`},
	"newer.js": {"open", "async function open() { using file = OLD(); await using lock = take(); }"},
	"newer.py": {"greet Box Box.get Pair", `
class Box[T = int, U: str = str]:
    def get(self): pass
type Pair[T = int] = tuple[T, T]
def greet(name): return t"hi {OLD}"
`},
	"Shapes.java": {"Shapes.area Shapes.after", `
class Shapes {
  int area(Object o) {
    if (o instanceof Geo.Line(Geo.Point(var x, var y), final Point b)) return x;
    return switch (o) { case Geo.Point(int x, int y) when x > 0 -> OLD; case A _, B _ -> 1; default -> 0; };
  }
  void after() {}
}`},
	"Till.cs": {"Till._skus Marker Bare Till.Open Text.IsEmpty Last", `
namespace Shop;
public sealed class Marker : Entity;
class Bare;
public class Till
{
    private readonly List<string> _skus = [OLD, .. more];
    public int[] Open([NotNull] int?[] a) { Use([], [1]); return a is null ? [] : [a[0]]; }
}
public static class Text { extension(string s) { public bool IsEmpty => s.Length == 0; } }
public class Last;`},
	"Size.php": {"User.name Size.MAX Size.label User.id User.after", `<?php
enum Size: int {
    case Small = 1;
    public const int MAX = self::Small->value + 9;
    public function label(): string { return "s"; }
}
class User {
    public private(set) int $id;
    public string $name = "x" { get => OLD; set { $this->name = $value; } }
    public function __construct(public string $city { set => trim($value); }) {}
    public function after() { return new User()->id; }
}`},
	"pump.h": {"pump_s.rate valve_s tank_s pump_start", `
#ifndef M_H
#ifdef __cplusplus
extern "C" {
#endif
#define HEADER_FIELDS int id;
struct pump_s {
  HEADER_FIELDS
  OLD_t rate;
};
struct valve_s {
  HEADER_FIELDS
};
struct tank_s { int litres; };
int pump_start(struct pump_s *p);
#ifdef __cplusplus
}
#endif
#endif
`},
	"svc.c": {"on_tick run after", `
static void CALLBACK on_tick(void *arg) { OLD(); }
#ifdef _WIN32
int run(wchar_t *name) {
#else
int run(char *name) {
#endif
  return 0;
}
int after(void);
`},
}

func TestNewerSyntaxAndWrappersAreRead(t *testing.T) {
	for path, sample := range newerSyntax {
		t.Run(path, func(t *testing.T) {
			p := newProject(t, map[string]string{path: sample.text})
			lacks(t, p.signatures(path), "problem")
			anchors := code.NewAnchors(p.source)
			var targets []string
			for name := range strings.FieldsSeq(sample.declared) {
				targets = append(targets, path+"#"+name)
			}
			resolved, err := anchors.Resolve(t.Context(), targets)
			must(t, err)
			p.write(path, strings.Replace(sample.text, "OLD", "RENEWED", 1))
			for i, anchor := range resolved {
				holdsIt := i == 0 || strings.HasPrefix(targets[0], anchor.Target+".")
				if state := anchors.State(t.Context(), anchor); (state == code.Changed) != holdsIt || state != code.Changed && state != code.Fresh {
					t.Errorf("%s is %s", anchor.Target, state)
				}
			}
		})
	}
}

// The fingerprints are those that version 0.1.0 stored for these samples.
func TestAnchorsOfTheReleaseStayFreshInFilesThatAreNowReadDifferently(t *testing.T) {
	for _, anchor := range []book.Anchor{
		{Target: "macros.rs#Pool", Scheme: "rust-1", Fingerprint: "da3f11c5d6866a5d16ccddd1c244021a"},
		{Target: "macros.rs", Scheme: "rust-1", Fingerprint: "b52f301c3db095ae815491d9aa558bf5"},
		{Target: "Till.cs", Scheme: "csharp-2", Fingerprint: "17a0419cc43eab79b632f0a8447e00ca"},
		{Target: "newer.ts", Scheme: "typescript-1", Fingerprint: "4efb2068a829fd995cc51c17bf6ca16d"},
		{Target: "pump.h#pump_s", Scheme: "cpp-2", Fingerprint: "40b692b0ee82e28bd237cbec81e4bde4"},
	} {
		path, _, _ := strings.Cut(anchor.Target, "#")
		p := newProject(t, map[string]string{path: newerSyntax[path].text})
		if p.anchor(anchor.Target).Fingerprint == anchor.Fingerprint {
			t.Errorf("%s is read as before, so it shows nothing", anchor.Target)
		}
		if state := code.NewAnchors(p.source).State(t.Context(), anchor); state != code.Fresh {
			t.Errorf("%s is %s", anchor.Target, state)
		}
	}
}
