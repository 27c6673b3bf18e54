package speed

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
)

// hookSets prepare the trials of the hooks mode, each set in a project of its own.
var hookSets = []hookSet{
	{"store", storedBookTrials},
}

type hookSet struct {
	name    string
	prepare func(h *hookRun, project string) ([]hookTrial, error)
}

// hookTrial is one kind of hook run. Each sample is a new process and a new conversation.
type hookTrial struct {
	name string
	// most is the target, as a multiple of --version. Zero is no target.
	most  float64
	event hookEvent
	// args follow "hook claude-code", and env holds further NAME=value variables.
	args, env []string
	// want must be in the reply. If it is empty, so must the reply be.
	want string
}

// hookEvent is an event of Claude Code.
type hookEvent struct {
	Name    string    `json:"hook_event_name"`
	Session string    `json:"session_id"`
	Cwd     string    `json:"cwd"`
	Prompt  string    `json:"prompt,omitempty"`
	Tool    string    `json:"tool_name,omitempty"`
	Input   toolInput `json:"tool_input,omitzero"`
}

type toolInput struct {
	File    string `json:"file_path,omitempty"`
	Command string `json:"command,omitempty"`
}

func startEvent(project string) hookEvent { return hookEvent{Name: "SessionStart", Cwd: project} }

func promptEvent(project, prompt string) hookEvent {
	return hookEvent{Name: "UserPromptSubmit", Cwd: project, Prompt: prompt}
}

// fileEvent follows the tool Read or Edit.
func fileEvent(project, tool, file string) hookEvent {
	return hookEvent{Name: "PostToolUse", Cwd: project, Tool: tool, Input: toolInput{File: filepath.Join(project, file)}}
}

// hookRun is one run of the hooks mode.
type hookRun struct {
	ctx     context.Context
	binary  *product.Binary
	samples samples
	// conversations counts those begun.
	conversations int
}

// newHookRun builds the binary. finish removes it and the projects, unless they are kept.
func newHookRun(ctx context.Context, keep bool, out io.Writer) (h *hookRun, finish func(), err error) {
	binary, err := product.Build(ctx)
	if err != nil {
		return nil, nil, err
	}
	finish = binary.Remove
	if keep {
		finish = func() { fmt.Fprintln(out, "Kept in", binary.Scratch) }
	}
	return &hookRun{ctx: ctx, binary: binary, samples: samples{}}, finish, nil
}

// RunHooks times hooks in turns with --version, which is the cost of starting the program at all.
func RunHooks(ctx context.Context, arguments []string, out io.Writer) error {
	flags := flag.NewFlagSet("hooks", flag.ContinueOnError)
	rounds := flags.Int("rounds", 100, "samples of each hook")
	only := flags.String("only", "", "run just the set of this name")
	keep := flags.Bool("keep", false, "keep the binary and the projects, to profile them")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	h, finish, err := newHookRun(ctx, *keep, out)
	if err != nil {
		return err
	}
	defer finish()
	trials, err := h.prepare(*only)
	if err != nil {
		return err
	}
	for range *rounds {
		for _, trial := range trials {
			if err := h.try(trial); err != nil {
				return fmt.Errorf("%s: %w", trial.name, err)
			}
		}
	}
	h.report(out, trials)
	return nil
}

func (h *hookRun) prepare(only string) (trials []hookTrial, err error) {
	for _, set := range hookSets {
		if only != "" && only != set.name {
			continue
		}
		project := filepath.Join(h.binary.Scratch, set.name)
		if err := os.Mkdir(project, 0o700); err != nil {
			return nil, err
		}
		more, err := set.prepare(h, project)
		if err != nil {
			return nil, fmt.Errorf("prepare %s: %w", set.name, err)
		}
		trials = append(trials, more...)
	}
	if len(trials) == 0 {
		return nil, fmt.Errorf("no set is named %q", only)
	}
	return trials, nil
}

// command prepares a run in a project, with no personal books and its own memory of conversations.
func (h *hookRun) command(project string, args ...string) *exec.Cmd {
	command := h.binary.Command(h.ctx, args...)
	command.Dir = project
	for _, kind := range []string{"CONFIG", "STATE", "CACHE"} {
		command.Env = append(command.Env, "XDG_"+kind+"_HOME="+filepath.Join(h.binary.Scratch, strings.ToLower(kind)))
	}
	return command
}

const versionFlag = "--version"

func (h *hookRun) try(trial hookTrial) error {
	if _, err := h.timeCommand(versionFlag, h.command(trial.event.Cwd, versionFlag)); err != nil {
		return err
	}
	h.conversations++
	trial.event.Session = fmt.Sprint(h.conversations)
	event, err := json.Marshal(trial.event)
	if err != nil {
		return err
	}
	command := h.command(trial.event.Cwd, append([]string{"hook", "claude-code"}, trial.args...)...)
	command.Env = append(command.Env, trial.env...)
	command.Stdin = bytes.NewReader(event)
	reply, err := h.timeCommand(trial.name, command)
	if err != nil {
		return err
	}
	if !strings.Contains(reply, trial.want) || trial.want == "" && reply != "" {
		return fmt.Errorf("want %q, but the reply is %.500q", trial.want, reply)
	}
	return nil
}

func processorTime(name string) subject { return subject{what: name + ", processor time"} }

// timeCommand takes anything on stderr for a failure, since a hook always exits 0.
func (h *hookRun) timeCommand(name string, command *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	err := command.Run()
	elapsed := time.Since(start)
	if err != nil || stderr.Len() > 0 {
		return "", fmt.Errorf("%s (%v)", &stderr, command.ProcessState)
	}
	h.samples.add(subject{what: name}, milliseconds(elapsed))
	h.samples.add(processorTime(name), milliseconds(command.ProcessState.UserTime()+command.ProcessState.SystemTime()))
	return stdout.String(), nil
}

func (h *hookRun) report(out io.Writer, trials []hookTrial) {
	t := newTable(out, "Hooks, each in a new process", "Run", "Median (p99), ms", "Processor time, ms", "Against "+versionFlag, "Target", "Met")
	floor := h.samples.median(subject{what: versionFlag})
	for _, trial := range append([]hookTrial{{name: versionFlag}}, trials...) {
		s := subject{what: trial.name}
		ratio := h.samples.median(s) / floor
		target, met := "", ""
		if trial.most > 0 {
			target, met = fmt.Sprintf("at most %v×", trial.most), verdict(ratio <= trial.most)
		}
		t.row(trial.name, h.samples.cell(s), figure(h.samples.median(processorTime(trial.name))), figure(ratio)+"×", target, met)
	}
}
