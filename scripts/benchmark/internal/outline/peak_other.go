//go:build !unix

package outline

import (
	"math"
	"os"
)

// peakMiB is not a number where the system does not report it.
func peakMiB(*os.ProcessState) float64 { return math.NaN() }
