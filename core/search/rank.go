package search

// The ranking is BM25F, in which a node's fields are its title, its body and,
// faintly, its surroundings. docs/search.md explains it; scripts/bench measures it.
const (
	saturation  = 1.2 // BM25's k1
	lengthShare = 0.6 // BM25's b

	// What a term counts as, in occurrences in the body, when it is found…
	inTitle            = 2
	inParentTitle      = 1
	inGrandparentTitle = 0.5
	inPrevious         = 0.5  // …in the sibling before, which often sets the subject
	inNearby           = 0.25 // …in the sibling after, or two away
	inSection          = 0.1  // …in any sibling

	// selfContained is the length in words at which a node leans half as much on its siblings.
	selfContained = 50
	// sectionShare is what a node gains of the best score among its siblings.
	sectionShare = 0.25
)

// tallies is what a running query knows. It is kept from query to query and
// cleared by the rows that were used, so that a rare word costs little in any book.
type tallies struct {
	ofDoc []tally
	rows  []row
	// counts has, for each row, each term's occurrences, adjusted for field and length.
	counts []float32
}

type tally struct {
	row        int32 // 0, which is an empty row, unless the doc matches
	bestChild  float32
	inChildren termSet
}

// row is a doc that holds some term.
type row struct {
	doc            docID
	score          float32 // 0 unless it is a hit
	title, body    float32 // what one occurrence there counts as
	leaning        float32 // how much its siblings count
	terms, inTitle termSet
}

// rank returns the best want docs in order, and how many match in all.
func (c *corpus) rank(p *plan, q Query, near *nearness, want int) (best []candidate, matches int) {
	in, exists := c.scopeOf(q, p)
	if !exists {
		return nil, 0
	}
	defer c.clearTallies()
	c.count(p, in)
	rows := c.rows[1:]
	for i := range rows {
		if r := &rows[i]; in.admits(r) {
			matches++
			r.score = c.score(p, r)
			if parent := &c.ofDoc[c.docs[r.doc].parent]; r.score > parent.bestChild {
				parent.bestChild = r.score
			}
		}
	}
	wordless := near.wordless(in)
	matches += len(wordless)
	leaders := c.newLeaders(max(want, finalists), matches)
	for _, hit := range wordless {
		leaders.offer(hit)
	}
	for i := range rows {
		if r := &rows[i]; r.score > 0 {
			leaders.offer(candidate{r.doc, r.score + sectionShare*c.ofDoc[c.docs[r.doc].parent].bestChild + near.gain(r)})
		}
	}
	best = leaders.sorted()
	c.refine(p, best[:min(finalists, len(best))])
	return best[:min(want, len(best))], matches
}

// count fills the tallies from the postings of the plan's terms.
func (c *corpus) count(p *plan, in *scope) {
	c.ofDoc = append(c.ofDoc, make([]tally, len(c.docs)-len(c.ofDoc))...)
	c.addRow(p, &text{})
	for i, term := range p.terms {
		for _, stem := range term.stems {
			for _, posting := range c.stemSpelled(stem).postings {
				text := &c.texts[posting.text()]
				tally := &c.ofDoc[text.doc]
				if tally.row == 0 {
					if text.doc == top || in.hides(text.doc) {
						continue
					}
					tally.row = c.addRow(p, text)
				}
				r := &c.rows[tally.row]
				c.counts[int(tally.row)*len(p.terms)+i] += r.title*float32(posting.inTitle()) + r.body*float32(posting.inBody())
				if r.terms |= 1 << i; posting.inTitle() > 0 {
					r.inTitle |= 1 << i
				}
			}
		}
	}
	for i := range c.rows {
		c.ofDoc[c.docs[c.rows[i].doc].parent].inChildren |= c.rows[i].terms
	}
}

func (c *corpus) addRow(p *plan, t *text) int32 {
	c.rows = append(c.rows, row{
		doc:     t.doc,
		title:   inTitle * p.title / ((1-lengthShare)*p.title + lengthShare*t.title),
		body:    p.body / ((1-lengthShare)*p.body + lengthShare*t.body),
		leaning: selfContained / (selfContained + t.title + t.body),
	})
	for range p.terms {
		c.counts = append(c.counts, 0)
	}
	return int32(len(c.rows) - 1)
}

func (c *corpus) clearTallies() {
	for i := range c.rows {
		d := c.rows[i].doc
		c.ofDoc[d], c.ofDoc[c.docs[d].parent] = tally{}, tally{}
	}
	c.rows, c.counts = c.rows[:0], c.counts[:0]
	// The table of a long query in a big book is not worth keeping.
	if cap(c.counts) > 1<<20 {
		c.counts = nil
	}
}

// score weighs the terms in and around a doc.
func (c *corpus) score(p *plan, r *row) (score float32) {
	rowOf := func(d docID) int { return int(c.ofDoc[d].row) }
	d := &c.docs[r.doc]
	width := len(p.terms)
	own, previous, next := rowOf(r.doc)*width, rowOf(d.previous)*width, rowOf(d.next)*width
	farBefore, farAfter := rowOf(c.docs[d.previous].previous)*width, rowOf(c.docs[d.next].next)*width
	parent, grandparent := c.rows[rowOf(d.parent)].inTitle, c.rows[rowOf(c.docs[d.parent].parent)].inTitle
	section := c.ofDoc[d.parent].inChildren
	for i := range p.terms {
		count := c.counts[own+i]
		// Siblings only make up for what a doc lacks, and lend a term once at most.
		if count < 1 {
			lent := func(row int) float32 { return min(1, c.counts[row+i]) }
			siblings := inPrevious*lent(previous) + inNearby*(lent(next)+lent(farBefore)+lent(farAfter)) + inSection*section.one(i)
			count += (1 - count) * r.leaning * siblings
		}
		count += inParentTitle*parent.one(i) + inGrandparentTitle*grandparent.one(i)
		score += p.terms[i].weight * count * (saturation + 1) / (count + saturation)
	}
	return score
}
