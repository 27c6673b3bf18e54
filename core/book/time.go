package book

import (
	"strconv"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Time is an instant in Unix milliseconds. Zero means unknown or never.
type Time int64

// TimeOf converts t, dropping what is finer than a millisecond.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// UTC converts to the standard type.
func (t Time) UTC() time.Time { return time.UnixMilli(int64(t)).UTC() }

// String gives the form 2026-03-01T09:00:00.000Z.
func (t Time) String() string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Fewer digits would be Unix seconds, which read as milliseconds land in 1970.
const minMillisDigits = 11

// ParseTime reads Unix milliseconds, or a year-first date with an optional time
// and offset. Without an offset it is UTC. Day-first and month-first dates are
// refused, since 01/02/2026 could be either.
func ParseTime(text string) (Time, error) {
	text = strings.TrimSpace(text)
	if millis, err := strconv.ParseUint(text, 10, 47); err == nil && len(text) >= minMillisDigits {
		return Time(millis), nil
	}
	plain := strings.ReplaceAll(strings.ToUpper(text), "/", "-")
	plain = strings.ReplaceAll(strings.Replace(plain, " ", "T", 1), " ", "")
	plain = strings.TrimSuffix(plain, "UTC")
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse("2006-1-2"+clock+zone, plain); err == nil {
				return TimeOf(t), nil
			}
		}
	}
	return 0, fault.Invalid.Errorf("%s is not a time: use 2026-03-01, 2026-03-01T09:00:00Z or Unix milliseconds", Quote(text))
}
