package speed

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

const (
	following = "drift --json"
	outlining = "code --format signatures ."
)

// RunFollow times, in a repository of 10,000 files, the search for code that
// moved, and the hooks while the book has anchors that moved or are missing.
func RunFollow(ctx context.Context, arguments []string, out io.Writer) error {
	flags := flag.NewFlagSet("follow", flag.ContinueOnError)
	rounds := flags.Int("rounds", 3, "samples of following and of outlining, with 20 of each hook for each")
	keep := flags.Bool("keep", false, "keep the binary and the project, to profile them")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	h, finish, err := newHookRun(ctx, *keep, out)
	if err != nil {
		return err
	}
	defer finish()
	dir := filepath.Join(h.binary.Scratch, "large")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	project, err := h.newLargeProject(dir)
	if err != nil {
		return err
	}
	trials := project.hookTrials()
	for range *rounds {
		if err := h.followRound(project, trials); err != nil {
			return err
		}
	}
	h.reportFollowing(out)
	h.report(out, trials)
	return nil
}

func (p *largeProject) hookTrials() []hookTrial {
	movedTo := p.moves[largeTarget(100)]
	return []hookTrial{
		{name: "Read of a file whose anchors are fresh", most: 4, event: fileEvent(p.dir, "Read", sourcePath(0)), want: sourcePath(0) + "#Step0"},
		{name: "Read of a file without anchors", most: 4, event: fileEvent(p.dir, "Read", largePath(lostFile+2))},
		{name: "Read of the file of a missing anchor", most: 4, event: fileEvent(p.dir, "Read", largePath(lostFile)), want: largeTarget(lostFile)},
		{name: "Edit of the file of a missing anchor", most: 4, event: fileEvent(p.dir, "Edit", largePath(lostFile)), want: "drifted"},
		{name: "Read of a file that an anchor moved to", most: 4, event: fileEvent(p.dir, "Read", largePath(largeFiles-50)), want: movedTo},
		{name: "Start", most: 4, event: startEvent(p.dir), want: "large"},
	}
}

func (h *hookRun) followRound(p *largeProject, trials []hookTrial) error {
	if _, err := h.timeCommand(outlining, h.command(p.dir, "code", "--format", "signatures", ".")); err != nil {
		return err
	}
	if err := h.timeFollowing(p); err != nil {
		return err
	}
	for range 20 {
		for _, trial := range trials {
			if err := h.try(trial); err != nil {
				return fmt.Errorf("%s: %w", trial.name, err)
			}
		}
	}
	return nil
}

// timeFollowing fails unless each anchor is followed to its place.
func (h *hookRun) timeFollowing(p *largeProject) error {
	command := h.command(p.dir, "drift", "--json")
	start := time.Now()
	output, runErr := command.Output() // it exits 1 when it finds drift
	elapsed := time.Since(start)
	var report struct {
		Anchors []struct {
			Target  string
			MovedTo string `json:"moved_to"`
		}
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return fmt.Errorf("run drift: %w", errors.Join(runErr, err))
	}
	if want := movedAnchors + 2; len(report.Anchors) != want {
		return fmt.Errorf("drift reports %d anchors, want %d", len(report.Anchors), want)
	}
	for _, anchor := range report.Anchors {
		if anchor.MovedTo != p.moves[anchor.Target] {
			return fmt.Errorf("%s was followed to %q, want %q", anchor.Target, anchor.MovedTo, p.moves[anchor.Target])
		}
	}
	h.samples.add(subject{what: following}, milliseconds(elapsed))
	h.samples.add(processorTime(following), milliseconds(command.ProcessState.UserTime()+command.ProcessState.SystemTime()))
	return nil
}

func (h *hookRun) reportFollowing(out io.Writer) {
	t := newTable(out, "10,000 source files, with 20 anchors moved and 2 missing", "Run", "Median, ms", "Processor time, ms", "Against the outline", "Target", "Met")
	median := func(name string) float64 { return h.samples.median(subject{what: name}) }
	ratio := median(following) / median(outlining)
	t.row(outlining, figure(median(outlining)), figure(h.samples.median(processorTime(outlining))), "", "", "")
	t.row(following, figure(median(following)), figure(h.samples.median(processorTime(following))), figure(ratio)+"×", "under 1×", verdict(ratio < 1))
}
