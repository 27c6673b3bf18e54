package hook

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	agentsFile      = "AGENTS.md"
	claudeFile      = "CLAUDE.md"
	claudeLocalFile = "CLAUDE.local.md"
	geminiFile      = "GEMINI.md"
	// codexRuleBytes is how much of its AGENTS.md files Codex reads, in all.
	codexRuleBytes = 32 << 10
	// maxImportDepth is how far clients follow one @import to the next.
	maxImportDepth = 5
)

// loadedFiles returns a test of whether the event's client gives a file to the model by itself, in the project at root.
func (e event) loadedFiles(root string) func(file string) bool {
	dir, _ := inProject(root, e.dir)
	p := workplace{root: root, dir: cmp.Or(dir, ".")}
	known := map[string]bool{}
	return func(file string) bool {
		loaded, asked := known[file]
		if !asked {
			if relative, inside := inProject(root, file); inside {
				loaded = e.client.loads(p, relative)
			} else if e.client.personalFiles != nil {
				loaded = p.reaches(e.client.personalFiles(), file, 0)
			}
			known[file] = loaded
		}
		return loaded
	}
}

// claudeLoads follows Claude Code, which reads AGENTS.md only where no CLAUDE.md is in force.
func claudeLoads(p workplace, file string) bool {
	if path.Base(file) == claudeFile || strings.Contains("/"+file, "/.claude/rules/") && path.Ext(file) == ".md" {
		return true
	}
	own := slices.Concat(p.upward(claudeFile), p.upward(claudeLocalFile), []string{".claude/" + claudeFile}, p.above(claudeFile), p.above(claudeLocalFile))
	readsAgents := !slices.ContainsFunc(own, p.exists)
	if readsAgents {
		own = p.upward(agentsFile)
	}
	// The instructions of a subfolder come with their imports once a file in it is read.
	for _, near := range p.downTo(file, claudeFile) {
		if readsAgents && !p.exists(near) {
			near = path.Join(path.Dir(near), agentsFile)
		}
		own = append(own, near)
	}
	return p.reaches(own, file, maxImportDepth)
}

// downTo returns the places of a file name from the root down to the folder of another file.
func (p workplace) downTo(file, name string) []string {
	return workplace{root: p.root, dir: path.Dir(file)}.upward(name)
}

func claudePersonalFiles() []string {
	folder := settingsFolder("CLAUDE_CONFIG_DIR", ".claude")
	rules, _ := fs.Glob(os.DirFS(folder), "rules/*.md") // the pattern is sound
	for i, rule := range rules {
		rules[i] = filepath.Join(folder, rule)
	}
	return append(rules, filepath.Join(folder, claudeFile))
}

func codexPersonalFiles() []string {
	return []string{filepath.Join(settingsFolder("CODEX_HOME", ".codex"), agentsFile)}
}

func geminiPersonalFiles() []string {
	return []string{filepath.Join(settingsFolder("GEMINI_CLI_HOME", ""), ".gemini", geminiFile)}
}

// settingsFolder returns the folder that a variable names, or else the usual one under the home.
func settingsFolder(variable, usual string) string {
	home, _ := os.UserHomeDir() // without one, no file is found there
	return cmp.Or(os.Getenv(variable), filepath.Join(home, usual))
}

func codexLoads(p workplace, file string) bool {
	var total int64
	for _, loaded := range p.upward(agentsFile) {
		if override := path.Join(path.Dir(loaded), "AGENTS.override.md"); p.exists(override) {
			loaded = override
		}
		info, err := os.Stat(p.abs(loaded))
		if err != nil {
			continue
		}
		total += info.Size()
		if p.same(loaded, file) {
			return total <= codexRuleBytes
		}
	}
	return false
}

func geminiLoads(p workplace, file string) bool {
	for _, name := range geminiFileNames(p) {
		if path.Base(file) == name || p.reaches(append(p.upward(name), p.downTo(file, name)...), file, maxImportDepth) {
			return true
		}
	}
	return false
}

// geminiFileNames returns the setting context.fileName: the project's, else the user's.
func geminiFileNames(p workplace) []string {
	for _, folder := range []string{p.abs(p.dir), p.root, settingsFolder("GEMINI_CLI_HOME", "")} {
		var settings struct {
			Context struct{ FileName json.RawMessage }
		}
		text := readText(filepath.Join(folder, ".gemini", "settings.json"))
		standard, err := hujson.Standardize([]byte(text + "\n")) // a last comment needs its line end
		if err != nil || json.Unmarshal(standard, &settings) != nil {
			continue
		}
		var name string
		if json.Unmarshal(settings.Context.FileName, &name) == nil && name != "" {
			return []string{name}
		}
		var names []string
		if json.Unmarshal(settings.Context.FileName, &names) == nil && len(names) > 0 {
			return names
		}
	}
	return []string{geminiFile}
}

func cursorLoads(p workplace, file string) bool {
	isRule := strings.Contains("/"+file, "/.cursor/rules/") && path.Ext(file) == ".mdc"
	return isRule || path.Base(file) == agentsFile || p.reaches([]string{agentsFile, ".cursorrules"}, file, 0)
}

func vscodeLoads(p workplace, file string) bool {
	isRule := strings.HasPrefix(file, ".github/instructions/") && strings.HasSuffix(file, ".instructions.md")
	return isRule || p.reaches([]string{agentsFile, ".github/copilot-instructions.md"}, file, 0)
}
