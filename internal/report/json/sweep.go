package json

import (
	"bufio"
	"cmp"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

type skippedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func newSkipped(s load.Skipped) skippedFile { return skippedFile{Path: s.Name, Reason: s.Reason} }

type program struct {
	Name           string          `json:"name"`
	Warnings       []string        `json:"warnings"`
	Weak           bool            `json:"weak"`
	Notes          []string        `json:"notes"`
	Counts         []count         `json:"counts"`
	Reference      setup           `json:"reference"`
	Configurations []configuration `json:"configurations"`
	Forecast       []forecast      `json:"forecast"`
	Series         []series        `json:"series"`
}

type setup struct {
	Grid      []int `json:"grid"`
	Processes int   `json:"processes"`
	Threads   int   `json:"threads"`
	Devices   int   `json:"devices"`
	spread
	Label string   `json:"label"`
	Paths []string `json:"paths"`
}

func newSetup(c *repeats.Configuration) setup {
	return setup{
		Grid: list(c.Grid), Processes: c.Processes, Threads: c.Threads, Devices: c.Devices, spread: newSpread(c.Times),
		Label: c.Label, Paths: repeats.Names(c.Runs),
	}
}

type configuration struct {
	setup
	Speedup      number  `json:"speedup"`
	Efficiency   number  `json:"efficiency"`
	CoreSeconds  number  `json:"core_seconds"`
	Cause        *string `json:"cause"`
	Fastest      bool    `json:"fastest"`
	NearFastest  bool    `json:"near_fastest"`
	Cheapest     bool    `json:"cheapest"`
	NearCheapest bool    `json:"near_cheapest"`
	BestOfCount  bool    `json:"best_of_count"`
	NearBest     bool    `json:"near_best"`
	Efficient    bool    `json:"largest_efficient"`
	Work         number  `json:"work_growth"`
}

type count struct {
	Cores int       `json:"cores"`
	Best  string    `json:"best"`
	Worst string    `json:"worst"`
	Saves number    `json:"saves"`
	Why   []culprit `json:"why"`
}

func newCount(c *sweep.Count) count {
	why := each(c.Why, func(d repeats.Difference) culprit {
		return culprit{place: newPlace(d.Place, d.Cause), Seconds: number(d.Seconds)}
	})
	return count{Cores: c.Best.Cores(), Best: c.Best.Label, Worst: c.Worst.Label, Saves: number(c.Saves()), Why: why}
}

type forecast struct {
	Processes int          `json:"processes"`
	Threads   int          `json:"threads"`
	Devices   int          `json:"devices"`
	Time      number       `json:"time"`
	Low       number       `json:"low"`
	High      number       `json:"high"`
	Grid      []int        `json:"grid"`
	Dominant  []placeShare `json:"dominant"`
}

type placeShare struct {
	place
	Share number `json:"share"`
}

type series struct {
	Threads     int        `json:"threads"`
	DevicesEach int        `json:"devices_per_process"`
	Limits      []limit    `json:"stops_scaling"`
	PaysUntil   *int       `json:"pays_until"`
	Checks      []backtest `json:"checks"`
	Declined    []refusal  `json:"declined"`
}

type limit struct {
	placeShare
	From int `json:"from"`
}

type backtest struct {
	Processes int    `json:"processes"`
	From      int    `json:"from"`
	Time      number `json:"time"`
	Measured  number `json:"measured"`
}

type refusal struct {
	Processes []int  `json:"processes"`
	Reason    string `json:"reason"`
}

// rounded drops the digits in which logarithms differ between hosts.
func rounded(v float64) number {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64)
	return number(v)
}

func newProgram(p *sweep.Program) program {
	out := program{
		Name: p.Name, Weak: p.Weak, Notes: list(wording.UsefulWork(p)), Counts: each(p.Counts, newCount),
		Warnings: list(wording.SweepWarnings(p)), Reference: newSetup(p.Reference), Forecast: []forecast{},
		Series: each(p.Series, newSeries),
	}
	out.Configurations = each(p.Rows, func(c *sweep.Row) configuration {
		return configuration{
			setup: newSetup(c.Configuration), Speedup: number(c.Speedup), Efficiency: number(c.Efficiency),
			CoreSeconds: number(c.CoreSeconds()), Cause: unlessEmpty(c.CauseKey()),
			BestOfCount: c.BestOfCount, NearBest: c.NearBest, Efficient: c == p.Efficient, Work: number(c.Work),
			Fastest: c == p.Fastest, NearFastest: c.NearFastest, Cheapest: c == p.Cheapest,
			NearCheapest: c.NearCheapest,
		}
	})
	for _, s := range p.Series {
		for _, f := range s.Forecasts() {
			out.Forecast = append(out.Forecast, forecast{
				Processes: f.Processes, Grid: f.Grid, Threads: s.Threads, Devices: f.Processes * s.DevicesEach,
				Time: rounded(f.Time), Low: rounded(f.Low), High: rounded(f.High),
				Dominant: each(f.Dominant, func(l predict.Loss) placeShare {
					return placeShare{place: newPlace(l.Place, l.Cause), Share: rounded(l.Share)}
				}),
			})
		}
	}
	return out
}

func newSeries(s *sweep.Series) series {
	o := cmp.Or(s.Outlook, &predict.Outlook{})
	return series{
		Threads: s.Threads, DevicesEach: s.DevicesEach, PaysUntil: unless(o.PaysUntil, 0),
		Limits: each(s.Limits, func(l sweep.Limit) limit {
			return limit{
				placeShare: placeShare{place: newPlace(l.Place, l.Cause), Share: rounded(l.Share)}, From: l.From,
			}
		}),
		Checks: each(o.Checks, func(c predict.Check) backtest {
			return backtest{Processes: c.Processes, From: c.From, Time: rounded(c.Predicted),
				Measured: number(c.Actual)}
		}),
		Declined: each(o.Declined, func(r predict.Refusal) refusal {
			return refusal{Processes: r.Processes, Reason: wording.WhyDeclined(s, r.Reason)}
		}),
	}
}

// Sweep writes every program's configurations and forecasts.
func Sweep(w *bufio.Writer, programs []*sweep.Program, skipped []load.Skipped) {
	writeOpen(w, struct {
		Schema  int           `json:"schema"`
		Skipped []skippedFile `json:"skipped"`
	}{Schema: schema, Skipped: each(skipped, newSkipped)})
	writeList(w, "programs", "\n", len(programs), func(i int) []byte { return marshal(newProgram(programs[i])) })
	w.WriteString("}\n")
}
