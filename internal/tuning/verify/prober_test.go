package verify

import (
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/source/probe"
)

func TestARunThatProbesEndSaysWhy(t *testing.T) {
	s := probe.Settings{Stops: true, Patience: 17 * time.Second}
	differing := &probe.Report{Difference: &probe.Difference{Loop: &probe.Loop{}}}
	clitest.Contains(t, whyEnded(&probe.Report{HasStalled: true}, s), "no probe for 17 seconds")
	clitest.Contains(t, whyEnded(differing, s), "first difference")
	clitest.Equal(t, "", whyEnded(differing, probe.Settings{}))
	clitest.Equal(t, "", whyEnded(&probe.Report{}, s))
}
