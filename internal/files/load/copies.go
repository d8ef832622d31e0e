package load

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// distinct leaves out the runs that are others again, and says which. Of a run's
// forms it keeps the one that lacks the least.
func (l *Loader) distinct(s *Set, runs []*account.Account) []*account.Account {
	byLacks := slices.SortedStableFunc(slices.Values(runs), func(a, b *account.Account) int {
		return bits.OnesCount8(uint8(a.Lacks)) - bits.OnesCount8(uint8(b.Lacks))
	})
	exact, printed := map[[sha256.Size]byte]*account.Account{}, map[[sha256.Size]byte]*account.Account{}
	dropped := map[*account.Account]bool{}
	var copies []Skipped
	for _, run := range byLacks {
		original := exact[run.Identity.Exact]
		if original != nil {
			reason := "it is a copy of " + original.Name + ", which counts once"
			copies = append(copies, Skipped{Name: run.Name, Reason: reason, Argument: s.origins[run].argument})
		}
		dropped[run] = original != nil || run.Form != "" && printed[run.Identity.Printed] != nil
		if original == nil {
			exact[run.Identity.Exact], printed[run.Identity.Printed] = run, run
		}
	}
	if len(copies) > 0 {
		note := "copies are not repeats: " + copies[0].Name + strings.TrimPrefix(copies[0].Reason, "it")
		if len(copies) > 1 {
			note += fmt.Sprintf(", and %d more are copies too", len(copies)-1)
		}
		l.Observer.Warn(note)
	}
	s.Skipped = append(s.Skipped, copies...)
	return slices.DeleteFunc(slices.Clone(runs), func(run *account.Account) bool { return dropped[run] })
}

// joinRanks looks for the files of one run's ranks, which a DVM without MPI writes.
// Those with DVM's own names count as one run, as long as its slowest rank.
func (l *Loader) joinRanks(s *Set, runs []*account.Account) []*account.Account {
	var stems text.Distinct
	siblings := map[string][]*account.Account{}
	for _, run := range runs {
		if stem, _, named := dvm.RankInName(run.Name); named && run.Processes == 1 && strings.HasSuffix(stem, "sts_") {
			stems.Add(stem)
			siblings[stem] = append(siblings[stem], run)
		}
	}
	dropped := map[*account.Account]bool{}
	for _, stem := range stems.Names {
		ranks := siblings[stem]
		if len(ranks) < 2 || !slices.ContainsFunc(ranks, isFirstRank) {
			continue
		}
		slowest := slices.MaxFunc(ranks, func(a, b *account.Account) int { return cmp.Compare(a.Time, b.Time) })
		l.Observer.Warn(fmt.Sprintf("%s*: these %d files are named as the ranks of one run, not as repeats, "+
			"so only the slowest counts; statconv --merge -o OUT joins them into that run", stem, len(ranks)))
		for _, run := range slices.DeleteFunc(ranks, func(run *account.Account) bool { return run == slowest }) {
			reason := "it is another rank of the same run as " + slowest.Name + "; statconv --merge joins them"
			s.Skipped = append(s.Skipped, Skipped{Name: run.Name, Reason: reason, Argument: s.origins[run].argument})
			dropped[run] = true
		}
	}
	return slices.DeleteFunc(runs, func(run *account.Account) bool { return dropped[run] })
}

func isFirstRank(run *account.Account) bool {
	_, rank, _ := dvm.RankInName(run.Name)
	return rank == 0
}
