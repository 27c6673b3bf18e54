package memory_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// synonyms is a model to which a text means its last word, and "automobile" means "car".
type synonyms struct {
	mu   sync.Mutex
	name string
	// passages counts the texts of notes that it was given.
	passages int
	trouble  func(ctx context.Context, texts []string) error
	// refuses, unless "", is a word for which it refuses a text.
	refuses string
}

func (m *synonyms) change(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *synonyms) Embed(ctx context.Context, texts []string) (answer meaning.Embedded, err error) {
	var trouble func(context.Context, []string) error
	var refuses string
	m.change(func() { answer.Model, trouble, refuses = m.name, m.trouble, m.refuses })
	if trouble != nil {
		if err := trouble(ctx, texts); err != nil {
			return answer, err
		}
	}
	refusal := &meaning.RefusedError{Err: errors.New("it is rude")}
	for _, text := range texts {
		word := strings.Replace(text[strings.LastIndexAny(text, " \n")+1:], "automobile", "car", 1)
		vector := make([]float32, 512)
		vector[crc32.ChecksumIEEE([]byte(answer.Model+word))%512] = 1
		if word == refuses {
			vector, refusal.Texts, err = nil, append(refusal.Texts, text), refusal
		}
		answer.Vectors = append(answer.Vectors, vector)
		m.change(func() { m.passages += strings.Count(text, "\n") })
	}
	return answer, err
}

func hang(ctx context.Context, _ []string) error {
	<-ctx.Done()
	return ctx.Err()
}

// garage is a service with a model, on a store with the book "b".
type garage struct {
	t *testing.T
	*service.Service
	store *memory.Store
	model *synonyms
}

// newGarage has the note "Parking", about a car, and so many others.
func newGarage(t *testing.T, others int) garage {
	g := garage{t: t, store: memory.New()}.restarted()
	b, err := book.New("b", "Title", 4)
	g.must(errors.Join(err, g.Create(t.Context(), service.Write{}, b)))
	g.add("Parking", "Lock the car")
	for i := range others {
		g.add(fmt.Sprint("Other ", i), "Filler")
	}
	return g
}

// restarted is another process on the same store.
func (g garage) restarted() garage {
	g.model = &synonyms{name: "first"}
	g.Service = service.New(g.store, service.Options{Embeddings: service.Embeddings{Model: g.model}})
	return g
}

func (g garage) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g garage) write(edit func(*service.Tx) error) *book.Book {
	g.t.Helper()
	written, err := g.Write(g.t.Context(), service.Write{Slug: "b"}, edit)
	g.must(err)
	return written.After
}

func (g garage) add(title, body string) (n *book.Node) {
	b := g.write(func(tx *service.Tx) (err error) {
		n, err = tx.Create(book.Root, book.Last, book.NewNode{Title: title, Body: body})
		return err
	})
	return b.Node(n.ID)
}

func (g garage) embed() error { return g.Embed(g.t.Context(), "b", func(meaning.Progress) {}) }

// finds checks the titles of a search's hits, and its notice.
func (g garage) finds(query, titles, notice string) {
	g.t.Helper()
	found, err := g.SearchShelf(g.t.Context(), search.Query{Text: query})
	g.must(err)
	var got []string
	for _, hit := range found.Hits {
		got = append(got, hit.Node.Title)
	}
	slices.Sort(got)
	if strings.Join(got, ", ") != titles || found.Notice != notice {
		g.t.Errorf("%s found %q with the notice %q, want %s and %q", query, got, found.Notice, titles, notice)
	}
}

func (g garage) hasEmbedded(want int) {
	g.t.Helper()
	g.model.change(func() {
		if g.model.passages != want {
			g.t.Errorf("the model was given %d passages, want %d", g.model.passages, want)
		}
	})
}

func (g garage) keepEmbedded() (warnings chan error) {
	warnings = make(chan error, 100)
	g.t.Cleanup(g.KeepEmbedded(g.t.Context(), func(context.Context) []string { return []string{"b", "gone"} }, func(err error) { warnings <- err }))
	return warnings
}

