package command

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Work that ends sooner shows no bar.
const (
	progressDelay   = 300 * time.Millisecond
	progressRefresh = 100 * time.Millisecond
)

// progress is a bar on stderr for one stretch of long work, or a spinner until
// the total is known. It shows only on a terminal.
type progress struct {
	mutex       sync.Mutex
	done, total int
	// stop clears the bar. Call it before printing.
	stop func()
}

func startProgress(label string) *progress {
	p := &progress{stop: func() {}}
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return p
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(label, stopped) })
	p.stop = sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
	return p
}

// set records how far the work is.
func (p *progress) set(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total = done, total
}

// draw ignores the bar's errors: the work goes on without it.
func (p *progress) draw(label string, stopped <-chan struct{}) {
	var bar *progressbar.ProgressBar
	shown := 0
	for pause := progressDelay; ; pause = progressRefresh {
		select {
		case <-stopped:
			if bar != nil {
				_ = bar.Clear()
			}
			return
		case <-time.After(pause):
		}
		p.mutex.Lock()
		done, total := p.done, p.total
		p.mutex.Unlock()
		if bar == nil || total != shown {
			if bar != nil {
				_ = bar.Clear()
			}
			bar, shown = newBar(label, total), total
		}
		if total == 0 {
			_ = bar.Add(1)
		} else {
			_ = bar.Set(done)
		}
	}
}

func newBar(label string, total int) *progressbar.ProgressBar {
	if total == 0 {
		total = -1 // a spinner
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label), progressbar.OptionSetWidth(30),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
}
