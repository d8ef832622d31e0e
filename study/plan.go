package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Search is what a plan may choose from. What it leaves zero comes from the runs and the sources.
type Search struct {
	Cores, Axes int             // at most that many cores, on grids of that many axes
	Threads     []int           // a process
	Candidates  []Configuration // in place of every grid; their times are ignored, and 0 GPUs means as in the runs
	Next        int             // how many runs to name; 0 for one
	// Efficiency, such as 0.7, is what the best must keep against the run with the fewest cores.
	Efficiency float64
}

// Configuration is a way to run a program, with its time and a range for it.
type Configuration struct {
	Grid            []int
	Threads, GPUs   int // a process
	Time, Low, High float64
}

// Plan is the best configuration so far, and what to run next.
type Plan struct {
	Best   *Configuration  // nil before any run
	Next   []Configuration // empty when more runs are unlikely to pay
	Learnt string          // a sentence for people; may be empty
}

// Plan chooses the next runs. The same runs give the same plan.
func (r *Runs) Plan(s Search) (Plan, error) {
	question, err := s.question()
	if err != nil {
		return Plan{}, err
	}
	evidence, err := ask.Knowledge(r.loader, r.set)
	if err != nil {
		return Plan{}, err
	}
	plan, err := evidence.Plan(question)
	if err != nil {
		return Plan{}, fmt.Errorf("study: %w", err)
	}
	out := Plan{Learnt: wording.Lesson(plan.Lesson)}
	if plan.Best != nil {
		out.Best = new(configurationOf(*plan.Best))
	}
	for _, e := range plan.Next {
		out.Next = append(out.Next, configurationOf(e))
	}
	return out, nil
}

func (s Search) question() (predict.Question, error) {
	q := predict.Question{
		Space: predict.Space{Cores: s.Cores, Axes: s.Axes}, Batch: s.Next, LeastEfficiency: s.Efficiency,
	}
	q.Threads = append(q.Threads, s.Threads...)
	isValid := s.Cores >= 0 && s.Axes >= 0 && s.Axes <= dvm.MostAxes && s.Efficiency >= 0 && s.Efficiency <= 1 &&
		slices.Min(append(slices.Clone(s.Threads), 1)) >= 1
	for _, c := range s.Candidates {
		choice := dvm.Choice{Grid: c.Grid, Threads: cmp.Or(c.Threads, 1), DevicesEach: c.GPUs}
		q.Candidates, isValid = append(q.Candidates, choice), isValid && choice.IsValid()
	}
	if !isValid {
		return q, errors.New("study: the search has a number that is out of range")
	}
	return q, nil
}

func configurationOf(e predict.Estimate) Configuration {
	return Configuration{Grid: e.Grid, Threads: e.Threads, GPUs: e.DevicesEach, Time: e.Time, Low: e.Low, High: e.High}
}
