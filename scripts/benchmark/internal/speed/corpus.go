package speed

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
)

// shape is how a book's nodes are arranged.
type shape string

const (
	balanced shape = "balanced" // ten children a node
	flat     shape = "flat"     // one section holds all the rest
)

const (
	vocabulary = 50_000
	bodyBytes  = 400
	revisions  = 5 // history entries a node
	rareWords  = 200
)

// prose writes words whose frequencies follow Zipf's law.
type prose struct{ ranks *rand.Zipf }

func newProse(seed uint64) prose {
	return prose{rand.NewZipf(rand.New(rand.NewPCG(seed, 1)), 1.05, 2.7, vocabulary-1)}
}

func spell(rank uint64) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	const syllables = uint64(len(consonants) * len(vowels))
	var word []byte
	for rank += syllables; rank > 0; rank /= syllables {
		word = append(word, consonants[rank%syllables/uint64(len(vowels))], vowels[rank%uint64(len(vowels))])
	}
	return string(word)
}

func (p prose) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = spell(p.ranks.Uint64())
	}
	return strings.Join(words, " ")
}

func (p prose) title() string { return p.words(4) }

func (p prose) body() string {
	var body strings.Builder
	for body.Len() < bodyBytes {
		body.WriteString(p.words(1) + " ")
	}
	text := body.String()[:bodyBytes]
	return text[:strings.LastIndexByte(text, ' ')]
}

// rareWord is in exactly one note of every book.
func rareWord(i int) string { return "qu" + spell(uint64(i%rareWords)) + "x" }

type note struct {
	ID       string  `json:"id"`
	Title    string  `json:"title"`
	Type     string  `json:"node_type"`
	Body     string  `json:"body"`
	Children []*note `json:"children,omitempty"`
	parent   *note
	position int
}

// corpus is the content of one book. The same size always gives the same notes.
type corpus struct {
	slug    string
	notes   []*note
	leaves  []*note
	parents []*note // of leaves
}

func newCorpus(arrangement shape, size int) *corpus {
	c := &corpus{slug: fmt.Sprintf("%s-%d", arrangement, size)}
	text, ids := newProse(1), rand.New(rand.NewPCG(uint64(size), uint64(len(arrangement))))
	for i := range size {
		n := &note{Title: text.title(), Type: "content", Body: text.body()}
		n.ID = fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", ids.Uint32(), ids.Uint32N(1<<16), ids.Uint32N(1<<12), ids.Uint32N(1<<12), ids.Uint64N(1<<48))
		if every := size / rareWords; i%every == 0 && i/every < rareWords {
			n.Body += " " + rareWord(i/every)
		}
		if n.position = i; arrangement == flat && i > 0 {
			n.parent = c.notes[0]
		} else if i >= 10 {
			n.parent = c.notes[i/10-1]
		}
		if n.parent != nil {
			n.position = len(n.parent.Children)
			n.parent.Type, n.parent.Children = "section", append(n.parent.Children, n)
		}
		c.notes = append(c.notes, n)
	}
	for _, n := range c.notes {
		if len(n.Children) == 0 {
			c.leaves = append(c.leaves, n)
			if n.position == 0 {
				c.parents = append(c.parents, n.parent)
			}
		}
	}
	return c
}

// write saves the book as a JSON export, with every body marked as the given revision.
func (c *corpus) write(path string, revision int) error {
	var top []*note
	for _, n := range c.notes {
		body := n.Body
		n.Body += strings.Repeat(".", revision)
		defer func() { n.Body = body }()
		if n.parent == nil {
			top = append(top, n)
		}
	}
	data, err := json.Marshal(struct {
		Title    string  `json:"title"`
		MaxDepth int     `json:"max_depth"`
		Nodes    []*note `json:"nodes"`
	}{c.slug, 8, top})
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// arguments holds those of every tool that is measured.
type arguments struct {
	Book      string `json:"book,omitempty"`
	Slug      string `json:"slug,omitempty"`
	NodeID    string `json:"node_id,omitempty"`
	Parent    string `json:"parent,omitempty"`
	NewParent string `json:"new_parent,omitempty"`
	Action    string `json:"action,omitempty"`
	Title     string `json:"title,omitempty"`
	Body      string `json:"body,omitempty"`
	Query     string `json:"query,omitempty"`
	FilePath  string `json:"file_path,omitempty"`
	OutputDir string `json:"output_dir,omitempty"`
	Format    string `json:"format,omitempty"`
	Position  int    `json:"position,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	Force     bool   `json:"force,omitempty"`
}
