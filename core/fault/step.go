package fault

import "errors"

// Step is what a user can do about an error. Core only names it. Each transport
// words it, since a model calls a tool where a person types a command.
type Step string

// The steps.
const (
	NameBook       Step = "name a book"
	UseOtherBook   Step = "use another book" // the one in Advice.Book
	CreateBook     Step = "create a book"
	ChangeBook     Step = "change the book's settings"
	SeeContents    Step = "see the contents"
	FindNode       Step = "find the node"
	ListIDs        Step = "list ids"
	ReadNode       Step = "read the node again"
	SeeNodePast    Step = "see the node's history"
	SeeHistory     Step = "see the book's history"
	SeeRevision    Step = "see the revision"
	ListRevisions  Step = "list the revisions"
	ListSnapshots  Step = "list the snapshots"
	GiveFormat     Step = "give the format"
	SkipUnreadable Step = "skip the unreadable files"
	AllowWrites    Step = "allow writes"
)

// Advice is a step, with the book that it concerns if it needs one.
type Advice struct {
	Step Step
	Book string
}

// After returns err with this step as its advice.
func (s Step) After(err error) error { return Advice{Step: s}.After(err) }

// After returns err with this advice.
func (a Advice) After(err error) error { return &advised{err, a} }

// AdviceOf returns the outermost advice of err. Its Step is "" if there is none.
func AdviceOf(err error) Advice {
	if a, found := errors.AsType[*advised](err); found {
		return a.advice
	}
	return Advice{}
}

type advised struct {
	error
	advice Advice
}

func (a *advised) Unwrap() error { return a.error }
