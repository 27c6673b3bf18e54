// Package hook answers the hooks of coding clients. It reads a client's event,
// asks what the model should see now, and replies in that client's format.
package hook
