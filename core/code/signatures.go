package code

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// signatures prints declarations. Over the bound it drops members, and then
// lists files; of a single file it shows the first declarations instead.
func (p *pager) signatures() string {
	all := len(p.files)
	if text := p.printSignatures(all, p.depth, ""); p.fits(text) {
		return string(text)
	}
	const membersDropped = "# Members are left out to fit the reply. For them, ask for fewer files, or for one declaration with symbol.\n"
	if p.depth > 1 {
		if text := p.printSignatures(all, 1, membersDropped); p.fits(text) {
			return string(text)
		}
	}
	if all == 1 && p.depth > 0 && p.files[0].Parsed != nil {
		if text := p.firstSignatures(p.files[0]); text != nil {
			return string(text)
		}
	}
	notice := ""
	if p.depth > 0 {
		notice = "# Only files are listed, to fit the reply. For their declarations, ask for fewer files, or page with limit and offset.\n"
	}
	if text := p.most(all, func(count int) []byte { return p.printSignatures(count, 0, notice) }); text != nil {
		return string(text)
	}
	return string(p.printSignatures(1, 0, notice))
}

// printSignatures prints count files. It gives up once the text cannot fit.
func (p *pager) printSignatures(count, depth int, notice string) []byte {
	var out []byte
	chars := 0
	for i, file := range p.files[:count] {
		p.need(i + 1)
		start := len(out)
		if file.Parsed != nil {
			out = p.appendFile(out, file, file.Parsed.Declarations, depth)
		}
		out = file.appendProblem(out)
		if chars += utf8.RuneCount(out[start:]); chars > p.room {
			break
		}
	}
	return p.restAfter(count).appendLine(append(out, notice...))
}

func (p *pager) firstSignatures(file *listed) []byte {
	declarations := file.Parsed.Declarations
	return p.most(len(declarations), func(count int) []byte {
		out := file.appendProblem(p.appendFile(nil, file, declarations[:count], 1))
		out = fmt.Appendf(out, "# Cut to %d of %d declarations, members left out, to fit the reply. Ask for one with symbol, or run `outline-mcp code`.\n", count, len(declarations))
		return p.restAfter(1).appendLine(out)
	})
}

func (p *pager) appendFile(out []byte, file *listed, declarations []Declaration, depth int) []byte {
	out = p.appendNotes(file.appendHeading(out, file.Path), file, nil)
	return p.appendDeclarations(out, file, declarations, 1, depth)
}

func (p *pager) appendDeclarations(out []byte, file *listed, declarations []Declaration, level, depth int) []byte {
	if level > depth {
		return out
	}
	for i := range declarations {
		d := &declarations[i]
		out = d.appendLines(appendSpaces(out, 2*level))
		out = p.appendNotes(append(append(out, ' '), d.Signature...), file, d)
		out = p.appendDeclarations(out, file, d.Members, level+1, depth)
	}
	return out
}

func (d *Declaration) appendLines(out []byte) []byte {
	out = appendInt(out, d.FirstLine)
	if d.LastLine > d.FirstLine {
		out = appendInt(append(out, '-'), d.LastLine)
	}
	return out
}

// appendNotes ends the line of a declaration, or with nil that of the file.
func (p *pager) appendNotes(out []byte, file *listed, d *Declaration) []byte {
	if p.Notes == nil || file.AnchorPath == "" {
		return append(out, '\n')
	}
	var notes []string
	if d == nil {
		notes = p.Notes(file.AnchorPath)
	} else {
		for _, name := range d.Names {
			notes = append(notes, p.Notes(file.AnchorPath+"#"+name)...)
		}
	}
	if len(notes) > mostNames {
		notes = append(notes[:mostNames:mostNames], fmt.Sprintf("and %d more", len(notes)-mostNames))
	}
	if len(notes) > 0 {
		out = fmt.Appendf(out, "  [notes: %s]", oneLine(strings.Join(notes, "; ")))
	}
	return append(out, '\n')
}
