package book

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func referenceBook(t testing.TB) *Book {
	var nodes []*Node
	for i, row := range [][2]string{
		{"db0a1b2c-0000-4000-8000-000000000001", "Testing"},
		{"12345678-0000-4000-8000-000000000002", "Test"},
		{"aaaaaaaa-1000-4000-8000-000000000003", "db"},
		{"aaaaaaaa-2000-4000-8000-000000000004", "2026"},
		{"bbbbbbbb-0000-4000-8000-000000000005", "See cafebabe, step 77"},
		{"cccccccc-0000-4000-8000-000000000006", "ÉTÉ"},
	} {
		id, _ := ParseID(row[0])
		nodes = append(nodes, &Node{ID: id, Order: OrderAt(i), Title: row[1]})
	}
	nodes[5].Parent = nodes[1].ID
	b, err := Build(Head{Slug: "go"}, nodes)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestResolve(t *testing.T) {
	b := referenceBook(t)
	const id = "cccccccc-0000-4000-8000-000000000006"
	for title, refs := range map[string][]string{
		"ÉTÉ":     {"2-1", "#2-1", "§2-1", "2-1.", " 2-1 ", "été", id, strings.ToUpper(id), "{" + id + "}", "urn:uuid:" + id, strings.ReplaceAll(id, "-", ""), "outline:go/" + id},
		"Test":    {"test", "12345678", "12345678-0000"},
		"Testing": {"sting", "DB0A1B2C"},
		"db":      {"db", "aaaaaaaa-1"},
		"2026":    {"2026"},
	} {
		for _, ref := range refs {
			if n, err := b.Resolve(ref); err != nil || n.Title != title {
				t.Errorf("%q: got %v, %v; want %s", ref, n, err, title)
			}
		}
	}
	for ref, want := range map[string]string{
		"77":                                   "No node at position",
		"01":                                   "No node at position",
		"cafebabe":                             "No node found matching",
		"db0a":                                 "No node found matching",
		"aaaaaaaa":                             "Ambiguous ID prefix",
		"tes":                                  "'Testing' (1), 'Test' (2)",
		"outline:other/" + id:                  "book 'other'",
		"00000000-0000-0000-0000-000000000000": "No node found",
		" ":                                    "empty",
	} {
		if _, err := b.Resolve(ref); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %q", ref, err, want)
		}
	}
	for _, ref := range []string{"1", "db", "Testing"} {
		if _, err := b.ResolveID(ref); err == nil {
			t.Errorf("ResolveID took %q", ref)
		}
	}
}

func FuzzResolve(f *testing.F) {
	b := referenceBook(f)
	for _, seed := range []string{"2-1", "§1.", "aaaaaaaa-1", "outline:go/12345678", "tes", "99999999999999999999-1", "aaaaaaaa--------"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, ref string) {
		n, err := b.Resolve(ref)
		if (n == nil) == (err == nil) || err != nil && (!utf8.ValidString(err.Error()) || len(err.Error()) > 4000) {
			t.Fatalf("got %v, %.200v", n, err)
		}
		if byID, err := b.ResolveID(ref); err == nil {
			if first, last := ParseReference(ref).Prefix.Range(); byID.ID.Compare(first) < 0 || byID.ID.Compare(last) > 0 {
				t.Fatalf("%s is outside the range of %q", byID.ID, ref)
			}
		}
	})
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-01":                    "2026-03-01T00:00:00.000Z",
		" 2026/3/1 ":                    "2026-03-01T00:00:00.000Z",
		"2026-03-01T09:00:00":           "2026-03-01T09:00:00.000Z",
		"2026-03-01 09:00 UTC":          "2026-03-01T09:00:00.000Z",
		"2026-03-01t09:00:00.1239z":     "2026-03-01T09:00:00.123Z",
		"2026-03-01T18:00:00.000+09:00": "2026-03-01T09:00:00.000Z",
		"2026-03-01 04:00:00 -0500":     "2026-03-01T09:00:00.000Z",
		"1772355600000":                 "2026-03-01T09:00:00.000Z",
	} {
		if got, err := ParseTime(text); err != nil || got.String() != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"1772355600", "2026-02-30", "01/02/2026", "yesterday", "２０２６-03-01", ""} {
		if got, err := ParseTime(text); err == nil {
			t.Errorf("%q was read as %s", text, got)
		}
	}
}

func TestSnippet(t *testing.T) {
	long := strings.Repeat("İ", 50) + "Needle\n" + strings.Repeat("z", 50)
	for _, c := range [][3]string{
		{"a\r\nNeedle", "needle", "a  Needle"},
		{long, "needle", "…İİİİNeedle zzzzzzz…"},
		{"needle" + strings.Repeat("z", 50), "NEEDLE", "needlezzzzzzzzzzzz…"},
		{strings.Repeat("z", 50) + "needle", "needle", "…zzzzzzzzzzzzneedle"},
		{"hay", "needle", ""},
	} {
		if got := Snippet(c[0], c[1], 20); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