func TestEachVectorIsComputedOnceAndWorkResumes(t *testing.T) {
	g := newGarage(t, 99)
	g.hasEmbedded(0)
	ctx, kill := context.WithCancel(t.Context())
	g.model.trouble = func(ctx context.Context, _ []string) error { return ctx.Err() }
	if err := g.Embed(ctx, "b", func(meaning.Progress) { kill() }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	second := g.restarted()
	g.must(second.embed())
	g.hasEmbedded(32)
	second.hasEmbedded(68)
	third := g.restarted()
	third.finds("automobile", "Parking", "")
	third.hasEmbedded(0)
}

func TestASearchFollowsEditsAtOnce(t *testing.T) {
	g := newGarage(t, 0)
	g.finds("automobile", "Parking", "")
	g.write(appending("Parking", " and the gate"))
	g.add("Washing", "Wax the car")
	g.finds("automobile", "Washing", "")
	g.hasEmbedded(3)
}

func TestAServerEmbedsInTheBackgroundAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarage(t, 40)
		g.model.trouble = func(_ context.Context, texts []string) error {
			if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\n") }) {
				return errors.New("it is overloaded")
			}
			return nil
		}
		warnings := g.keepEmbedded()
		g.finds("lock", "Parking", "Found by words alone: 41 notes not embedded yet.")
		time.Sleep(time.Hour)
		g.finds("lock", "Parking", "Found by words alone: 41 notes not embedded yet (it is overloaded).")
		if len(warnings) != 1 {
			t.Errorf("%d warnings, want 1", len(warnings))
		}
		g.model.change(func() { g.model.trouble = nil })
		time.Sleep(time.Hour)
		g.hasEmbedded(41)
		g.add("Washing", "Wax the car")
		time.Sleep(time.Second)
		g.hasEmbedded(42)
		g.finds("automobile", "Parking, Washing", "")
	})
}

func TestARefusedNoteIsNamedAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarage(t, 70)
		g.add("Cursing", "Darn")
		g.model.refuses = "Darn"
		warnings := g.keepEmbedded()
		time.Sleep(time.Minute)
		g.add("Washing", "Wax the car")
		time.Sleep(time.Minute)
		g.finds("automobile", "Parking, Washing", "Found by words alone: 1 note that the model refused (`outline-mcp embeddings update` says which).")
		g.hasEmbedded(73)
		if len(warnings) != 1 {
			t.Fatalf("%d warnings, want 1", len(warnings))
		}
		for _, err := range []error{<-warnings, g.embed()} {
			if err == nil || !strings.Contains(err.Error(), "(it is rude): 72. Cursing") {
				t.Errorf("got %v", err)
			}
		}
		g.model.change(func() { g.model.refuses = "" })
		time.Sleep(2 * time.Hour)
		g.add("Lunch", "At noon")
		time.Sleep(time.Minute)
		g.finds("automobile", "Parking, Washing", "")
	})
}

func TestAModelThatRefusesAWholeBatchIsNotAskedOn(t *testing.T) {
	g := newGarage(t, 99)
	g.write(appending("Parking", " Filler"))
	g.model.refuses = "Filler"
	if err := g.embed(); err == nil || !strings.Contains(err.Error(), "refused 32 notes") {
		t.Errorf("got %v", err)
	}
	g.hasEmbedded(32)
}

func TestAChangedModelNeverMeetsTheOldVectors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarage(t, 40)
		g.keepEmbedded()
		time.Sleep(time.Minute)
		g.model.change(func() { g.model.name = "second" })
		g.finds("automobile", "", "Found by words alone: 41 notes not embedded yet.")
		time.Sleep(time.Minute)
		g.finds("automobile", "Parking", "")
		teammate := g.restarted()
		teammate.finds("automobile", "Parking", "")
		teammate.hasEmbedded(0)
	})
}

