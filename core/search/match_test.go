package search

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestWhatAQueryFinds(t *testing.T) {
	for _, c := range []struct{ query, found, missed string }{
		{"DEPLOYING", "deployed", "employed"},
		{"who wrote it", "written", "wrong"},
		{"strasse", "Straße", "stress"},
		{"cafe", "CAFÉ", "cave"},
		{"café", "cafe\u0301", "cave"},
		{"lodz", "Łódź", "loud"},
		{"οδος", "ΟΔΌΣ", "ωδή"},
		{"ＡＰＩ１", "api1", "api2"},
		{"ｶﾞｲﾄﾞ", "ガイド", "カイト"},
		{"ガイド", "カ\u3099イト\u3099", "カイト"},
		{"パン", "ﾊﾟﾝ", "ハン バン"},
		{"한글", "\u1112\u1161\u11ab\u1100\u1173\u11af을", "하그"},
		{"किताब", "किताब", "कातिब"},
		{"ภาษา", "เรียนภาษาไทย", "ภูเขา"},
		{"サンドボックス", "これはサンドボックスの設定です", "サーバー"},
		{"用户", "管理所有用户的权限", "使用门户"},
		{"猫", "黒猫が好き", "犬が好き"},
		{"猫はどこ", "猫が好き", "犬は好き"},
		{"lint", "重跑gen-lint后", "重跑gen后"},
		{"user name", "call getUserName()", "get out"},
		{"user name", "call get_user_name()", "get out"},
		{"getusername", "getUserName", "get user name"},
		{"getUserName", "the user name", "other"},
		{"server", "HTTPServer", "observer"},
		{"JavaScript", "javascript", "other"},
		{"url", "URLs", "other"},
		{"cooperate", "co\u00adoperate", "operate"},
		{"status: done", "status is done", "other"},
		{"a/b", "an a/b test", "other"},
		{"don't", "Don’t push", "other"},
		{`a"b`, "b", "other"},
		{"C++", "C++", "other"},
		{"NOT", "do not", "other"},
		{"Ann", "Ann's plan", "it's"},
		{"ecole", "l'école", "other"},
		{"who runs IT", "IT desk", "who is he"},
		{"what is the plan", "plan", "what is the time"},
		{"kube", "kubernetes", "cube"},
		{"configura", "configuration", "confirm"},
		{"dokcer", "docker", "rocker"},
		{"postgers", "postgres", "other"},
		{"educaton", "education", "other"},
		{"deplyo", "deploying", "other"},
		{"focker", "docker", "other"},
		{"tesk", "test", "desk"},
		{"deployy", "deploy", "other"},
		{"сервир", "сервер", "север"},
		{"test", "test", "testament text"},
		{`"blue green"`, "a Blue-Green switch", "green blue"},
		{`“out of the box”`, "out of the box", "out of a box, the end"},
		{`"blue green" switch`, "blue green", "switch blue or green"},
		{`"javascript tips"`, "JavaScript tips", "tips javascript"},
		{`"JavaScript tips"`, "javascript tips", "tips javascript"},
		{`"user name"`, "getUserName", "name user"},
		{`"東京都"`, "東京都に住む", "京都と東京"},
		{`"blue green`, "green blue", "red"},
	} {
		b := outline(t, "0 | "+c.missed, "1 | "+c.found)
		wantHits(t, c.query, find(b, c.query), "1")
	}
}

func TestWhatFindsNothing(t *testing.T) {
	b := outline(t, "Blue | green and error 4041, code e1234 | tag=red | zone=amber")
	for _, query := range []string{
		"", " ", "*", `"`, `""`, "___", "\x00\xff", "what is the zebra", "gr", "404", "4042", "e1235",
		`"blue green"`, `"red amber"`, `"gree"`, "zone",
	} {
		if r := find(b, query); len(r.Hits) > 0 || r.Matches > 0 {
			t.Errorf("%q found %q", query, titles(r))
		}
	}
	wantHits(t, "an empty book", find(outline(t), "anything"))
}

func TestFallbacksAreReported(t *testing.T) {
	b := outline(t, "A | docker configuration", "B | configs and configuration")
	want := []Correction{{"dokcer", []string{"docker"}}, {"conf", []string{"configuration", "configs"}}}
	if got := find(b, "Dokcer conf zzzz").Corrections; !reflect.DeepEqual(got, want) {
		t.Errorf("corrections are %v, want %v", got, want)
	}
	r := find(b, `is "configuration docker" done`)
	if wantHits(t, "a phrase that no node has, in a question", r, "A", "B"); !r.Unquoted {
		t.Error("the results do not say that the quotes were dropped")
	}
}

func TestPrefixesInALargeVocabulary(t *testing.T) {
	var body strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&body, "w%dx ", i)
	}
	var x Index
	b := outline(t, "Old | zebras "+body.String())
	wantHits(t, "a sorted word", x.Search(b, Query{Text: "zeb"}), "Old")
	b = edit(t, b, func(e *book.Editor) { must(e.Create(book.Root, 0, book.NewNode{Title: "Zebu"})) })
	wantHits(t, "a word added since", x.Search(b, Query{Text: "zeb"}), "Zebu", "Old")
}

