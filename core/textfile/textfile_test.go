package textfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

func wide(order binary.AppendByteOrder, text string) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	texts := []string{
		"{}",
		"# Café\r\n\r\nplain � text 🙂\n",
		"# 見出し\n\n日本語の長い本文がここに続いて、一つの段落になります。\n",
		strings.Repeat("a é 語 🙂\n", 20_000), // characters straddle the chunks
	}
	for _, text := range texts {
		for name, data := range map[string][]byte{
			"UTF-8":        []byte(text),
			"UTF-8 marked": []byte("\ufeff" + text),

			"UTF-16LE marked": wide(binary.LittleEndian, "\ufeff"+text),
			"UTF-16BE marked": wide(binary.BigEndian, "\ufeff"+text),
		} {
			if got, err := textfile.Decode(data); err != nil || got != text {
				t.Errorf("%s: Decode = %.40q, %v; want %.40q", name, got, err, text)
			}
			if err := iotest.TestReader(textfile.NewReader(iotest.OneByteReader(bytes.NewReader(data))), []byte(text)); err != nil {
				t.Errorf("%s: stream of %.40q: %.200v", name, text, err)
			}
		}
	}
	for _, empty := range []string{"", "\ufeff", "\xff\xfe"} {
		if got, err := textfile.Decode([]byte(empty)); got != "" || err != nil {
			t.Errorf("Decode(%q) = %q, %v", empty, got, err)
		}
	}
}

func TestOtherBytesAreRefusedWithLineAndCause(t *testing.T) {
	marked := wide(binary.LittleEndian, "\ufeffa\n")
	for data, want := range map[string]string{
		"one\ncaf\xe9 au lait\n":                     "line 2: the text is not valid UTF-8",
		strings.Repeat("line\n", 50_000) + "\xff":    "line 50001: the text is not valid UTF-8",
		"one\ntwo\nthr\x00ee\n":                      "line 3: the text holds a NUL",
		"some notes, and a\x00b\x00 in them\n":       "line 1: the text holds a NUL",
		"\xed\xa0\x80":                               "line 1: the text is not valid UTF-8",
		"one\n\xe8\xaa":                              "line 2: the text is not valid UTF-8",
		"\xff\xfe\x00\x00a\x00\x00\x00":              "line 1: the text holds a NUL",
		"a\x00\x00\x00b\x00\x00\x00":                 "line 1: the text holds a NUL",
		string(wide(binary.LittleEndian, "no mark")): "line 1: the text holds a NUL",

		string(marked) + "\x00\x00": "line 2: the text holds a NUL",
	} {
		_, err := textfile.Decode([]byte(data))
		if !errors.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Decode(%.30q) = %v; want %q", data, err, want)
		}
	}
}

func TestAFailingSourceIsNotTakenForTheEnd(t *testing.T) {
	source := iotest.TimeoutReader(strings.NewReader("some text"))
	if _, err := io.ReadAll(textfile.NewReader(source)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("got %v; want the source's error", err)
	}
}
