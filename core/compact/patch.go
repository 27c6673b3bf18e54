package compact

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A patch makes one text from another. It is a series of steps: "=OFFSET,LENGTH;"
// copies bytes of the old text, and "+LENGTH;" is followed by that many new ones.

// blockBytes is the shortest run that is looked for in the old text.
const blockBytes = 32

// makePatch returns the patch from old to next. It is valid UTF-8 if next is.
func makePatch(old, next string) string {
	p := patchWriter{old: old, next: next}
	p.copyRun(0, 0)
	// The common start is searched too where the text grows by enough to repeat
	// much of it, as a pending revision repeats the body.
	searchFrom := p.done
	if len(next)-len(old) > p.done/8 {
		searchFrom = 0
	}
	blocks := indexBlocks(old, searchFrom)
	for at, misses := p.done, 0; at+blockBytes <= len(next); {
		from, found := blocks[next[at:at+blockBytes]]
		if found {
			p.copyRun(from, at)
			at, misses = max(p.done, at+1), 0
			continue
		}
		// New text is crossed in growing strides. An odd one still meets the start of a block.
		misses++
		at += 1 + 2*min(misses/256, 8)
	}
	p.insertUpTo(len(next))
	return p.patch.String()
}

// indexBlocks maps the blocks of a text, from an offset on, to where each first starts.
func indexBlocks(text string, from int) map[string]int {
	blocks := make(map[string]int, (len(text)-from)/blockBytes)
	for at := len(text) - blockBytes; at >= from; at -= blockBytes {
		blocks[text[at:at+blockBytes]] = at
	}
	return blocks
}

type patchWriter struct {
	old, next string
	patch     strings.Builder
	// done counts the bytes of next that the patch makes so far.
	done int
}

// copyRun copies the longest run of whole characters around a place where both texts agree.
func (p *patchWriter) copyRun(from, at int) {
	end := at + commonPrefix(p.old[from:], p.next[at:])
	for at > p.done && from > 0 && p.old[from-1] == p.next[at-1] {
		from, at = from-1, at-1
	}
	for at < end && !utf8.RuneStart(p.next[at]) {
		from, at = from+1, at+1
	}
	for at < end && end < len(p.next) && !utf8.RuneStart(p.next[end]) {
		end--
	}
	if at == end {
		return
	}
	p.insertUpTo(at)
	p.patch.WriteString("=" + strconv.Itoa(from) + "," + strconv.Itoa(end-at) + ";")
	p.done = end
}

func (p *patchWriter) insertUpTo(end int) {
	if end > p.done {
		p.patch.WriteString("+" + strconv.Itoa(end-p.done) + ";" + p.next[p.done:end])
		p.done = end
	}
}

func commonPrefix(a, b string) (length int) {
	const stride = 256
	most := min(len(a), len(b))
	for length+stride <= most && a[length:length+stride] == b[length:length+stride] {
		length += stride
	}
	for length < most && a[length] == b[length] {
		length++
	}
	return length
}

// applyPatch appends to out the text that a patch makes of old, which must have size bytes.
func applyPatch(out, old []byte, patch string, size int) ([]byte, bool) {
	for patch != "" {
		step, rest, ended := strings.Cut(patch[1:], ";")
		offsetText, lengthText, copies := strings.Cut(step, ",")
		if !copies {
			offsetText, lengthText = "0", step
		}
		offset, offsetErr := strconv.ParseUint(offsetText, 10, 30)
		length, lengthErr := strconv.ParseUint(lengthText, 10, 30)
		switch {
		case !ended || offsetErr != nil || lengthErr != nil || len(out)+int(length) > size:
			return nil, false
		case patch[0] == '=' && copies && int(offset+length) <= len(old):
			out, patch = append(out, old[offset:offset+length]...), rest
		case patch[0] == '+' && !copies && int(length) <= len(rest):
			out, patch = append(out, rest[:length]...), rest[length:]
		default:
			return nil, false
		}
	}
	return out, len(out) == size
}
