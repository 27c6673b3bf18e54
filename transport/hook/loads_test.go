package hook

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestEachClientLoadsSomeFilesByItself(t *testing.T) {
	const (
		cursorRule  = ".cursor/rules/go.mdc"
		claudeRule  = ".claude/rules/go.md"
		copilotRule = ".github/instructions/go.instructions.md"
		home        = "../home/"
	)
	for _, c := range []struct {
		file string
		// others are further files, as NAME=content.
		others []string
		// dir is where the client was started.
		dir  string
		want string
	}{
		{file: "AGENTS.md", want: "claude-code codex cursor vscode"},
		{file: "AGENTS.md", others: []string{"CLAUDE.md=Ours."}, want: "codex cursor vscode"},
		{file: "AGENTS.md", others: []string{"CLAUDE.local.md=Mine."}, want: "codex cursor vscode"},
		{file: "AGENTS.md", others: []string{"../CLAUDE.md=For all my work."}, want: "codex cursor vscode"},
		{file: "AGENTS.md", others: []string{home + ".claude/CLAUDE.md=Mine."}, want: "claude-code codex cursor vscode"},
		{file: "AGENTS.md", others: []string{"CLAUDE.md=\uFEFF@AGENTS.md\r\n", "GEMINI.md=See @./AGENTS.md"}, want: "claude-code codex gemini cursor vscode"},
		{file: "AGENTS.md", others: []string{"CLAUDE.md=```\n@AGENTS.md\n```\n@CLAUDE.md"}, want: "codex cursor vscode"},
		{file: "AGENTS.md", others: []string{"AGENTS.override.md=Mine."}, want: "claude-code cursor vscode"},
		{file: "AGENTS.md", others: []string{"AGENTS.md=" + strings.Repeat("x", codexRuleBytes+1)}, want: "claude-code cursor vscode"},
		{file: "AGENTS.md", others: []string{`.gemini/settings.json={"context": {"fileName": ["AGENTS.md"]}} // ours`}, want: "claude-code codex gemini cursor vscode"},
		{file: "AGENTS.md", others: []string{home + `.gemini/settings.json={"context": {"fileName": "AGENTS.md"}}`}, want: "claude-code codex gemini cursor vscode"},
		{file: "web/AGENTS.md", want: "claude-code cursor"},
		{file: "web/AGENTS.md", dir: "web", want: "claude-code codex cursor"},
		{file: "web/AGENTS.md", others: []string{"CLAUDE.md=Ours."}, want: "cursor"},
		{file: "web/AGENTS.md", others: []string{"web/CLAUDE.md=@AGENTS.md"}, want: "claude-code cursor"},
		{file: "docs/style.md", others: []string{"CLAUDE.md=@docs/all.md", "docs/all.md=@style.md"}, want: "claude-code"},
		{file: "web/rules/style.md", others: []string{"web/CLAUDE.md=@rules/style.md", "web/GEMINI.md=@rules/style.md"}, want: "claude-code gemini"},
		{file: "web/rules/style.md", others: []string{"web/AGENTS.md=@rules/style.md"}, want: "claude-code"},
		{file: "web/rules/style.md", others: []string{"web/AGENTS.md=@rules/style.md", "CLAUDE.md=Ours."}},
		{file: "docs/style.md"},
		{file: "CLAUDE.md", want: "claude-code"},
		{file: "GEMINI.md", want: "gemini"},
		{file: claudeRule, want: "claude-code"},
		{file: "web/" + claudeRule, want: "claude-code"},
		{file: cursorRule, want: "cursor"},
		{file: copilotRule, want: "vscode"},
		{file: ".github/copilot-instructions.md", want: "vscode"},
		{file: home + ".claude/CLAUDE.md", want: "claude-code"},
		{file: home + claudeRule, want: "claude-code"},
		{file: home + ".codex/AGENTS.md", want: "codex"},
		{file: home + ".gemini/GEMINI.md", want: "gemini"},
		{file: home + "notes/AGENTS.md"},
	} {
		root := filepath.Join(t.TempDir(), "project")
		t.Setenv("HOME", filepath.Join(root, home))
		for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
			t.Setenv(variable, "")
		}
		writeFile(t, filepath.Join(root, c.file), "A rule.")
		for _, other := range c.others {
			name, content, _ := strings.Cut(other, "=")
			writeFile(t, filepath.Join(root, name), content)
		}
		var loaders []string
		for _, client := range Clients() {
			e := event{client: client, dir: filepath.Join(root, c.dir)}
			if e.loadedFiles(root)(filepath.Join(root, c.file)) {
				loaders = append(loaders, client.Name)
			}
		}
		if got := strings.Join(loaders, " "); got != c.want {
			t.Errorf("%s beside %.80q is loaded by %q, want %q", c.file, c.others, got, c.want)
		}
	}
}

func TestALinkedFileIsLoadedUnderEitherName(t *testing.T) {
	root := t.TempDir()
	writeFile(t, filepath.Join(root, "AGENTS.md"), "A rule.")
	if err := os.Symlink("AGENTS.md", filepath.Join(root, "CLAUDE.md")); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{"claude-code": "AGENTS.md", "codex": "CLAUDE.md"} {
		client, _ := FindClient(name)
		if !(event{client: client, dir: root}).loadedFiles(root)(filepath.Join(root, file)) {
			t.Errorf("%s would get %s twice", name, file)
		}
	}
}
