package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// The row's sum is as it was, so only the comparative table shows the edit.
func TestAFigureOutsideItsRangeIsRefused(t *testing.T) {
	const row, edited = "0.0083     0.0053     0.0000     0.0038", "0.0093     0.0043     0.0000     0.0038"
	report := string(corpus.Read(t, "expected/heat-s390x.pa.txt"))
	_, err := read([]byte(strings.Replace(report, row, edited, 1)))
	clitest.Contains(t, fmt.Sprint(err), "line 64", `0.0093 lies outside the comparative table's range for "Idle time"`)
}
