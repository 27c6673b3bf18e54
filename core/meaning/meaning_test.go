package meaning

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func edit(b *book.Book, change func(*book.Editor)) *book.Book {
	e := b.Edit(book.Actor{Name: "test"}, 1)
	change(e)
	next, _, err := e.Finish()
	return must(next, err)
}

func notes(bodies ...string) *book.Book {
	return edit(must(book.New("notes", "Notes", book.MaxDepth)), func(e *book.Editor) {
		for _, body := range bodies {
			must(e.Create(book.Root, book.Last, book.NewNode{Title: "Note", Body: body}))
		}
	})
}

func randomValues(seed uint64, dimensions int) (values []float32) {
	random := rand.New(rand.NewPCG(seed, 1))
	for range dimensions {
		values = append(values, float32(random.NormFloat64()))
	}
	return values
}

// vectorOf gives each text a direction of its own.
func vectorOf(key Key) Vector {
	return Quantize(randomValues(uint64(key[0])<<16|uint64(key[1])<<8|uint64(key[2]), 384))
}

func embedSome(x *Index, b *book.Book, limit int) (embedded int) {
	vectors := map[Key]Vector{}
	for key := range x.Missing(b, "m", limit) {
		vectors[key] = vectorOf(key)
	}
	x.Put(b, "m", vectors)
	return len(vectors)
}

// FuzzPassages checks that passages are short, whole characters, and hold all of a note's text in order.
func FuzzPassages(f *testing.F) {
	for _, body := range []string{"", " \r\n", "One. Two.\r\n\r\n", "猫", "x", "word ", "🚀。"} {
		f.Add(body, uint16(700))
	}
	f.Fuzz(func(t *testing.T, part string, repeats uint16) {
		body := strings.Repeat(strings.ToValidUTF8(part[:min(len(part), 2000)], ""), int(repeats%1000))
		passages := Passages(&book.Node{Title: "T", Body: body})
		var joined strings.Builder
		for _, p := range passages {
			text := strings.TrimPrefix(p.Text[1:], "\n")
			if len(text) > passageBytes || !utf8.ValidString(text) || !strings.HasPrefix(strings.TrimSpace(body[p.Start:]), text) {
				t.Fatalf("the passage at %d is %q", p.Start, text)
			}
			joined.WriteString(text)
		}
		squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if len(passages) == 0 || len(passages) < mostPassages && squeeze(joined.String()) != squeeze(body) {
			t.Errorf("%d passages do not hold the %d bytes", len(passages), len(body))
		}
	})
}

func TestQuantizingKeepsTheCosine(t *testing.T) {
	for _, dimensions := range []int{3, 100, 384, 3075} {
		a, b := randomValues(1, dimensions), randomValues(2, dimensions)
		var product, squaredA, squaredB float64
		for i := range a {
			b[i] -= a[i]
			product, squaredA, squaredB = product+float64(a[i]*b[i]), squaredA+float64(a[i]*a[i]), squaredB+float64(b[i]*b[i])
		}
		want := product / math.Sqrt(squaredA*squaredB)
		if got := unitOf(Quantize(a)).cosine(unitOf(Quantize(b))); math.Abs(float64(got)-want) > 0.005 {
			t.Errorf("in %d dimensions the cosine is %.4f, want %.4f", dimensions, got, want)
		}
		if plain, packed := unitOf(Quantize(a)).cosine(unitOf(Quantize(b))), queryOf(Quantize(a)).cosine(unitOf(Quantize(b))); packed != plain {
			t.Errorf("in %d dimensions a query's cosine is %v, want %v", dimensions, packed, plain)
		}
	}
	for _, useless := range [][]float32{nil, {0, 0}, {1, float32(math.NaN())}, {float32(math.Inf(-1))}} {
		if v := Quantize(useless); len(v) > 0 {
			t.Errorf("%v became %v", useless, v)
		}
	}
}

