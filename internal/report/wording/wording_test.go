package wording

import (
	"math"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

func TestRanksAreNamedBriefly(t *testing.T) {
	for want, numbers := range map[string][]int{
		"rank 3": {3}, "ranks 3, 7 and 11": {3, 7, 11}, "ranks 0-4,9": {0, 1, 2, 3, 4, 9},
	} {
		clitest.Equal(t, want, ranks(numbers))
	}
}

func TestClaimsPromiseOnlyWhatIsKnown(t *testing.T) {
	it := advice.Item{Cause: account.Serial, Rival: account.Grid, Seconds: 0.5, Gain: 0.25}
	clitest.Equal(t,
		"serial work, or a wrong grid. It costs 500 ms of 1.00 s (50%), and a fix should save about 250 ms.",
		claim(1, it))
	it.Gain = math.NaN()
	clitest.Equal(t, "serial work, or a wrong grid. It costs 500 ms of 1.00 s (50%).", claim(1, it))
}

func TestFixesAreSpeltInTheLanguage(t *testing.T) {
	for action, keywords := range map[advice.Action][2]string{
		advice.SetWeights: {"WGT_BLOCK", "wgtblock"}, advice.Parallelize: {"PARALLEL", "parallel directive"},
		advice.SetStages: {"AcrossGroupNumber", "usr.par"}, advice.AddRegion: {"REGION", "get_actual"},
		advice.KeepOnDevices: {"ACTUAL", "get_actual"},
		advice.MapAllAxes:    {"ON clause", "on clause"}, advice.MarkLess: {"INTERVAL", "interval directives"},
		advice.TimeOuterLoops: {"-e4", "-e1"}, advice.TimeNoLoops: {"without the -e flag", "Timing"},
		advice.NoRegions: {"-noH", "-noH"}, advice.FewerThreads: {"DVMH_NUM_THREADS", "fewer threads"},
		advice.ReuseBuffers: {"Each new buffer", "allocate arrays once"},
		advice.SpareDevices: {"fewer reductions", "order of indexes"}, advice.EvenTasks: {"tasks", "only some ranks"},
		advice.CheckNetwork: {"network", "packing"}, advice.ShareSlots: {"evenly", "slots"},
		advice.RecordMore: {"Record", "interval"}, advice.WaitLess: {"Wait less", "other work"},
	} {
		for i, source := range []string{"a.f", "a.c"} {
			it := advice.Item{Largest: &outline.Node{Site: outline.Site{Source: source}}}
			words := fixWords(nil, it, advice.Fix{Action: action})
			clitest.Contains(t, words, keywords[i])
		}
	}
}
