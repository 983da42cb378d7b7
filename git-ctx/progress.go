package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"time"
)

// progress is one line on a terminal. Like git's, it shows only for work that
// outlasts GIT_PROGRESS_DELAY, and it is erased before anything else is printed.
type progress struct {
	out io.Writer

	mu    sync.Mutex
	next  time.Time // nothing is drawn before this; zero while idle
	width int       // of the line on show
}

func (p *progress) update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.next.IsZero() {
		p.next = time.Now().Add(progressDelay())
	}
	if time.Now().Before(p.next) {
		return
	}
	line := stage + "..."
	if total > 0 {
		line = fmt.Sprintf("%s: %3d%% (%d/%d)", stage, 100*done/total, done, total)
	}
	fmt.Fprintf(p.out, "%-*s\r", p.width, line)
	p.width, p.next = len(line), time.Now().Add(100*time.Millisecond)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		fmt.Fprintf(p.out, "%*s\r", p.width, "")
	}
	p.width, p.next = 0, time.Time{}
}

func progressDelay() time.Duration {
	if seconds, err := strconv.Atoi(os.Getenv("GIT_PROGRESS_DELAY")); err == nil {
		return time.Duration(seconds) * time.Second
	}
	return 2 * time.Second
}
