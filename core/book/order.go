package book

import (
	"sort"
	"strconv"
	"strings"
)

// An order key is a sequence of integers, written so that keys sort bytewise as
// their sequences do. An insert next to the same neighbour counts one integer up
// or down, so keys grow with the logarithm of the inserts and are never rebalanced.
// Only inserts that keep falling between the last two add a byte each.
//
// Each integer is a letter for its sign and length ("a", "b", … from zero up;
// "Z", "Y", … below), then base-36 digits, complemented when it is negative.
const orderDigits = "0123456789abcdefghijklmnopqrstuvwxyz"

func complement(digits string) string {
	return strings.Map(func(r rune) rune {
		return rune(orderDigits[len(orderDigits)-1-max(0, strings.IndexRune(orderDigits, r))])
	}, digits)
}

func encodeOrder(n int64) string {
	if n >= 0 {
		digits := strconv.FormatInt(n, len(orderDigits))
		return string(rune('a'+len(digits)-1)) + digits
	}
	digits := strconv.FormatInt(-n-1, len(orderDigits))
	return string(rune('Z'-len(digits)+1)) + complement(digits)
}

// splitOrder takes the first integer off a key.
func splitOrder(key string) (n int64, rest string, ok bool) {
	const longest = 12
	negative := key[0] <= 'Z'
	length := int(key[0]) - 'a' + 1
	if negative {
		length = 'Z' - int(key[0]) + 1
	}
	if length < 1 || length > longest || length >= len(key) {
		return 0, "", false
	}
	digits := key[1 : 1+length]
	if negative {
		digits = complement(digits)
	}
	n, err := strconv.ParseInt(digits, len(orderDigits), 64)
	if negative {
		n = -n - 1
	}
	return n, key[1+length:], err == nil && encodeOrder(n) == key[:1+length]
}

func validOrder(key string) bool {
	ok := key != ""
	for ok && key != "" {
		_, key, ok = splitOrder(key)
	}
	return ok
}

// orderBetween returns a key between two valid keys, where "" is no bound.
func orderBetween(low, high string) string {
	for rest := low; ; {
		shared := low[:len(low)-len(rest)]
		if rest == "" && high == "" {
			return shared + encodeOrder(0)
		}
		if rest == "" {
			h, _, _ := splitOrder(high)
			return shared + encodeOrder(h-1)
		}
		l, lowRest, _ := splitOrder(rest)
		if high == "" {
			return shared + encodeOrder(l+1)
		}
		h, highRest, _ := splitOrder(high)
		if h-l > 1 {
			return shared + encodeOrder(l+(h-l)/2)
		}
		if rest, high = lowRest, highRest; h != l {
			high = ""
		}
	}
}

// OrderAt returns the order key for the sibling at a 0-based position in a new book.
func OrderAt(position int) string { return encodeOrder(int64(position)) }

// arrange gives siblings keys that put them in the order listed. The longest
// run that is in order already keeps the keys it has; "" is no key.
func arrange(siblings []*Node) {
	kept := longestOrderedRun(siblings)
	low := ""
	for i, n := range siblings {
		if len(kept) > 0 && kept[0] == i {
			kept = kept[1:]
			low = n.Order
			continue
		}
		// Nothing fits between equal keys, so the later ones get new keys too.
		for len(kept) > 0 && siblings[kept[0]].Order == low {
			kept = kept[1:]
		}
		high := ""
		if len(kept) > 0 {
			high = siblings[kept[0]].Order
		}
		n.Order = orderBetween(low, high)
		low = n.Order
	}
}

func longestOrderedRun(siblings []*Node) []int {
	var tails []int
	previous := make([]int, len(siblings))
	for i, n := range siblings {
		if n.Order == "" {
			continue
		}
		at := sort.Search(len(tails), func(t int) bool { return placeOf(siblings[tails[t]]).Compare(placeOf(n)) > 0 })
		if at > 0 {
			previous[i] = tails[at-1]
		}
		if at == len(tails) {
			tails = append(tails, i)
		}
		tails[at] = i
	}
	for at := len(tails) - 1; at > 0; at-- {
		tails[at-1] = previous[tails[at]]
	}
	return tails
}
