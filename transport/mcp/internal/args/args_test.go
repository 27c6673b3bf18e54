package args

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

type item struct {
	NodeID string `arg:"node_id,required"`
}

type shared struct {
	Limit int `arg:"limit" min:"1" max:"64"`
}

type sample struct {
	Parent     string            `arg:"parent"`
	Body       *string           `arg:"body"`
	Status     string            `arg:"status" enum:"active|draft"`
	DryRun     bool              `arg:"dry_run"`
	Position   *int              `arg:"position"`
	Threshold  float64           `arg:"threshold"`
	Properties map[string]string `arg:"properties"`
	NodeIDs    []string          `arg:"node_ids"`
	Items      []item            `arg:"items"`
	shared
}

func decode(arguments string) (got sample, err error) {
	err = For[sample]().Decode([]byte(arguments), &got)
	return got, err
}

func TestDecodeTakesWhatModelsSend(t *testing.T) {
	for arguments, want := range map[string]sample{
		``:                                       {},
		`null`:                                   {},
		`"{\"parent\":\"1\"}"`:                   {Parent: "1"},
		`{"parent":2,"limit":"5"}`:               {Parent: "2", shared: shared{5}},
		`{"parent":2.0,"limit":5.0}`:             {Parent: "2", shared: shared{5}},
		`{"dry_run":"True","status":" DRAFT"}`:   {DryRun: true, Status: "draft"},
		`{"position":0,"threshold":"0.5"}`:       {Position: new(0), Threshold: 0.5},
		`{"properties":{"tags":["ops","db",2]}}`: {Properties: map[string]string{"tags": "ops, db, 2"}},
		`{"body":"","properties":{}}`:            {Body: new(""), Properties: map[string]string{}},
		`{"body":1.0}`:                           {Body: new("1.0")},
		`{"body":"\\ud800 \ud83d\ude00 \\n"}`:    {Body: new(`\ud800 😀 \n`)},
		`{"properties":"{\"inject\":\"true\"}"}`: {Properties: map[string]string{"inject": "true"}},
		`{"node_ids":"[\"1\", 2]"}`:              {NodeIDs: []string{"1", "2"}},
		`{"node_ids":"[draft] Title"}`:           {NodeIDs: []string{"[draft] Title"}},
		`{"node_ids":"null"}`:                    {},
		`{"items":{"node_id":3}}`:                {Items: []item{{"3"}}},
		`{"items":["{\"node_id\":\"a\"}"]}`:      {Items: []item{{"a"}}},
		`{"properties":{"inject":true,"priority":3,"v":1.10,"gone":null}}`:                {Properties: map[string]string{"inject": "true", "priority": "3", "v": "1.10"}},
		`{"parent":"","body":null,"status":"","limit":"","properties":"","dry_run":null}`: {},
	} {
		if got, err := decode(arguments); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", arguments, got, err, want)
		}
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"parnet":"1"}`:               `did you mean "parent"`,
		`{"dryRun":true}`:              `did you mean "dry_run"`,
		`{"items":[{"id":"a"}]}`:       `"items[0].id": did you mean "node_id"`,
		`{"items":[{"node_id":""}]}`:   "items[0].node_id is required",
		`{"status":"done"}`:            "active, draft",
		`{"limit":0}`:                  "limit must be at least 1",
		`{"limit":65}`:                 "limit must be at most 64",
		`{"limit":1.5}`:                "whole number",
		`{"position":-1}`:              "position must be at least 0",
		`{"position":1e300}`:           "position must be at most",
		`{"threshold":"NaN"}`:          "threshold must be a number",
		`{"dry_run":"maybe"}`:          "true or false",
		`{"body":["a"]}`:               "body must be a string",
		`{"properties":{"a":{}}}`:      `properties key "a" must be a string`,
		`{"properties":{"a":[["b"]]}}`: `an item of properties key "a" must be a string`,
		`{"properties":[1]}`:           "properties must be a JSON object",
		`{"body":"a\u0000"}`:           "body contains a NUL",
		`{"properties":{"\u0000":""}}`: "a key of properties contains a NUL",
		`{"properties":{"\ud800":""}}`: "a key of properties is not valid UTF-8",
		`{"body":"\ud800x"}`:           "body is not valid UTF-8",
		"{\"body\":\"caf\xe9\"}":       "body is not valid UTF-8",
		`[1]`:                          "must be a JSON object",
		`{"node_ids":[` + strings.Repeat("1,", book.MaxBatch) + `1]}`: "limit of 5000",
	} {
		if _, err := decode(arguments); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v; want %q", arguments, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{`{"parent":2.0,"body":"\ud83d\ude00"}`, `{"items":"[{\"node_id\":1}]"}`, `{"properties":"{\"a\":true}","limit":"5"}`, `"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		got, err := decode(arguments)
		if err != nil {
			if !errors.Is(err, fault.Invalid) {
				t.Fatalf("an error of no kind: %v", err)
			}
			return
		}
		texts := append([]string{got.Parent}, got.NodeIDs...)
		for key, value := range got.Properties {
			texts = append(texts, key, value)
		}
		if err := book.CheckText("a decoded value", strings.Join(texts, "")); err != nil {
			t.Fatal(err)
		}
	})
}
