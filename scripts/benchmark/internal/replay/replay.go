// Package replay anchors declarations at an early commit of this repository, and
// counts where the product finds them at the latest.
package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

const (
	sampleSize = 200
	slug       = "replay"
)

// Run prints the counts for a sample of the declarations, and for all of them.
func Run(ctx context.Context, arguments []string, out io.Writer) error {
	flags := flag.NewFlagSet("replay", flag.ContinueOnError)
	early := flags.Int("commit", 25, "anchor at this commit, counted from the first")
	verbose := flags.Bool("v", false, "list each declaration that left its file")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	binary, err := product.Build(ctx)
	if err != nil {
		return err
	}
	defer binary.Remove()
	c := clone{ctx, binary, filepath.Join(binary.Scratch, "clone")}
	commits, err := c.make(cmp.Or(os.Getenv("OUTLINE_BENCH_REPOSITORY"), "."))
	if err != nil {
		return err
	}
	if *early < 1 || *early >= len(commits) {
		return fmt.Errorf("-commit must be from 1 to %d, as this clone has %d commits", len(commits)-1, len(commits))
	}
	first, last := commits[*early-1], commits[len(commits)-1]
	var h history
	if h.early, err = c.checkOut(first); err != nil {
		return err
	}
	anchored := shuffled(h.early)
	if err := c.anchor(anchored); err != nil {
		return err
	}
	if h.latest, err = c.checkOut(last); err != nil {
		return err
	}
	findings, err := c.drift()
	if err != nil {
		return err
	}
	if h.lifetimes, err = c.lifetimes(h, findings); err != nil {
		return err
	}
	fmt.Fprintf(out, "Anchored at commit %d (%.7s), checked at commit %d (%.7s).\n", *early, first, len(commits), last)
	met := true
	for _, count := range []int{min(sampleSize, len(anchored)), len(anchored)} {
		fmt.Fprintf(out, "\n%d of the %d declarations\n", count, len(anchored))
		met = h.report(out, anchored[:count], findings, *verbose && count == len(anchored)) && met
	}
	if !met {
		return errors.New("the target is missed")
	}
	return nil
}

// shuffled orders declarations by the hash of their target, so that the first are a fair sample.
func shuffled(c checkout) []declaration {
	return slices.SortedFunc(maps.Values(c.byTarget), func(a, b declaration) int {
		hashA, hashB := sha256.Sum256([]byte(a.target())), sha256.Sum256([]byte(b.target()))
		return slices.Compare(hashA[:], hashB[:])
	})
}

// clone is a copy of the repository in which the product runs.
type clone struct {
	ctx    context.Context
	binary *product.Binary
	dir    string
}

// make returns the commits, oldest first.
func (c clone) make(origin string) ([]string, error) {
	if _, err := product.Git(c.ctx, origin, "clone", "--no-checkout", "--no-local", ".", c.dir); err != nil {
		return nil, err
	}
	commits, err := product.Git(c.ctx, c.dir, "rev-list", "--reverse", "--first-parent", "HEAD")
	return strings.Fields(commits), err
}

func (c clone) checkOut(commit string) (checkout, error) {
	if _, err := product.Git(c.ctx, c.dir, "checkout", "--force", commit); err != nil {
		return checkout{}, err
	}
	return readCheckout(c.dir)
}

func (c clone) command(arguments ...string) *exec.Cmd {
	command := c.binary.Command(c.ctx, append(arguments, "--book", slug)...)
	command.Dir = c.dir
	command.Env = append(command.Env, "XDG_CONFIG_HOME="+c.binary.Scratch)
	return command
}

// anchor makes a book with one note for each declaration.
func (c clone) anchor(declarations []declaration) (err error) {
	type note struct {
		Title   string   `json:"title"`
		Anchors []string `json:"anchors"`
	}
	server, err := stdio.Start(c.command())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if _, err := server.Call("init", map[string]string{"slug": slug, "title": slug}); err != nil {
		return err
	}
	for batch := range slices.Chunk(declarations, sampleSize) {
		var notes []note
		for _, d := range batch {
			notes = append(notes, note{d.name, []string{d.target()}})
		}
		if _, err := server.Call("node_batch_create", map[string][]note{"nodes": notes}); err != nil {
			return err
		}
	}
	return nil
}

// drift returns the findings by target.
func (c clone) drift() (map[string]finding, error) {
	command := c.command("drift", "--json", "--strict")
	command.Stderr = os.Stderr
	output, runErr := command.Output() // it exits 1 when it finds drift
	var report struct{ Anchors []finding }
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, fmt.Errorf("run drift: %w", errors.Join(runErr, err))
	}
	findings := map[string]finding{}
	for _, f := range report.Anchors {
		findings[f.Target] = f
	}
	return findings, nil
}
