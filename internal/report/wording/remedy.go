package wording

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
)

var remedies = [account.Causes]string{
	account.Imbalance:      "Try WGT_BLOCK or GEN_BLOCK, or distribute the other dimension.",
	account.Serial:         "Give that code a PARALLEL directive, or run it less often.",
	account.Grid:           "Use a grid with no more dimensions than the arrays are distributed over.",
	account.Reduction:      "Make fewer reductions: join them in one loop or a REDUCTION_GROUP, or test for convergence less often.",
	account.Shadow:         "Try a squarer grid, or overlap the exchange with work through SHADOW_START and SHADOW_WAIT. If messages are small yet slow, check the network.",
	account.Pipeline:       "Use a grid that does not cut the dimension that ACROSS depends on, or tune STAGE.",
	account.Remote:         "Hoist REMOTE_ACCESS out of the loop and fetch a whole section at once, or use a REMOTE_GROUP with PREFETCH.",
	account.Redistribution: "Hoist REDISTRIBUTE or REALIGN out of the loop, or keep one distribution throughout.",
	account.IO:             "Read and write less often, or less data.",
	account.Overhead:       "Fuse short loops, so that each entry does more work.",
	account.IdleThreads:    "Put the loop in a REGION.",
	account.GPUIdle:        "Put more of the loops in a REGION, so that they run on the GPUs.",
	account.GPUCopies:      "Keep data on the GPUs: use fewer ACTUAL and GET_ACTUAL, and fewer, larger exchanges.",
	account.GPUOther:       "Make fewer reductions on the GPUs, and keep one order of indexes so that arrays need no reorganizing. Compilation and page locking are paid only once.",
}

func remedy(r *advice.Report, it advice.Item) string {
	isLoop := it.Largest.Type == statfile.TypeParallel
	switch {
	case it.Cause == account.SlowHost:
		return "Run without " + hosts(it.Hosts) + ", and have it checked."
	case r.ByRecorder && it.Cause == account.Imbalance:
		return "Share the work more evenly among the slots."
	case r.ByRecorder && it.Cause == account.Serial:
		return "Record that time as an interval, to see what it is."
	case r.ByRecorder:
		return "Wait less often, or let other work go on meanwhile."
	case it.Cause == account.Imbalance && !isLoop && r.HasLoops:
		return "This is outside the parallel loops: even out the tasks, or share what only some ranks run through a PARALLEL directive."
	case it.Cause == account.Serial && isLoop:
		return "Check that the ON clause names a distributed index in every dimension of the grid."
	case it.Cause == account.Grid && it.Grid != nil:
		return fmt.Sprintf("Run on the grid %s, or distribute the arrays over more dimensions.", text.Join(it.Grid, "x"))
	case it.Cause == account.Pipeline && len(it.Cuts) == 1:
		return fmt.Sprintf("Use a grid with 1 in dimension %d, along which the waiting rises, or tune STAGE.", it.Cuts[0]+1)
	case it.Cause == account.Overhead && it.Measures:
		return "Compile with -e3 or -e1 in place of -e4, and keep INTERVAL directives out of inner loops."
	case it.Cause == account.Overhead && it.Calls <= float64(it.Places):
		return "It is paid once, so a longer run would hide it. If not, create and distribute arrays less often."
	case it.Cause == account.IdleThreads && it.Uneven:
		return "Even out the iterations, or use more processes and fewer threads (DVMH_NUM_THREADS)."
	case it.Cause == account.IdleThreads && !isLoop:
		return "Put more of the loops in a REGION."
	case it.Cause == account.GPUOther && math.IsNaN(it.Gain):
		return "Read the slots' names from dvm pa of the version that wrote the file."
	}
	return remedies[it.Cause]
}
