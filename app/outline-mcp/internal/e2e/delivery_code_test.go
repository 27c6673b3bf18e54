//go:build cgo

package e2e

import "testing"

func TestAnchoredNotesComeWithTheirFileOrDeclaration(t *testing.T) {
	u := withLayers(newUser(t))
	u.writeFile(".outline-book", "app\nteam\n")
	u.writeFile("pay.go", "package p\n\nfunc Refund() {}\n\nfunc Charge() {}\n")
	c := u.connect("--tools", "core")
	c.ok("node_create", `{"book":"team","title":"Idempotent","body":"Twice is once.","anchors":["pay.go#Refund"]}`)
	c.ok("node_create", `{"title":"Unsure","body":"Maybe.","status":"draft","anchors":["pay.go#Refund"]}`)

	text := c.ok("outline", `{"patterns":"pay.go","symbol":"Refund"}`)
	contains(t, text, "func Refund() {}", "(book: team) (about pay.go#Refund)\nTwice is once.\n")
	lacks(t, text, "Maybe.", "drifted")
	lacks(t, c.ok("outline", `{"patterns":"pay.go","symbol":"Charge"}`), "Twice is once.")

	u.writeFile("pay.go", "package p\n\nfunc Refund() { panic(0) }\n\nfunc Charge() {}\n")
	contains(t, c.ok("recall", `{"paths":"pay.go","format":"json"}`), `"why":"anchor","body":"Twice is once.","drifted":true`)
	contains(t, c.ok("recall", `{"prompt":"is it idempotent?"}`), "Twice is once.\n(drifted:")
}
