package book

// Action says what kind of change a history entry records. It is for people:
// what happened to the node follows from Before and After.
type Action string

// The actions.
const (
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	ActionDelete  Action = "delete"
	ActionMove    Action = "move"
	ActionRestore Action = "restore"
	ActionVerify  Action = "verify"
	ActionLink    Action = "link"
	ActionUnlink  Action = "unlink"
	ActionPropose Action = "propose"
	ActionApprove Action = "approve"
	ActionReject  Action = "reject"
	ActionPurge   Action = "purge"
	ActionBook    Action = "book_update"
)

// Change is what one commit did to one node, or to the book's settings.
type Change struct {
	Action Action
	At     Time
	// Node is Root for a change of settings.
	Node ID
	// Before is nil for a node that appears, After for one that goes.
	Before, After *Node
	// SettingsBefore and SettingsAfter are set for ActionBook.
	SettingsBefore, SettingsAfter *Settings
}

// Latest returns the node as the change left it or, if it went, as it last was.
// It is nil when the change holds no node.
func (c Change) Latest() *Node {
	if c.After != nil {
		return c.After
	}
	return c.Before
}
