package storetest

import (
	"bytes"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func snapshotAt(at book.Time, content string) service.Snapshot {
	return service.Snapshot{SnapshotInfo: service.SnapshotInfo{At: at, Bytes: int64(len(content))}, Chunks: [][]byte{[]byte(content)}}
}

func snapshotKeysRise(f fixture) {
	other := f.install(f.draft("other"))
	other.snapshots = []service.Snapshot{snapshotAt(epoch+99, "other")}
	f.ok(errorOf(f.store.SaveSnapshot(f.Context(), "other", other.snapshots[0])))

	m := f.install(f.draft("notes"))
	for i, step := range []struct{ asked, want book.Time }{{epoch, epoch}, {epoch, epoch + 1}, {epoch - 50, epoch + 2}, {epoch + 50, epoch + 50}} {
		got, err := f.store.SaveSnapshot(f.Context(), "notes", snapshotAt(step.asked, fmt.Sprint(i)))
		f.ok(err)
		equal(f, "key", got, step.want)
		m.snapshots = append(m.snapshots, snapshotAt(step.want, fmt.Sprint(i)))
	}
	f.holds(m, other)
}

func snapshotsAreLabelledAndDeleted(f fixture) {
	m, other := f.lived("notes"), f.lived("other")
	first := m.snapshots[0].At
	for _, label := range []string{`it's "done"? \u0000`, "", ""} {
		f.ok(f.store.LabelSnapshot(f.Context(), "notes", first, label))
		m.snapshots[0].Label = label
		f.holds(m, other)
	}

	f.ok(f.store.DeleteSnapshot(f.Context(), "notes", first))
	m.snapshots = m.snapshots[1:]
	f.fails("LoadSnapshot", errorOf(f.store.LoadSnapshot(f.Context(), "notes", first)), fault.NotFound)
	f.fails("LabelSnapshot", f.store.LabelSnapshot(f.Context(), "notes", first, "x"), fault.NotFound)
	f.fails("DeleteSnapshot", f.store.DeleteSnapshot(f.Context(), "notes", first), fault.NotFound)
	f.holds(m, other)

	// A key that is used again has none of the old content.
	last := m.snapshots[0].At
	f.ok(f.store.DeleteSnapshot(f.Context(), "notes", last))
	m.snapshots = []service.Snapshot{snapshotAt(last, "again")}
	f.ok(errorOf(f.store.SaveSnapshot(f.Context(), "notes", m.snapshots[0])))
	f.holds(m, other)
}

func snapshotChunksAreKept(f fixture) {
	var everyByte []byte
	for b := range 256 {
		everyByte = append(everyByte, byte(b))
	}
	s := service.Snapshot{SnapshotInfo: service.SnapshotInfo{At: epoch}, Chunks: [][]byte{bytes.Repeat(everyByte, 4096)}}
	for i := range 12 { // more than sort alike as text and as numbers
		s.Chunks = append(s.Chunks, everyByte[i:])
	}
	s.Bytes = int64(len(bytes.Join(s.Chunks, nil)))

	saved, installed := f.install(f.draft("saved")), f.draft("installed")
	f.ok(errorOf(f.store.SaveSnapshot(f.Context(), "saved", s)))
	saved.snapshots, installed.snapshots = []service.Snapshot{s}, []service.Snapshot{s}
	f.holds(saved, f.install(installed))
}

func racingSnapshotsGetOwnKeys(f fixture) {
	m := f.install(f.draft("notes"))
	keys := make([]book.Time, racers)
	for _, err := range race(func(i int) (err error) {
		keys[i], err = f.store.SaveSnapshot(f.Context(), "notes", snapshotAt(epoch, fmt.Sprint(i)))
		return err
	}) {
		f.ok(err)
	}
	m.snapshots = make([]service.Snapshot, racers)
	for i, key := range keys {
		if key < epoch || key >= epoch+racers {
			f.Fatalf("keys %d do not count up from %d", keys, int64(epoch))
		}
		m.snapshots[key-epoch] = snapshotAt(key, fmt.Sprint(i))
	}
	f.holds(m)
}
