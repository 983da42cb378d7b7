package errorlog

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestEachFailureIsOneShortLine(t *testing.T) {
	log, start := Log(filepath.Join(t.TempDir(), "errors.log")), time.Now()
	log.Record("pre-push", nil)
	log.Record("pre-push", errors.New("first\n  second"))
	log.Record("agent hook", errors.New(strings.Repeat("long ", 1000)))
	if lines := log.Since(start); len(lines) != 2 || !strings.HasSuffix(lines[0], "pre-push: first second") || len(lines[1]) > 600 {
		t.Errorf("the log has %q", lines)
	}
	if lines := log.Since(start.Add(time.Hour)); len(lines) > 0 {
		t.Errorf("earlier failures are listed: %q", lines)
	}
}
