package touched

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// usage says how a command's arguments name files.
type usage struct {
	// valued are the letters of the short options that take a value.
	valued string
	// longValued are the long options whose value may be the next word.
	longValued []string
	// program marks a command whose first operand is a pattern or a script, unless -e or -f gave that.
	program bool
	// editsWith are the options that make it write its files.
	editsWith []string
	edits     bool
}

func usageOf(command string) (usage, bool) {
	switch command {
	case "cat", "bat", "less", "more", "tac", "wc", "diff", "cmp", "get-content":
		return usage{}, true
	case "head", "tail":
		return usage{valued: "nc", longValued: []string{"--lines", "--bytes"}}, true
	case "nl":
		return usage{valued: "bnsvw"}, true
	case "cut", "sort", "uniq":
		return usage{valued: "dfkt"}, true
	case "grep", "egrep", "fgrep":
		return usage{program: true, valued: "efmABCd", longValued: []string{"--regexp", "--file", "--include", "--exclude", "--exclude-dir", "--max-count", "--context"}}, true
	case "rg", "ag":
		return usage{program: true, valued: "efgtTmMABCjrE", longValued: []string{
			"--regexp", "--file", "--glob", "--iglob", "--type", "--type-not", "--max-count", "--max-depth", "--max-columns",
			"--context", "--after-context", "--before-context", "--color", "--sort", "--replace",
		}}, true
	case "sed", "gsed":
		return usage{program: true, valued: "ef", longValued: []string{"--expression", "--file"}, editsWith: []string{"-i", "--in-place"}}, true
	case "awk", "gawk":
		return usage{program: true, valued: "fFv"}, true
	case "perl":
		return usage{program: true, valued: "eEIM", editsWith: []string{"-i"}}, true
	case "jq", "yq":
		return usage{program: true, editsWith: []string{"-i", "--inplace"}}, true
	case "gofmt", "goimports", "prettier":
		return usage{editsWith: []string{"-w", "--write"}}, true
	case "tee", "unlink", "rustfmt", "black":
		return usage{edits: true}, true
	}
	return usage{}, false
}

// split parts arguments into options, each without its value, and operands.
func (u usage) split(args []string) (options, operands []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			return options, append(operands, args[i+1:]...)
		case strings.HasPrefix(arg, "--"):
			name, _, hasValue := strings.Cut(arg, "=")
			options = append(options, name)
			if !hasValue && slices.Contains(u.longValued, name) {
				i++
			}
		case strings.HasPrefix(arg, "-"):
			letters, _, _ := strings.Cut(arg[1:], ".") // as in sed -i.bak
			for at, letter := range letters {
				options = append(options, "-"+string(letter))
				if strings.ContainsRune(u.valued, letter) {
					if at == len(arg)-2 {
						i++
					}
					break
				}
			}
		case arg != "": // the empty one is of sed -i ''
			operands = append(operands, arg)
		}
	}
	return options, operands
}

func hasAny(options []string, wanted ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(wanted, option) })
}

// call follows one simple command.
func (s *shell) call(words []string) {
	words = withoutWrappers(words)
	if len(words) == 0 {
		return
	}
	command, args := commandName(words[0]), words[1:]
	switch command {
	case "cd", "pushd":
		_, operands := usage{}.split(args)
		s.changeDir(operands)
	case "popd":
		s.dir = ""
	case "sh", "bash", "zsh", "dash":
		if options, operands := (usage{valued: "o"}).split(args); hasAny(options, "-c") && len(operands) > 0 {
			inner := shell{files: s.files, dir: s.dir, nesting: s.nesting + 1}
			inner.script(operands[0])
		}
	case "apply_patch":
		s.files.addPatch(s.dir, s.input+strings.Join(args, "\n"))
	case "patch":
		s.patch(args)
	case "rm":
		s.remove(args)
	case "cp":
		s.transfer(read, args)
	case "mv":
		s.transfer(edit, args)
	case "git":
		inner := *s
		inner.git(args)
	default:
		if u, known := usageOf(command); known {
			s.operands(u, args)
		}
	}
}

func commandName(word string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(word)), ".exe")
}

// withoutWrappers drops the likes of "env A=b" and "timeout 5" from before a command.
func withoutWrappers(words []string) []string {
	wrappers := []string{"env", "command", "exec", "sudo", "nice", "nohup", "timeout", "npx"}
	for len(words) > 0 && slices.Contains(wrappers, commandName(words[0])) {
		words = words[1:]
		for len(words) > 0 && (strings.Contains(words[0], "=") || strings.IndexAny(words[0], "-0123456789") == 0) {
			words = words[1:]
		}
	}
	return words
}

func (s *shell) changeDir(operands []string) {
	if len(operands) != 1 {
		s.dir = ""
		return
	}
	target := resolve(s.dir, operands[0])
	// A client may report the folder that the command ended in. Then the cd is already made.
	if _, err := os.Stat(target); err != nil && strings.HasSuffix(s.dir, string(filepath.Separator)+filepath.Clean(operands[0])) {
		return
	}
	s.dir = target
}

func (s *shell) operands(u usage, args []string) {
	options, operands := u.split(args)
	programGiven := hasAny(options, "-e", "-f", "--regexp", "--expression", "--file", "--files")
	if u.program && !programGiven && len(operands) > 0 {
		operands = operands[1:]
	}
	how := read
	if u.edits || hasAny(options, u.editsWith...) {
		how = edit
	}
	for _, operand := range operands {
		s.files.addGuess(how, s.dir, operand)
	}
}

func (s *shell) git(args []string) {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			s.dir = resolve(s.dir, args[1])
		}
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	switch subcommand, args := args[0], args[1:]; subcommand {
	case "mv":
		s.transfer(edit, args)
	case "rm":
		s.remove(args)
	case "apply", "am":
		s.patch(args)
	case "diff", "show", "blame", "grep":
		s.existing(read, args)
	case "checkout", "restore":
		s.existing(edit, args)
	}
}

// existing records the operands that are files, as git mixes them with revisions such as origin/main.
func (s *shell) existing(how access, args []string) {
	_, operands := usage{}.split(args)
	for _, operand := range operands {
		if _, file, ofRevision := strings.Cut(operand, ":"); ofRevision {
			operand = file
		}
		if _, err := os.Stat(resolve(s.dir, operand)); err == nil {
			s.files.add(how, s.dir, operand)
		}
	}
}
