package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Sweep is many runs, grouped.
type Sweep struct {
	Programs []*Program
	Skipped  []Skipped
}

// Skipped is a file that is left out.
type Skipped struct{ Name, Reason string }

// Program is the runs of one program.
type Program struct {
	Name              string // its main source, with its folder if another has the same
	Configurations    []*Configuration
	Fastest, Cheapest *Configuration
	Reference         *Configuration // for speed-ups: the baseline, or else the fastest with the fewest cores
	HasBaseline       bool
	Series            []*Series
}

// Configuration is the runs of a program with one setup.
type Configuration struct {
	Setup
	Repeats
	Speedup, Efficiency float64 // against the reference; the second is per core
	// Noise cannot tell it from the fastest, or the cheapest, which it is not.
	NearFastest, NearCheapest bool
	LabelIsOneRun             bool // the runs have no folder to themselves, so Label names the typical one
}

// CoreSeconds returns what a run costs.
func (c *Configuration) CoreSeconds() float64 { return c.Times.Median() * float64(c.Cores()) }

func newConfiguration(runs []*Run) *Configuration {
	repeats := newRepeats(runs)
	return &Configuration{Setup: repeats.Typical.Setup, Repeats: repeats}
}

// Options are the questions beyond the table.
type Options struct {
	Baseline []*Run // the reference for the program that they are runs of, or for the only one
	Forecast []int  // numbers of processes
	Ahead    bool   // without those, forecast twice and four times the largest count of each series
}

// New groups runs, which must have no Flaw.
func New(runs []*Run, o Options) *Sweep {
	s, groups := &Sweep{}, byProgram(runs)
	var folders []string
	sharing := map[string]int{}
	for _, group := range groups {
		p := &Program{Name: cmp.Or(lineOf(group[0].Outline.Root()).source, "?")}
		for _, repeats := range bySetup(group) {
			p.Configurations = append(p.Configurations, newConfiguration(repeats))
		}
		baseline := o.Baseline
		if len(groups) > 1 && len(baseline) > 0 && len(byProgram([]*Run{group[0], baseline[0]})) > 1 {
			baseline = nil
		}
		p.rank(baseline)
		p.Series = seriesOf(p.Configurations, o)
		s.Programs, folders = append(s.Programs, p), append(folders, cmp.Or(text.CommonPath(namesOf(group)), group[0].Name))
		sharing[p.Name]++
	}
	taken := map[string]bool{}
	for i, folder := range text.Differing(folders) {
		p := s.Programs[i]
		if sharing[p.Name] > 1 {
			p.Name += " (" + folder + ")"
		}
		if taken[p.Name] {
			p.Name += fmt.Sprint(" #", i+1)
		}
		taken[p.Name] = true
	}
	return s
}

func byTime(a, b *Configuration) int { return cmp.Compare(a.Times.Median(), b.Times.Median()) }

func (p *Program) rank(baseline []*Run) {
	all := p.Configurations
	p.Fastest = slices.MinFunc(all, byTime)
	p.Cheapest = slices.MinFunc(all, func(a, b *Configuration) int { return cmp.Compare(a.CoreSeconds(), b.CoreSeconds()) })
	p.Reference = slices.MinFunc(all, func(a, b *Configuration) int { return cmp.Or(a.Cores()-b.Cores(), a.Devices-b.Devices, byTime(a, b)) })
	p.HasBaseline = len(baseline) > 0
	if p.HasBaseline {
		p.Reference = newConfiguration(baseline)
		p.Reference.Label = text.CommonPath(p.Reference.Names())
	}
	folders := make([]string, len(all))
	for i, c := range all {
		folders[i] = cmp.Or(text.CommonPath(c.Names()), c.Typical.Name)
	}
	shared := text.CommonPath(folders)
	for i, c := range all {
		if folders[i] == shared && len(all) > 1 { // it would name the others too
			folders[i] = c.Typical.Name
		}
		c.LabelIsOneRun = folders[i] == c.Typical.Name
	}
	costs := func(c *Configuration) Sample { return c.Times.scaled(float64(c.Cores())) }
	for i, label := range text.Differing(folders) {
		c := all[i]
		c.Label, c.Speedup, c.Efficiency = label, p.Reference.Times.Median()/c.Times.Median(), p.Reference.CoreSeconds()/c.CoreSeconds()
		c.NearFastest = c != p.Fastest && Differs(c.Times, p.Fastest.Times) == WithinNoise
		c.NearCheapest = c != p.Cheapest && Differs(costs(c), costs(p.Cheapest)) == WithinNoise
	}
}

// Singles returns how many configurations have one run, and so an unknown noise.
func (p *Program) Singles() (count int) {
	for _, c := range p.Configurations {
		if len(c.Runs) == 1 {
			count++
		}
	}
	return count
}