func TestAModelThatHangsDelaysOneSearchAndNoWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarage(t, 0)
		g.model.trouble = hang
		g.keepEmbedded()
		time.Sleep(time.Second)
		start := time.Now()
		g.add("Washing", "Wax the car")
		for range 3 {
			g.finds("lock", "Parking", "Ranked by words alone: the model did not answer within 3s.")
		}
		if waited := time.Since(start); waited != 3*time.Second {
			t.Errorf("they waited %s", waited)
		}
		g.model.change(func() { g.model.trouble = nil })
		time.Sleep(time.Minute)
		g.finds("automobile", "Parking, Washing", "")
	})
}

func TestAModelThatLoadsOnlyForAPatientCallerIsLoadedInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarage(t, 0)
		g.keepEmbedded()
		g.finds("automobile", "Parking", "")
		time.Sleep(time.Hour)
		load := func(ctx context.Context, _ []string) error {
			select {
			case <-time.After(10 * time.Second):
				g.model.change(func() { g.model.trouble = nil })
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		g.model.change(func() { g.model.trouble = load })
		g.finds("automobile", "", "Ranked by words alone: the model did not answer within 3s.")
		time.Sleep(time.Minute)
		g.finds("automobile", "Parking", "")
	})
}

func TestAConversationIsToldOnceWhyWordsAloneRank(t *testing.T) {
	g := newGarage(t, 0)
	g.add("Washing", "Wax the van")
	g.model.trouble = func(context.Context, []string) error { return errors.New("it is\ndamaged.") }
	const notice = "Ranked by words alone: it is damaged."
	var seen []string
	for i, prompt := range []string{"lock the car", "wax the van"} {
		request := delivery.Request{Moment: delivery.Prompt, Prompt: prompt, Seen: func(key string) bool { return slices.Contains(seen, key) }}
		result, err := g.Deliver(t.Context(), service.BookChoice{Named: "b"}, request)
		g.must(err)
		if len(result.Notes) != 1 || strings.Contains(result.Text, notice) != (i == 0) || !slices.Contains(result.Warnings, notice) {
			t.Errorf("%s got %+v", prompt, result)
		}
		seen = append(seen, result.Keys...)
	}
}

func TestAReadOnlyServiceStoresNoVector(t *testing.T) {
	g := newGarage(t, 0)
	g.Service = service.New(g.store, service.Options{Embeddings: service.Embeddings{Model: g.model, ReadOnly: true}})
	g.finds("automobile", "Parking", "")
	if stored, err := g.store.LoadVectors(t.Context(), "b", "first", nil); len(stored) > 0 || err != nil {
		t.Error(stored, err)
	}
}

func TestVectorsOfOldTextDoNotPileUp(t *testing.T) {
	g := newGarage(t, 0)
	for range 200 {
		g.write(appending("Parking", "!"))
		g.must(g.embed())
	}
	if stored, err := g.store.LoadVectors(t.Context(), "b", "first", nil); len(stored) > 70 || err != nil {
		t.Errorf("%d vectors for one note (%v)", len(stored), err)
	}
}

func TestATwinIsToldOnceToItsWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarage(t, 0)
		g.keepEmbedded()
		for title, body := range map[string]string{"Twin": "Secure the automobile", "Unlike": "Feed the cat"} {
			g.CheckForTwin(t.Context(), "b", book.NewNode{Title: title, Body: body}).Created(g.add(title, body))
		}
		time.Sleep(time.Second)
		b, err := g.Open(t.Context(), "b")
		g.must(err)
		other := g.Twins(service.WithCaller(t.Context(), service.Caller{Name: "other"}), b)
		first, again := g.Twins(t.Context(), b), g.Twins(t.Context(), b)
		if len(first) != 1 || first[0].New.Title != "Twin" || first[0].Old.Title != "Parking" || len(again)+len(other) > 0 {
			t.Errorf("got %v, then %v, and another caller %v", first, again, other)
		}
	})
}
