package speed

import (
	"fmt"
	"slices"
	"time"
)

// subject names one series of samples. Fields that do not apply are empty.
type subject struct {
	what      string
	store     string
	transport string
	shape     shape
	size      int
}

func (s subject) named(what string) subject {
	s.what = what
	return s
}

func (s subject) sized(size int) subject {
	s.size = size
	return s
}

// memory names the peak memory that goes with a timing.
func (s subject) memory() subject { return s.named(s.what + " memory") }

// samples holds every measurement: times in milliseconds, memory in MiB.
type samples map[subject][]float64

func (all samples) add(s subject, value float64) { all[s] = append(all[s], value) }

func (all samples) time(s subject, work func() error) error {
	start := time.Now()
	if err := work(); err != nil {
		return fmt.Errorf("%+v: %w", s, err)
	}
	all.add(s, milliseconds(time.Since(start)))
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// quantile panics on a subject that was not measured, so that no figure is made up.
func (all samples) quantile(s subject, q float64) float64 {
	sorted := slices.Sorted(slices.Values(all[s]))
	if len(sorted) == 0 {
		panic(fmt.Sprintf("no samples of %+v", s))
	}
	return sorted[min(len(sorted)-1, int(q*float64(len(sorted))))]
}

func (all samples) median(s subject) float64 { return all.quantile(s, 0.5) }

// cell gives "median (p99)".
func (all samples) cell(s subject) string {
	return fmt.Sprintf("%s (%s)", figure(all.median(s)), figure(all.quantile(s, 0.99)))
}

// figure keeps about three digits.
func figure(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	case value >= 1:
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("%.3f", value)
}