func TestScope(t *testing.T) {
	b := outline(t,
		"Kept | x", " One | x | team=red", " Draft | x | status=draft",
		"Old | x | status=archived", " Under | x | team=red",
	)
	for name, c := range map[string]struct {
		Query
		want int
	}{
		"live nodes":         {Query{}, 3},
		"retired too":        {Query{IncludeRetired: true}, 5},
		"a subtree":          {Query{Root: titled(b, "Kept").ID, IncludeRetired: true}, 3},
		"a retired subtree":  {Query{Root: titled(b, "Old").ID}, 2},
		"an unknown subtree": {Query{Root: book.NewID()}, 0},
		"a filter":           {Query{Filter: map[string]string{"team": "red"}}, 1},
	} {
		c.Text = "x"
		if r := new(Index).Search(b, c.Query); r.Matches != c.want || len(r.Hits) != c.want {
			t.Errorf("%s: found %q of %d, want %d", name, titles(r), r.Matches, c.want)
		}
	}
	wantHits(t, "a property value", find(b, "red"), "One")
}

func TestPagesJoinUpToOneRanking(t *testing.T) {
	b := zipfBook(400, false)
	var x Index
	text := zipfWord(3) + " " + zipfWord(9) + " " + zipfWord(20)
	whole := x.Search(b, Query{Text: text, Limit: math.MaxInt})
	var paged []Hit
	for offset := 0; offset < whole.Matches; offset += 7 {
		paged = append(paged, x.Search(b, Query{Text: text, Offset: offset, Limit: 7}).Hits...)
	}
	if whole.Matches < 200 || !reflect.DeepEqual(paged, whole.Hits) {
		t.Errorf("%d paged hits differ from the %d of one page", len(paged), len(whole.Hits))
	}
	if r := x.Search(b, Query{Text: text, Offset: math.MaxInt, Limit: math.MaxInt}); len(r.Hits) > 0 || r.Matches != whole.Matches {
		t.Errorf("a page past the end has %d hits of %d", len(r.Hits), r.Matches)
	}
}

func TestHugeInput(t *testing.T) {
	b := outline(t,
		"Repeats | "+strings.Repeat("ab ", 300_000)+"needle",
		"One word | "+strings.Repeat("y", book.MaxBodyBytes),
		"Marks | z"+strings.Repeat("\u0301", 100_000),
	)
	var x Index
	for query, want := range map[string]string{
		"needle " + strings.Repeat("hay ", 1<<20): "Repeats",
		`"` + strings.Repeat("ab ", 1000) + `"`:   "Repeats",
		strings.Repeat("y", 1<<20):                "One word",
		"z":                                       "Marks",
	} {
		r := x.Search(b, Query{Text: query})
		if wantHits(t, query[:1], r, want); len(r.Hits) > 0 && len([]rune(r.Hits[0].Snippet)) > snippetChars+2 {
			t.Errorf("the snippet of %s has %d bytes", want, len(r.Hits[0].Snippet))
		}
	}
}

func TestSnippets(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 30)
	for _, c := range []struct{ line, query, want string }{
		{"T | We deploy\n\n  the Services.", "deploying service", "We [deploy] the [Services]."},
		{"Deploy | First line.", "deploy", "First line."},
		{"T | Body. | owner=Ann Lee", "lee", "owner: Ann [Lee]"},
		{"T | A film. | kind=film | maker=Ann Lee", "film by ann lee", "maker: [Ann] [Lee]"},
		{"T | call getUserName", "getUserName", "call [getUserName]"},
		{"T | 新しいｻﾝﾄﾞﾎﾞｯｸｽ（ＡＰＩ）", "サンドボックス api", "新しい[ｻﾝﾄﾞﾎﾞｯｸｽ]（[ＡＰＩ]）"},
		{"T | red " + filler + "red fox " + filler, "red fox",
			"…lorem ipsum lorem ipsum [red] [fox] " + strings.Repeat("lorem ipsum ", 9) + "lorem ipsum…"},
	} {
		hit := find(outline(t, c.line), c.query).Hits[0]
		got := hit.Snippet
		for i := len(hit.Marks) - 1; i >= 0; i-- {
			m := hit.Marks[i]
			got = got[:m.Start] + "[" + got[m.Start:m.End] + "]" + got[m.End:]
		}
		if got != c.want {
			t.Errorf("snippet for %s is\n%s, want\n%s", c.query, got, c.want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{`how do we "deploy the" services?`, "ｶﾞｲﾄﾞ ㌔ ½ ﷺ", "C++ don't a\"b", "get_userName", "\xff\u0301\u3099", "한\u1100"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, query, body string) {
		node := &book.Node{ID: book.NewID(), Order: book.OrderAt(0), Title: "T", Body: strings.ToValidUTF8(body, "")}
		b := must(book.Build(outline(t).Head(), []*book.Node{node}))
		for _, hit := range find(b, query).Hits {
			if !(hit.Score > 0) || math.IsInf(hit.Score, 0) || hit.Snippet != strings.ToValidUTF8(hit.Snippet, "") || strings.Contains(hit.Snippet, "\n") {
				t.Fatalf("score %v, snippet %q", hit.Score, hit.Snippet)
			}
			end := 0
			for _, m := range hit.Marks {
				if m.Start < end || m.End <= m.Start || m.End > len(hit.Snippet) {
					t.Fatalf("marks %v in %q", hit.Marks, hit.Snippet)
				}
				end = m.End
			}
		}
		if len(node.Body) < 200 && !strings.ContainsAny(node.Body, quotes) && len(parse(node.Body).words) > 0 && find(b, node.Body).Matches != 1 {
			t.Fatalf("%q does not find itself", node.Body)
		}
	})
}
