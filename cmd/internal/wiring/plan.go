package wiring

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// EfficiencyFlag defines --efficiency, and sets a share. It leaves 0 if the flag is not given.
func EfficiencyFlag(flags *pflag.FlagSet, share *float64) {
	usage := fmt.Sprintf("count `PCT` percent of ideal scaling as efficient (default %.0f)", 100*sweep.UsualEfficiency)
	cli.Parsed(flags, share, "efficiency", "", usage, func(s string) (float64, error) {
		percent, err := cli.PercentUpTo(100)(s)
		if err == nil && percent <= 1 {
			err = fmt.Errorf("%q is too small for a percentage; write 70 for 70%%", s)
		}
		return percent / 100, err
	})
}

// Planning is what the flags of a plan gave.
type Planning struct {
	question         predict.Question
	goal, candidates string
	nodeCores        int
	fromHasThreads   bool
	hasNone, hasOne  bool // the flags ask for 0 threads, which leaves the work to GPUs; and for 1
}

// PlanFlags defines those flags.
func PlanFlags(flags *pflag.FlagSet) *Planning {
	const mostNext, mostThreads = 100, 4096
	p := &Planning{goal: "time"}
	q := &p.question
	cli.Parsed(flags, &q.Cores, "cores", "", "use at most `N` cores (default: the most of any run)",
		cli.Between(1, dvm.MostCores))
	cli.Parsed(flags, &q.Axes, "axes", "", "give grids `N` axes (default: from the source or the runs)",
		cli.Between(1, dvm.MostAxes))
	const threadsUsage = "try this `LIST` of threads per process, such as 1,2,4; 0 for GPUs only"
	flags.Func("threads", threadsUsage, func(list string) error {
		ranges, err := text.ParseRanges(list)
		if err != nil || ranges.Last() > mostThreads {
			return fmt.Errorf("%q is not a list of numbers from 0 to %d", list, mostThreads)
		}
		p.hasNone, p.hasOne = ranges.Has(0), ranges.Has(1)
		for threads := 1; threads <= max(ranges.Last(), 1); threads++ {
			if ranges.Has(threads) || threads == 1 && p.hasNone {
				q.Threads = append(q.Threads, threads)
			}
		}
		return nil
	})
	flags.StringVar(&p.candidates, "candidates", "",
		"choose among the lines of `FILE`, each a grid and threads: 4x2x1 2")
	cli.Parsed(flags, &q.From, "from", "", "take this `GRID`, such as 4x4, for the baseline (default: the squarest)",
		func(words string) (*dvm.Choice, error) {
			p.fromHasThreads = len(strings.Fields(words)) > 1
			return predict.ParseChoice(words)
		})
	cli.Parsed(flags, &p.nodeCores, "node-cores", "", "a node has `N` cores, so set DVMH_PPN to fill it",
		cli.Between(1, dvm.MostCores))
	cli.Parsed(flags, &q.Batch, "next", "", "choose `K` runs that can be made at the same time",
		cli.Between(1, mostNext))
	cli.Parsed(flags, &p.goal, "goal", "", "the `GOAL` is time, or cost: the fastest run that keeps --efficiency",
		cli.OneOf("time", "cost"))
	EfficiencyFlag(flags, &q.LeastEfficiency)
	return p
}

// Equip tells a launcher what the flags say of the machine.
func (p *Planning) Equip(l launch.Launcher) launch.Launcher {
	l.NodeCores = cmp.Or(p.nodeCores, l.NodeCores)
	l.IdlesHost = p.hasNone && (l.IdlesHost || !p.hasOne) || l.IdlesHost && !p.hasOne
	return l
}

// OtherOfNoneAndOne returns which of 0 and 1 threads a launcher does not give, if the flags ask for both.
func (p *Planning) OtherOfNoneAndOne(l launch.Launcher) (threads int, isWanted bool) {
	if l.IdlesHost {
		threads = 1
	}
	return threads, p.hasNone && p.hasOne
}

// Prefer gives the baseline of a question some threads, unless the flags say otherwise.
func (p *Planning) Prefer(q *predict.Question, threads int) {
	if q.Threads != nil && !slices.Contains(q.Threads, threads) || q.Cores > 0 && threads > q.Cores {
		return
	}
	q.UsualThreads = threads
	if q.From != nil && !p.fromHasThreads {
		q.From.Threads = threads
	}
	if q.Threads == nil && q.Candidates == nil && threads > 1 {
		q.Threads = []int{1, threads}
	}
}

// NodeCores returns those that the user has given, or 0.
func (p *Planning) NodeCores() int { return p.nodeCores }

// countNone makes a choice without threads one with one, since its process still takes a core.
func (p *Planning) countNone(c *dvm.Choice) {
	if c != nil && c.Threads == 0 {
		c.Threads, p.hasNone = 1, true
	}
}

// Question returns what the flags ask.
func (p *Planning) Question(env *cli.Env) (predict.Question, error) {
	const largest = 8 << 20
	q := p.question
	if p.goal == "cost" {
		q.LeastEfficiency = cmp.Or(q.LeastEfficiency, sweep.UsualEfficiency)
	} else if q.LeastEfficiency > 0 {
		return q, cli.Usage("--efficiency goes with --goal cost")
	}
	p.countNone(q.From)
	if p.candidates == "" {
		return q, nil
	}
	data, err := env.ReadFile(p.candidates, largest)
	if err == nil {
		q.Candidates, err = predict.ParseCandidates(text.InputName(p.candidates), data)
	}
	for i := range q.Candidates {
		p.countNone(&q.Candidates[i])
	}
	return q, err
}

// ExplainPlan turns a question that is too vague into wrong usage, and names the flag.
func ExplainPlan(err error) error {
	switch {
	case errors.Is(err, predict.ErrNoCores):
		return cli.Usage("%w; give --cores N or --candidates FILE", err)
	case errors.Is(err, predict.ErrNoAxes):
		return cli.Usage("%w; give --axes N, --source DIR or --candidates FILE", err)
	}
	return err
}
