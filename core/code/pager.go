package code

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// roomForNotice is enough for any sentence that says what was cut.
const roomForNotice = 240

// pager prints as much of a list of files as the reply has room for.
type pager struct {
	Request
	files []*listed // those between Offset and Limit
	total int
	depth int
	room  int
	// parse has been called on the first `parsed` files.
	parse  func([]*listed)
	parsed int
}

func newPager(request Request, files []*listed, room int, parse func([]*listed)) *pager {
	p := &pager{Request: request, files: files[request.Offset:], total: len(files), depth: math.MaxInt, room: room, parse: parse}
	if request.Limit > 0 {
		p.files = p.files[:min(request.Limit, len(p.files))]
	}
	if request.Depth != nil {
		p.depth = *request.Depth
	}
	return p
}

// need parses the first count files, and some beyond them to keep all cores busy.
func (p *pager) need(count int) {
	const ahead = 32
	if count <= p.parsed {
		return
	}
	end := min(count+ahead, len(p.files))
	if p.room > math.MaxInt/2 {
		end = len(p.files) // there is no bound to stop at
	}
	p.parse(p.files[p.parsed:end])
	p.parsed = end
}

// rest says that more files follow those shown. Its zero value says nothing.
type rest struct{ shown, total, next int }

func (p *pager) restAfter(shown int) rest {
	if p.Offset+shown == p.total {
		return rest{}
	}
	return rest{shown, p.total, p.Offset + shown}
}

func (r rest) String() string {
	return fmt.Sprintf("Showing %d of %d files. For the rest pass offset: %d, or narrow the patterns or the depth.", r.shown, r.total, r.next)
}

func (r rest) appendLine(out []byte) []byte {
	if r.total == 0 {
		return out
	}
	return fmt.Appendf(out, "# %s\n", r)
}

func (p *pager) fits(text []byte) bool { return len(text) <= p.room || utf8.RuneCount(text) <= p.room }

// most prints all of count items if they fit, else about as many as do. It
// returns nil if not even one fits. Each try guesses from the size of the last,
// so the work is in proportion to the room and not to count.
func (p *pager) most(count int, render func(items int) []byte) []byte {
	if p.room > math.MaxInt/2 {
		return render(count)
	}
	var best []byte
	fitting, tooMany := 0, count+1
	for try, round := min(count, 16), 0; tooMany-fitting > 1; round++ {
		text := render(try)
		if p.fits(text) {
			best, fitting = text, try
		} else {
			tooMany = try
		}
		if tooMany <= count && len(best) > p.room-p.room/8 {
			break
		}
		// Aim past the bound until it is known that not all fit, and then short of it.
		aim := 1.2
		if tooMany <= count {
			aim = 0.95
		}
		guess := min(int(aim*float64(try)*float64(p.room)/float64(utf8.RuneCount(text)+1)), 16*try)
		if round >= 4 {
			guess = min((fitting+tooMany+1)/2, 2*try)
		}
		try = min(max(guess, fitting+1), tooMany-1)
	}
	// The last few items may take less room than the notice that they are left out.
	const few = 32
	if tooMany < count && count-fitting <= few {
		if text := render(count); p.fits(text) {
			return text
		}
	}
	return best
}

// syntax prints one of the formats that show the syntax tree.
func (p *pager) syntax() string {
	prepared := 0
	text := p.most(len(p.files), func(count int) []byte {
		p.need(count)
		for ; prepared < count; prepared++ {
			if file := p.files[prepared]; file.Parsed != nil {
				file.entries = appendEntries(nil, file.Parsed.Syntax.Children, p.depth, p.All)
			}
		}
		return p.printSyntax(p.files[:count], p.restAfter(count))
	})
	if text == nil {
		text = p.partOfFirstFile()
	}
	return string(text)
}

// partOfFirstFile prints the first entries of a file that is too long by itself.
func (p *pager) partOfFirstFile() []byte {
	whole, total := p.files[0], 0
	eachEntry(whole.entries, 0, func(entry, int, bool) { total++ })
	render := func(count int) []byte {
		part := *whole
		if part.Problem != "" {
			part.Problem += "; "
		}
		part.Problem += fmt.Sprintf("cut to %d of %d entries to fit the reply: lower depth, use format signatures, or run `outline-mcp code`", count, total)
		part.entries = firstEntries(whole.entries, &count)
		return p.printSyntax([]*listed{&part}, p.restAfter(1))
	}
	if text := p.most(total, render); text != nil {
		return text
	}
	return render(0)
}

// firstEntries copies entries, parents first, until none are left to take.
func firstEntries(entries []entry, left *int) []entry {
	var taken []entry
	for _, e := range entries {
		if *left == 0 {
			break
		}
		*left--
		taken = append(taken, entry{e.Node, firstEntries(e.children, left)})
	}
	return taken
}

func (p *pager) printSyntax(files []*listed, more rest) []byte {
	if p.Format == JSON {
		return printJSON(files, more)
	}
	if p.Format == YAML {
		return printYAML(files, more)
	}
	appendBlock := appendLLMText
	if p.Format == ASCII {
		appendBlock = appendASCII
	}
	var out []byte
	for len(files) > 0 {
		end := slices.IndexFunc(files, func(f *listed) bool { return f.block != files[0].block })
		if end < 0 {
			end = len(files)
		}
		out, files = appendBlock(out, files[:end], p.depth == 0), files[end:]
	}
	return more.appendLine(out)
}
