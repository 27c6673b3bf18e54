package property

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const slug = "notes"

// replica is one store with the service that writes to it, and one that stands
// for another process and reads now and then.
type replica struct {
	store            service.Store
	writer, follower *service.Service
}

// machine makes each edit on every replica and on the model.
type machine struct {
	replicas []replica
	now      time.Time
	model    *model
	// past holds the book at each version from 1 on.
	past      []*book.Book
	snapshots []snapshot
}

type snapshot struct {
	at    book.Time
	model *model
}

// newMachine gives each store the empty book, unless it has that very one.
func newMachine(t *rapid.T, empty *book.Book, stores ...service.Store) *machine {
	m := &machine{now: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	options := service.Options{Clock: func() time.Time { return m.now }}
	for _, store := range stores {
		r := replica{store, service.New(store, options), service.New(store, options)}
		m.replicas = append(m.replicas, r)
		if first, _ := store.CommitAt(t.Context(), slug, 1); first.Version == empty.Version() {
			continue
		}
		if _, err := r.writer.Delete(t.Context(), service.Write{Slug: slug}, true); err != nil && !errors.Is(err, fault.NotFound) {
			t.Fatal(err)
		}
		if err := r.writer.Create(t.Context(), service.Write{Tool: "init"}, empty); err != nil {
			t.Fatal(err)
		}
	}
	m.model, m.past = modelOf(empty), []*book.Book{empty}
	return m
}

func (m *machine) book() *book.Book { return m.past[len(m.past)-1] }

// everywhere makes one write on each replica, with the same time and the same
// new ids. All must answer alike. It returns the refusal, if there is one.
func (m *machine) everywhere(t *rapid.T, write func(*service.Service, service.Write) (service.Written, error)) (refusal error) {
	m.now = m.now.Add(time.Second)
	var seed [32]byte
	binary.PutVarint(seed[:], m.now.Unix())
	defer uuid.SetRand(nil)
	var first service.Written
	for i, r := range m.replicas {
		uuid.SetRand(rand.NewChaCha8(seed))
		written, err := write(r.writer, service.Write{Slug: slug, Tool: "test", Actor: book.Actor{Name: "kim"}})
		if kind := fault.KindOf(err); err != nil && (kind == "" || kind == fault.Unavailable) {
			t.Fatalf("%T failed: %v", r.store, err)
		}
		if i == 0 {
			first, refusal = written, err
		} else if fault.KindOf(err) != fault.KindOf(refusal) || encoded(written.Changes) != encoded(first.Changes) {
			t.Fatalf("%T answered %v, %s; the first store %v, %s", r.store, err, encoded(written.Changes), refusal, encoded(first.Changes))
		}
	}
	if len(first.Changes) > 0 {
		m.past = append(m.past, first.After)
	}
	return refusal
}

func (m *machine) write(t *rapid.T, edit func(*service.Tx) error) error {
	return m.everywhere(t, func(s *service.Service, w service.Write) (service.Written, error) {
		return s.Write(t.Context(), w, edit)
	})
}

func (m *machine) apply(t *rapid.T, e edit) {
	refusal := m.write(t, e.actual)
	next := m.model.clone()
	if allowed := e.naive(next, book.TimeOf(m.now)); allowed != (refusal == nil) {
		t.Fatalf("the model allows the edit: %t; the service answered: %v", allowed, refusal)
	}
	if refusal == nil {
		m.model = next
	}
}

// plant grows a few linked nodes, so that the first steps have something to edit.
func (m *machine) plant(t *rapid.T) {
	for range rapid.IntRange(0, 8).Draw(t, "first nodes") {
		m.apply(t, drawCreate(t, m.model))
		m.apply(t, drawLink(t, m.model))
	}
}

// actions are the steps of a sequence; the one without a name follows each other.
func (m *machine) actions() map[string]func(*rapid.T) {
	actions := map[string]func(*rapid.T){
		"":          m.check,
		"batch":     func(t *rapid.T) { m.apply(t, drawBatch(t, m.model)) },
		"crowd":     func(t *rapid.T) { m.apply(t, drawCrowd(t, m.model)) },
		"import":    m.importEarlier,
		"snapshot":  m.snapshot,
		"restore":   m.restore,
		"undo last": m.undoLast,
		"undo any":  m.undoAny,
		"follow":    m.checkFollowers,
	}
	for name, draw := range nodeEdits {
		actions[name] = func(t *rapid.T) { m.apply(t, draw(t, m.model)) }
	}
	return actions
}

// importer returns the edit that imports an export of b.
func importer(b *book.Book, selection exchange.Selection, options exchange.ReadOptions) func(*service.Tx) error {
	var text strings.Builder
	if err := exchange.Write(&text, b, exchange.JSON, selection); err != nil {
		panic(err)
	}
	return func(tx *service.Tx) error {
		document, err := exchange.ReadJSON(strings.NewReader(text.String()), options)
		if err != nil {
			return err
		}
		return errorOf(document.Apply(tx.Editor, false))
	}
}

func (m *machine) importEarlier(t *rapid.T) {
	earlier := m.past[len(m.past)-rapid.IntRange(1, len(m.past)).Draw(t, "versions back")]
	omitRetired, newIDs := rapid.Bool().Draw(t, "as a checklist"), rapid.Bool().Draw(t, "new ids")
	if err := m.write(t, importer(earlier, exchange.Selection{OmitRetired: omitRetired}, exchange.ReadOptions{NewIDs: newIDs})); err != nil {
		t.Fatalf("the import was refused: %v", err)
	}
	file := modelOf(earlier)
	if omitRetired {
		file = file.withoutRetired()
	}
	if newIDs {
		file = file.renamed(m.book())
	}
	m.model = file.imported(m.model)
}

func (m *machine) snapshot(t *rapid.T) {
	var times []book.Time
	for _, r := range m.replicas {
		times = append(times, must(r.writer.CreateSnapshot(t.Context(), m.book(), "")).At)
	}
	if len(slices.Compact(slices.Clone(times))) != 1 {
		t.Fatalf("the stores gave the snapshot the keys %v", times)
	}
	m.snapshots = append(m.snapshots, snapshot{times[0], m.model})
}

func (m *machine) restore(t *rapid.T) {
	if len(m.snapshots) == 0 {
		t.Skip("no snapshot yet")
	}
	saved := m.snapshots[rapid.IntRange(0, len(m.snapshots)-1).Draw(t, "snapshot")]
	if err := m.everywhere(t, func(s *service.Service, w service.Write) (service.Written, error) {
		return s.RestoreSnapshot(t.Context(), w, saved.at)
	}); err != nil {
		t.Fatalf("the restore was refused: %v", err)
	}
	restored := saved.model.clone()
	restored.Archived, m.model = m.model.Archived, restored
}

func (m *machine) undo(t *rapid.T, version int) error {
	return m.write(t, func(tx *service.Tx) error { return errorOf(tx.Undo(int64(version))) })
}

// undoTo undoes a version that no later one stands in the way of.
func (m *machine) undoTo(t *rapid.T, version int) {
	if err := m.undo(t, version); err != nil {
		t.Fatalf("undoing version %d was refused: %v", version, err)
	}
	m.model = modelOf(m.past[version-2])
}

func (m *machine) undoLast(t *rapid.T) {
	if len(m.past) == 1 {
		t.Skip("nothing to undo")
	}
	m.undoTo(t, len(m.past))
}

// undoAny may be refused. The model cannot say what it gives, so the other checks judge it.
func (m *machine) undoAny(t *rapid.T) {
	if len(m.past) == 1 {
		t.Skip("nothing to undo")
	}
	err := m.undo(t, len(m.past)-rapid.IntRange(0, len(m.past)-2).Draw(t, "versions back"))
	if err == nil {
		m.model = modelOf(m.book())
	} else if fault.KindOf(err) != fault.Conflict {
		t.Fatalf("an undo may only conflict: %v", err)
	}
}
