package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

type snapshotDiffArgs struct {
	call.InBook
	From         string `arg:"from_ts,required" doc:"Timestamp or unique label"`
	To           string `arg:"to_ts" doc:"Default: the live book"`
	ContextLines *int   `arg:"context_lines"`
	call.FinePaging
}

// snapshotDiff has Matches and NextOffset only where it is one page of several.
type snapshotDiff struct {
	Diff       string   `json:"diff"`
	From       diffSide `json:"from"`
	Matches    int      `json:"matches,omitempty"`
	NextOffset int      `json:"next_offset,omitempty"`
	To         diffSide `json:"to"`
}

type diffSide struct {
	ISO       string  `json:"iso"`
	Label     *string `json:"label"`
	Live      bool    `json:"live,omitempty"`
	Timestamp int64   `json:"timestamp"`
}

func (s diffSide) String() string {
	name := strconv.FormatInt(s.Timestamp, 10)
	if s.Live {
		name = "live"
	} else if s.Label != nil {
		name = book.OneLine(*s.Label)
	}
	return fmt.Sprintf("%s (%d / %s)", name, s.Timestamp, s.ISO)
}

// openDiffSide opens the snapshot with that name, or the live book for "".
func openDiffSide(c *call.Call, slug, name string) (*book.Book, diffSide, error) {
	if name == "" {
		b, err := c.Service.Open(c.Ctx, slug)
		now := c.Service.Now()
		return b, diffSide{ISO: now.String(), Live: true, Timestamp: int64(now)}, err
	}
	info, err := c.Service.FindSnapshot(c.Ctx, slug, name)
	if err != nil {
		return nil, diffSide{}, err
	}
	side := diffSide{ISO: info.At.String(), Timestamp: int64(info.At)}
	if info.Label != "" {
		side.Label = &info.Label
	}
	b, err := c.Service.OpenSnapshot(c.Ctx, slug, info.At)
	return b, side, err
}

func diffSnapshots(c *call.Call, a snapshotDiffArgs) error {
	slug, err := c.Slug(a.Book)
	if err != nil {
		return err
	}
	earlier, from, err := openDiffSide(c, slug, a.From)
	if err != nil {
		return err
	}
	later, to, err := openDiffSide(c, slug, a.To)
	if err != nil {
		return err
	}
	comparison := report.CompareBooks(earlier, later, *cmp.Or(a.ContextLines, new(textdiff.DefaultContext)))
	result := snapshotDiff{Diff: fmt.Sprintf("--- %s\n+++ %s\n", from, to), From: from, To: to}
	frame, err := indented(result)
	if err != nil {
		return err
	}
	hunks, next := fitHunks(comparison, a.FinePaging, c.Out.Room()-reply.Chars(frame))
	result.Diff += hunks
	if next < comparison.Len() {
		result.NextOffset = next
	}
	if result.NextOffset > 0 || a.Offset > 0 {
		result.Matches = comparison.Len()
	}
	text, err := indented(result)
	c.Out.Print(text)
	return err
}

// fitHunks returns the hunks of a page that fit in room characters of a JSON
// string, and the index of the next. The first is cut to fit, so paging moves on.
func fitHunks(comparison report.BookComparison, p call.FinePaging, room int) (hunks string, next int) {
	var text strings.Builder
	for next = p.Offset; next < comparison.Len() && (p.Limit == 0 || next-p.Offset < p.Limit); next++ {
		hunk := comparison.Hunk(next)
		if next == p.Offset {
			hunk = p.Resume().Rest(hunk)
		}
		chars := encodedChars(hunk)
		if chars <= room {
			text.WriteString(hunk)
			room -= chars
			continue
		}
		if next > p.Offset {
			break
		}
		for hunk = reply.Cut(hunk, room); hunk != "" && encodedChars(hunk) > room; {
			hunk = reply.Cut(hunk, reply.Chars(hunk)*9/10)
		}
		return hunk + p.Resume().CutLine(hunk), next + 1
	}
	return text.String(), next
}

func encodedChars(text string) int {
	encoded, _ := reply.Marshal(text) // a string always encodes
	return reply.Chars(string(encoded))
}

func indented(v any) (string, error) {
	compact, err := reply.Marshal(v)
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	err = json.Indent(&text, compact, "", "  ")
	return text.String(), err
}
