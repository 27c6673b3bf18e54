package git

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// Commits and trees are decoded here: go-git's package for them brings signature
// checking with it, and that slows every start of the program.

var errTooLarge = errors.New("too large")

// largestObject bounds a commit, a tag or a tree.
const largestObject = 64 << 20

func (h *history) object(kind plumbing.ObjectType, hash plumbing.Hash, mostBytes int64) ([]byte, error) {
	object, err := h.storage.EncodedObject(kind, hash)
	if err != nil {
		return nil, err
	}
	if object.Size() > mostBytes {
		return nil, errTooLarge
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

type commit struct {
	code.Commit
	tree plumbing.Hash
	// committed orders commits, where Time is when the author made the change.
	committed time.Time
}

func (h *history) commit(id string) (*commit, error) {
	text, err := h.object(plumbing.CommitObject, plumbing.NewHash(id), largestObject)
	if err != nil {
		return nil, err
	}
	header, message, _ := strings.Cut(string(text), "\n\n")
	subject, _, _ := strings.Cut(message, "\n")
	c := &commit{Commit: code.Commit{ID: id, Subject: detach(subject)}}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.tree = plumbing.NewHash(value)
		case "parent":
			c.Parents = append(c.Parents, detach(value))
		case "author":
			c.Author, c.Time = signature(value)
		case "committer":
			_, c.committed = signature(value)
		}
	}
	return c, nil
}

// signature reads "Name <address> seconds zone".
func signature(text string) (name string, at time.Time) {
	name, rest, _ := strings.Cut(text, "<")
	_, rest, _ = strings.Cut(rest, "> ")
	digits, _, _ := strings.Cut(rest, " ")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return detach(name), time.Unix(seconds, 0).UTC()
}

// detach copies a piece of an object, so that it does not keep all of it in memory.
func detach(text string) string {
	return strings.Clone(strings.ToValidUTF8(strings.TrimSpace(text), "\ufffd"))
}

// entry is a file or a folder in a tree. The zero entry is none.
type entry struct {
	hash   plumbing.Hash
	folder bool
}

// tree leaves out symlinks and submodules.
func (h *history) tree(hash plumbing.Hash) (map[string]entry, error) {
	text, err := h.object(plumbing.TreeObject, hash, largestObject)
	if err != nil {
		return nil, err
	}
	entries := map[string]entry{}
	for len(text) > 0 {
		header, rest, _ := bytes.Cut(text, []byte{0})
		if len(rest) < len(hash) {
			return nil, io.ErrUnexpectedEOF
		}
		digits, name, _ := strings.Cut(string(header), " ")
		if mode, _ := filemode.New(digits); mode != filemode.Symlink && mode != filemode.Submodule {
			entries[name] = entry{plumbing.Hash(rest[:len(hash)]), mode == filemode.Dir}
		}
		text = rest[len(hash):]
	}
	return entries, nil
}
