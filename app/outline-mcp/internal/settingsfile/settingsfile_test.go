package settingsfile

import "testing"

func parse(t *testing.T, name, text string) Document {
	t.Helper()
	d, err := Parse(name, []byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestAnEntryIsLaidOutLikeItsNeighboursAndLeavesNoTrace(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"s.json", "{}", "{\n  \"s\": {\n    \"k\": \"v\"\n  }\n}"},
		{"s.json", `{"a":1}`, `{"a":1,"s":{"k":"v"}}`},
		{"s.json", "{\n\t\"a\": 1 // one \n}\n", "{\n\t\"a\": 1, // one \n\t\"s\": {\n\t\t\"k\": \"v\"\n\t}\n}\n"},
		{"s.json", "\uFEFF{\r\n \"s\": {\r\n  \"a\": 1,\r\n },\r\n} // end", "\uFEFF{\r\n \"s\": {\r\n  \"a\": 1,\r\n  \"k\": \"v\",\r\n },\r\n} // end"},
		{"s.json", "{\n  \"s\": {\n    // none yet\n  }\n}", "{\n  \"s\": {\n    // none yet\n    \"k\": \"v\"\n  }\n}"},
		{"s.json", `{"s":{"a":1},"s":{"b":2}}`, `{"s":{"a":1},"s":{"b":2,"k":"v"}}`},
		{"s.toml", "", "[s]\nk = \"v\"\n"},
		{"s.toml", "\uFEFFa = '''\r\n[s]\r\n'''\r\n", "\uFEFFa = '''\r\n[s]\r\n'''\r\n\r\n[s]\r\nk = \"v\"\r\n"},
	} {
		d := parse(t, c.name, c.before)
		if err := d.Set("v", "s", "k"); err != nil || string(d.Bytes()) != c.after {
			t.Errorf("%q became %q (%v), want %q", c.before, d.Bytes(), err, c.after)
		}
		path := []string{"s", "k"}
		if c.name == "s.toml" {
			path = path[:1]
		}
		d = parse(t, c.name, c.after)
		if err := d.Delete(path...); err != nil || string(d.Bytes()) != c.before {
			t.Errorf("%q became %q (%v), want %q", c.after, d.Bytes(), err, c.before)
		}
	}
}

func TestATablesOtherLinesStay(t *testing.T) {
	d := parse(t, "s.toml", "[\"s\"] # ours\n  k = [\n 'old',\n] # why\n\n# Theirs.\n[t]\nk = 1")
	for _, key := range []string{"k", "l"} {
		if err := d.Set([]string{`C:\new`}, "s", key); err != nil {
			t.Fatal(err)
		}
	}
	want := "[\"s\"] # ours\n  k = [\"C:\\\\new\"] # why\nl = [\"C:\\\\new\"]\n\n# Theirs.\n[t]\nk = 1"
	if got := string(d.Bytes()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSettingsKeepTheirMeaning(f *testing.F) {
	for _, seed := range []string{"", "{/**/}", "{\"a\":1 // x\n,}", "{\"s\":null}", "{\"s\":{//\n\"k\":1/**/,//\n\"b\":2}}", "a = 1", "[s.t]\n[u]\nk = 2", "s.a = 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"s.json", "s.toml"} {
			d, err := Parse(name, []byte(text))
			var before map[string]any
			if err != nil || !d.Get(&before) || d.Set("v", "s", "k") != nil {
				continue
			}
			d = parse(t, name, string(d.Bytes()))
			if !holds(d, "v", []string{"s", "k"}) {
				t.Errorf("%q became %q", text, d.Bytes())
			}
			if d.Delete("s", "k") != nil {
				continue
			}
			d = parse(t, name, string(d.Bytes()))
			for key, value := range before {
				if key != "s" && !holds(d, value, []string{key}) {
					t.Errorf("%q became %q", text, d.Bytes())
				}
			}
		}
	})
}
