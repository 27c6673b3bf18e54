package clientsetup

import (
	"slices"
	"strconv"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/settingsfile"
	"github.com/outlinemcp/outline-mcp/transport/hook"
)

const hooksKey = "hooks"

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// foundHook is one of this program's hooks in a client's settings.
type foundHook struct {
	// path leads to the hook, and owner to what goes with it: its group if it is alone there, or else itself.
	path, owner []string
	// shared says that its group has other hooks, and so a matcher that is not ours to change.
	shared  bool
	program string
	options []string
}

func length(d settingsfile.Document, path ...string) int {
	var list []any
	d.Get(&list, path...)
	return len(list)
}

// findHooks returns this program's hooks for an event, in the file's order.
func (l layout) findHooks(d settingsfile.Document, event string) (found []foundHook) {
	for i := range length(d, hooksKey, event) {
		entry := []string{hooksKey, event, strconv.Itoa(i)}
		candidates := []foundHook{{path: entry, owner: entry}}
		if l.grouped {
			candidates = hooksOfGroup(d, entry)
		}
		for _, candidate := range candidates {
			var written struct{ Command string }
			d.Get(&written, candidate.path...)
			if candidate.program, candidate.options = hookProgram(written.Command); candidate.program != "" {
				found = append(found, candidate)
			}
		}
	}
	return found
}

func hooksOfGroup(d settingsfile.Document, group []string) (hooks []foundHook) {
	count := length(d, child(group, hooksKey)...)
	for i := range count {
		h := foundHook{path: child(group, hooksKey, strconv.Itoa(i)), owner: group, shared: count > 1}
		if h.shared {
			h.owner = h.path
		}
		hooks = append(hooks, h)
	}
	return hooks
}

func child(path []string, keys ...string) []string { return slices.Concat(path, keys) }

// lostHookOptions returns what the first hook that has an option beyond a launch's would lose.
func (l layout) lostHookOptions(d settingsfile.Document, client hook.Client, launch Launch) []string {
	for _, s := range client.Subscriptions() {
		for _, found := range l.findHooks(d, s.Event) {
			lost := slices.DeleteFunc(found.options, func(arg string) bool { return slices.Contains(launch.HookArgs, arg) })
			if len(lost) > 0 {
				return lost
			}
		}
	}
	return nil
}

// addHooks leaves exactly one hook for each of the client's events.
// One that is there is changed in place, as Codex trusts a hook by its position.
func (l layout) addHooks(d settingsfile.Document, client hook.Client, launch Launch) error {
	if !l.grouped && !d.Get(new(any), "version") {
		if err := d.Set(1, "version"); err != nil {
			return err
		}
	}
	command := launch.Shell(slices.Concat([]string{"hook", client.Name}, launch.HookArgs)...)
	for _, s := range client.Subscriptions() {
		if err := l.removeHooksOf(d, s.Event, 1); err != nil {
			return err
		}
		if err := l.addHook(d, s, command); err != nil {
			return err
		}
	}
	return nil
}

func (l layout) addHook(d settingsfile.Document, s hook.Subscription, command string) error {
	if found := l.findHooks(d, s.Event); len(found) > 0 {
		if s.Matcher != "" && !found[0].shared {
			if err := d.Set(s.Matcher, child(found[0].owner, "matcher")...); err != nil {
				return err
			}
		}
		return d.Set(command, child(found[0].path, "command")...)
	}
	end := strconv.Itoa(length(d, hooksKey, s.Event))
	h := l.handler(command)
	if l.grouped {
		return d.Set(group{s.Matcher, []handler{h}}, hooksKey, s.Event, end)
	}
	h.Matcher = s.Matcher
	return d.Set(h, hooksKey, s.Event, end)
}

// removeHooksOf removes this program's hooks for an event, but for the first few.
func (l layout) removeHooksOf(d settingsfile.Document, event string, keep int) error {
	for found := l.findHooks(d, event); len(found) > keep; found = l.findHooks(d, event) {
		if err := d.Delete(found[len(found)-1].owner...); err != nil {
			return err
		}
	}
	return nil
}

func (l layout) removeHooks(d settingsfile.Document, client hook.Client) error {
	for _, s := range client.Subscriptions() {
		if err := l.removeHooksOf(d, s.Event, 0); err != nil {
			return err
		}
	}
	return nil
}
