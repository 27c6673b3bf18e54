package touched

import (
	"cmp"
	"encoding/json"
	"strings"
)

// toolArgs has the arguments by which the clients' tools name files.
type toolArgs struct {
	FilePath     string `json:"file_path"`
	CamelPath    string `json:"filePath"`
	Path         string `json:"path"`
	AbsolutePath string `json:"absolute_path"`
	NotebookPath string `json:"notebook_path"`
	TargetFile   string `json:"target_file"`
	Replacements []struct {
		FilePath string `json:"filePath"`
	} `json:"replacements"`
	Files   []string `json:"files"`
	Include []string `json:"include"`

	// Command is a script, a patch, or a list of words.
	Command json.RawMessage `json:"command"`
	Cmd     string          `json:"cmd"`
	Input   string          `json:"input"`
	Patch   string          `json:"patch"`

	Workdir          string `json:"workdir"`
	DirPath          string `json:"dir_path"`
	Cwd              string `json:"cwd"`
	WorkingDirectory string `json:"working_directory"`
}

// ByTool returns the files of a tool's call, made in the folder dir. No two clients
// use one name for tools of different kinds, so it need not know the client.
func ByTool(dir, tool string, input json.RawMessage) Files {
	var f Files
	args := decodeArgs(input)
	switch strings.ToLower(tool) {
	case "read", "read_file", "read_many_files", "view":
		f.addNamed(read, dir, args)
	case "grep":
		f.addGuess(read, dir, cmp.Or(args.FilePath, args.Path))
	case "edit", "multiedit", "write", "notebookedit", "delete", "strreplace", "write_file", "replace", "create", "create_file", "editfiles",
		"replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file":
		f.addNamed(edit, dir, args)
	case "apply_patch", "applypatch":
		f.addPatch(dir, cmp.Or(args.Input, args.Patch, args.script()))
	case "bash", "shell", "powershell", "run_shell_command", "run_in_terminal", "exec_command", "shell_command":
		dir = resolve(dir, cmp.Or(args.Workdir, args.DirPath, args.Cwd, args.WorkingDirectory, "."))
		s := shell{files: &f, dir: dir}
		var words []string
		if json.Unmarshal(args.Command, &words) == nil && len(words) > 0 {
			s.call(words)
		} else {
			s.script(args.script())
		}
	}
	return f
}

// decodeArgs takes an object, an object written as a string, or a bare string.
func decodeArgs(input json.RawMessage) (args toolArgs) {
	var text string
	if json.Unmarshal(input, &text) == nil {
		input = json.RawMessage(text)
		if !json.Valid(input) {
			return toolArgs{Input: text}
		}
	}
	_ = json.Unmarshal(input, &args) // an argument of another type is skipped, and the rest still count
	return args
}

func (a toolArgs) script() string {
	var command string
	_ = json.Unmarshal(a.Command, &command) // only a string is a script
	return cmp.Or(command, a.Cmd)
}

func (f *Files) addNamed(how access, dir string, args toolArgs) {
	f.add(how, dir, cmp.Or(args.FilePath, args.CamelPath, args.Path, args.AbsolutePath, args.NotebookPath, args.TargetFile))
	for _, replacement := range args.Replacements {
		f.add(how, dir, replacement.FilePath)
	}
	for _, file := range args.Files {
		f.add(how, dir, file)
	}
	for _, pattern := range args.Include {
		f.addGuess(how, dir, pattern)
	}
}

// addPatch records the files in the headers of a patch, in apply_patch's format or as a unified diff.
func (f *Files) addPatch(dir, patch string) {
	headers := []string{"--- a/", "+++ b/"}
	if strings.Contains(patch, "*** Begin Patch") || strings.HasPrefix(patch, "*** ") && strings.Contains(patch, " File: ") {
		headers = []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}
	}
	for line := range strings.Lines(patch) {
		for _, header := range headers {
			if name, found := strings.CutPrefix(line, header); found {
				name, _, _ = strings.Cut(name, "\t") // a diff may add a time
				f.add(edit, dir, strings.TrimSpace(name))
			}
		}
	}
}
