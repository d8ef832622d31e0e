package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

type estimate struct {
	Grid      []int  `json:"grid"`
	Processes int    `json:"processes"`
	Threads   int    `json:"threads"`
	Devices   int    `json:"devices"`
	Runs      int    `json:"runs"`
	Time      number `json:"time"`
	Low       number `json:"low"`
	High      number `json:"high"`
	Command   string `json:"command"`
}

type plan struct {
	Schema     int        `json:"schema"`
	Runs       int        `json:"runs"`
	Candidates int        `json:"candidates"`
	Best       *estimate  `json:"best"`
	Next       []estimate `json:"next"`
	Learnt     *string    `json:"learnt"`
	Reason     string     `json:"reason"`
}

// Plan writes the best configuration, and the next ones to run.
func Plan(w *bufio.Writer, p *predict.Plan, command launch.Launcher) {
	writeLine(w, newPlan(p, command))
}

func newPlan(p *predict.Plan, command launch.Launcher, own ...dvm.Variable) plan {
	newEstimate := func(e predict.Estimate) estimate {
		return estimate{
			Grid: e.Grid, Processes: e.Processes(), Threads: e.Threads, Devices: e.DevicesEach * e.Processes(),
			Runs: e.Runs,
			Time: rounded(e.Time), Low: rounded(e.Low), High: rounded(e.High), Command: command.Line(e.Choice, own...),
		}
	}
	out := plan{
		Schema: schema, Runs: p.Runs, Candidates: p.Candidates, Next: each(p.Next, newEstimate),
		Learnt: unlessEmpty(wording.Lesson(p.Lesson)), Reason: wording.Purpose(p),
	}
	if p.Best != nil {
		out.Best = new(newEstimate(*p.Best))
		out.Best.Time, out.Best.Low, out.Best.High = number(p.Best.Time), number(p.Best.Low), number(p.Best.High)
	}
	return out
}
