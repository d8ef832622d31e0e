package document

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
)

func TestAChangeWithoutARunIsNotCalledRejected(t *testing.T) {
	for verdict, want := range map[search.Verdict]string{
		search.Faster: "Kept", search.NoGain: "Rejected", search.NotTried: "Not tried",
	} {
		clitest.Equal(t, want, headingOf(search.Decision{Verdict: verdict}))
	}
}
