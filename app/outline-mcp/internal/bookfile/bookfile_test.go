package bookfile

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func namedLayers(text string) ([]Layer, error) {
	layers, err := Parse(text, filepath.FromSlash("/work/project"))
	if err != nil {
		return nil, err
	}
	return Named(layers)
}

func TestLayersGetTheirSlugs(t *testing.T) {
	for text, want := range map[string]string{
		"./.cursor/rules\r\n./.claude/rules":   "cursor-rules claude-rules",
		"# books\nteam # ours\n\nn = ./a b \n": "team n",
		"./AGENTS.md\n./api/AGENTS.md":         "agents-md api-agents-md",
		"./C#/notes\n\"./My Notes/\"":          "c-notes my-notes",
		"./docs\n./docs/":                      "docs docs",
		"./docs\ndocs":                         "docs" + suffixOf("./docs") + " docs",
		"./文書\n.":                              "folder" + suffixOf("文書") + " project",
	} {
		layers, err := namedLayers(text)
		var slugs []string
		for _, layer := range layers {
			slugs = append(slugs, layer.Slug)
		}
		if got := strings.Join(slugs, " "); got != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestABadLineIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		"team\ndocs/notes": "line 2: invalid slug",
		"team=":            "has no path",
		"a=./x\na=./y":     "two layers are called 'a'",
	} {
		if _, err := namedLayers(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", text, err, want)
		}
	}
}

// FuzzLayerLines wants every list to be refused, or to give each place a valid slug of its own.
func FuzzLayerLines(f *testing.F) {
	for _, seed := range []string{"team\n./.outline\r\nd=./docs # c\n~/n\n/abs/x.md", "./a-b\n./a/b\n./a b\n'./é'", ".\n..\n~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		layers, err := namedLayers(text)
		if err != nil {
			return
		}
		for _, layer := range layers {
			if err := book.CheckSlug(layer.Slug); err != nil {
				t.Fatalf("%v: %v", layer, err)
			}
			if slices.ContainsFunc(layers, func(other Layer) bool { return other.Slug == layer.Slug && other.FullPath() != layer.FullPath() }) {
				t.Fatalf("two places are called %s", layer.Slug)
			}
			if again, err := ParseLayer(layer.String(), layer.Dir); err != nil || again != layer {
				t.Fatalf("%q reads back as %q, %v", layer, again, err)
			}
		}
	})
}