func TestALongNoteIsAsNearAsItsNearestPassage(t *testing.T) {
	b := notes(strings.Repeat("First part. ", 60) + "\n\n" + strings.Repeat("Second part. ", 60))
	var x Index
	if embedded := embedSome(&x, b, 10); embedded != 2 {
		t.Fatalf("%d passages, want 2", embedded)
	}
	second := Passages(must(b.Resolve("1")))[1]
	matches := x.Compare(b, Space{Model: "m"}, vectorOf(second.Key()))
	if len(matches) != 1 || matches[0].Similarity < 0.999 || int(matches[0].Start) != second.Start {
		t.Errorf("got %+v, want the passage at %d", matches, second.Start)
	}
	if shorter := x.Compare(b, Space{Model: "m"}, Vector{1, 2}); len(shorter) > 0 {
		t.Errorf("a vector of another length matches %+v", shorter)
	}
	if other := x.Compare(b, Space{Model: "other"}, vectorOf(second.Key())); len(other) > 0 {
		t.Errorf("another model's vector matches %+v", other)
	}
}

func TestAnIndexThatFollowedEditsEqualsAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Few texts, so that notes share passages with each other and with themselves.
	body := func() string { return strings.Repeat(fmt.Sprint("text", random.IntN(6), " "), 1+149*random.IntN(4)) }
	similarities := func(x *Index, b *book.Book) (lines []string) {
		embedSome(x, b, math.MaxInt)
		for _, m := range x.Compare(b, Space{Model: "m"}, vectorOf(Key{})) {
			lines = append(lines, fmt.Sprint(m.Node.ID, m.Node == b.Node(m.Node.ID), m.Similarity))
		}
		slices.Sort(lines)
		return append(lines, fmt.Sprint(x.Progress(b, "m"), x.Weight()))
	}
	b := notes()
	var followed Index
	for step := range 200 {
		all := slices.Collect(b.Nodes())
		b = edit(b, func(e *book.Editor) {
			switch choice := random.IntN(4); {
			case choice == 0 || len(all) < 4:
				must(e.Create(book.Root, book.Last, book.NewNode{Title: "Note", Body: body()}))
			case choice == 1:
				must(e.Remove(all[0].ID))
			default:
				must(e.Update(all[choice].ID, book.Patch{Body: new(body())}))
			}
		})
		embedSome(&followed, b, random.IntN(2))
		if step%10 != 0 {
			continue
		}
		if got, want := similarities(&followed, b), similarities(new(Index), b); !slices.Equal(got, want) {
			t.Fatalf("at step %d:\n%q, want\n%q", step, got, want)
		}
	}
}

func TestPairsFindsWhatAllCosinesWould(t *testing.T) {
	const count, twins = 200, 50
	var bodies []string
	vectors := map[Key]Vector{}
	for i := range count + twins {
		values := randomValues(uint64(i%count), 384)
		if i >= count {
			for at, noise := range randomValues(uint64(i), 384) {
				values[at] += 0.7 * noise // a cosine of about 0.82
			}
		}
		bodies = append(bodies, fmt.Sprint(i))
		vectors[Passage{Text: "Note\n" + bodies[i]}.Key()] = Quantize(values)
	}
	b := notes(bodies...)
	var x Index
	x.Put(b, "m", vectors)
	if pairs := must(x.Pairs(t.Context(), b, Space{Model: "m"})); len(pairs.Found) != twins || pairs.Compared != count+twins {
		t.Errorf("%d pairs among %d notes, want %d", len(pairs.Found), pairs.Compared, twins)
	}
}

func TestSimilarityStartsAtWhatUnrelatedTextsHave(t *testing.T) {
	space := NewSpace("m", [][]float32{{2, 1, 0, 0}, {2, 0, 1, 0}, {2, 0, 0, 1}, nil})
	if got := fmt.Sprintf("%.1f %.1f %.1f", space.similarity(0.5), space.similarity(0.9), space.similarity(1)); got != "0.0 0.5 1.0" {
		t.Errorf("over the floor %v the similarities are %s", space.Floor, got)
	}
}
