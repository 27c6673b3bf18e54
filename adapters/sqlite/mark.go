package sqlite

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
)

// mark is what the header of a database file says, without its write-ahead log.
// Checkpoints change it in a few known ways. Any other change means that another
// file was copied over it.
type mark struct {
	// cookie counts changes of the schema. Each store starts it at a random
	// number of at least firstCookie, and the tools that make backups start it anew.
	cookie uint32
	// pages is 0 for a file that may shrink by itself.
	pages uint32
	// logged is set for a file in WAL mode.
	logged bool
}

const (
	firstCookie = 1 << 20
	// mostSteps is how far a cookie or a log's salt may count on between two looks.
	mostSteps = 1000
)

// readMark gives the zero mark for a file that is too short to have one.
func readMark(file io.ReaderAt) mark {
	const writeVersion, pageCount, schemaCookie, autoVacuum = 18, 28, 40, 52
	var header [100]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return mark{}
	}
	field := func(at int) uint32 { return binary.BigEndian.Uint32(header[at:]) }
	m := mark{cookie: field(schemaCookie), logged: header[writeVersion] == 2}
	if field(autoVacuum) == 0 {
		m.pages = field(pageCount)
	}
	return m
}

// follows reports whether checkpoints can have led from old to m.
func (m mark) follows(old mark) bool {
	switch {
	case !old.logged || old.cookie < firstCookie:
		return true // nothing is known
	case !m.logged:
		return false
	case m.cookie == old.cookie:
		return m.pages >= old.pages
	}
	return m.cookie-old.cookie <= mostSteps
}

// logSalt returns the number that names a write-ahead log, if there is one. It is
// random, and counts on by one whenever the log starts over.
func logSalt(path string) (salt uint32, found bool) {
	const saltAt = 16
	log, err := os.Open(path + "-wal") // SQLite holds no lock on this one
	if err != nil {
		return 0, false
	}
	defer log.Close()
	var field [4]byte
	_, err = log.ReadAt(field[:], saltAt)
	return binary.BigEndian.Uint32(field[:]), err == nil
}

// The file PATH-mark says which database a log belongs to. It is only a hint, so it
// is not synced, and one that is missing or names another log is ignored.
const markFormat = "log %10d cookie %10d pages %10d\n"

func saveMark(path string, m mark) {
	salt, found := logSalt(path)
	if !found {
		return
	}
	file, err := os.OpenFile(path+"-mark", os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = fmt.Fprintf(file, markFormat, salt, m.cookie, m.pages)
}

// markOfLog returns the mark of the database that the log beside path belongs to, or the zero mark.
func markOfLog(path string) mark {
	salt, found := logSalt(path)
	text, err := os.ReadFile(path + "-mark")
	if !found || err != nil {
		return mark{}
	}
	m, saved := mark{logged: true}, uint32(0)
	if _, err := fmt.Sscanf(string(text), markFormat, &saved, &m.cookie, &m.pages); err != nil || salt-saved > mostSteps {
		return mark{}
	}
	return m
}
