package wording

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

func TestTheOnlyIntervalIsTheWholeProgram(t *testing.T) {
	root := &outline.Node{}
	clitest.Contains(t, placeName(root), "(the whole program)")
	s := &sweep.Series{Limits: []sweep.Limit{{Place: root, From: 2, Cause: account.Serial, Share: 1}}}
	s.Series = &repeats.Series{Best: []*repeats.Configuration{{Setup: account.Setup{Processes: 8}}}}
	clitest.Equal(t, "The program stops scaling from 2 processes, through serial work.", loopLimit(s, s.Limits[0]))

	root.Children = []*outline.Node{{Parent: root}}
	clitest.Contains(t, placeName(root), "(the program outside its intervals)")
	clitest.Contains(t, loopLimit(s, s.Limits[0]), "That part is 100% of the run on 8.")
}
