package health

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestInjectBudgetFindsScopedRulesThatCannotFit(t *testing.T) {
	long := func(n *book.Node) { n.Body = strings.Repeat("x", 9500) }
	short := func(n *book.Node) { n.Body = "Brief." }
	b := grow(t,
		note("A").keys("applies_to").with(long),
		section("Parts", note("B").with(long), note("Fits").with(short)).keys("applies_to"),
		section("Comes alone", note("Not delivered").with(long)).keys("applies_to").with(short),
		note("Draft").keys("applies_to").with(long).status(book.Draft),
		note("No rule").with(long))
	const finding = " takes 9501 bytes, over the 9000 that a scoped rule can count on, so only its title may arrive: " + splitAdvice
	expectFindings(t, b, InjectBudget, nil, `1: "A"`+finding, `2-1: "B"`+finding)
}
