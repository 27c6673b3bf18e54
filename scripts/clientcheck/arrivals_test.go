package main

import "testing"

func TestAnArrivalMustBeOnTimeAndSingle(t *testing.T) {
	a := arrival{text: "rule", request: 2}
	for _, c := range []struct {
		requests []string
		ok       bool
	}{
		{[]string{"", "rule", "rule"}, true},
		{[]string{"rule", "rule"}, false},
		{[]string{"", "", "rule"}, false},
		{[]string{"", "rule", "rule rule"}, false},
		{nil, false},
	} {
		if finding, ok := a.find(c.requests); ok != c.ok {
			t.Errorf("%q: %v, %s", c.requests, ok, finding)
		}
	}
}
