package repeats

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Program is the runs of one program.
type Program struct {
	Name           string           // its main source, with its folder if another has the same
	Configurations []*Configuration // in the order of their setups
}

// Configuration is the runs of a program with one setup.
type Configuration struct {
	account.Setup
	*Repeats
	LabelIsOneRun bool // the runs have no folder to themselves, so Label names the typical one

	settled *account.Account
}

// Settle takes Pooled with the causes that the source shows, so that they have the names that advice gives them.
func (c *Configuration) Settle(a *account.Account) { c.settled = a }

// Settled returns Pooled, or what Settle was given.
func (c *Configuration) Settled() *account.Account { return cmp.Or(c.settled, c.Pooled) }

// NewConfiguration pools runs that have one setup.
func NewConfiguration(runs []*account.Account) *Configuration {
	r := New(runs...)
	return &Configuration{Setup: r.Typical.Setup, Repeats: r}
}

// CoreSeconds returns what a run costs.
func (c *Configuration) CoreSeconds() float64 { return c.Times.Median() * float64(c.Cores()) }

// ByTime orders configurations, the fastest first.
func ByTime(a, b *Configuration) int { return cmp.Compare(a.Times.Median(), b.Times.Median()) }

// Group sorts runs into programs and configurations, and names them.
func Group(runs []*account.Account) (programs []*Program) {
	var folders []string
	sharing, shared := map[string]int{}, text.CommonPath(Names(runs))
	for _, group := range ByProgram(runs) {
		p := NewProgram(group)
		programs = append(programs, p)
		folder := cmp.Or(text.CommonPath(Names(group)), group[0].Name)
		if folder == shared { // it would name the others too
			folder = cmp.Or(text.CommonPath(Names(group[:min(2, len(group))])), group[0].Name)
		}
		folders = append(folders, folder)
		sharing[p.Name]++
	}
	taken := map[string]bool{}
	for i, folder := range text.Differing(folders) {
		p := programs[i]
		if sharing[p.Name] > 1 {
			p.Name += " (" + cmp.Or(p.Record().Title, folder) + ")"
		}
		if taken[p.Name] {
			p.Name += fmt.Sprint(" #", i+1)
		}
		taken[p.Name] = true
	}
	return programs
}

// NewProgram takes some runs for those of one program.
func NewProgram(runs []*account.Account) *Program {
	p := &Program{Name: cmp.Or(runs[0].Outline.Root().Place.File, "?")}
	var folders []string
	for _, group := range BySetup(runs) {
		c := NewConfiguration(group)
		p.Configurations = append(p.Configurations, c)
		folders = append(folders, cmp.Or(text.CommonPath(Names(group)), c.Typical.Name))
	}
	shared := text.CommonPath(folders)
	for i, c := range p.Configurations {
		if folders[i] == shared && len(folders) > 1 { // it would name the others too
			folders[i] = c.Typical.Name
		}
		c.LabelIsOneRun = folders[i] == c.Typical.Name
	}
	for i, label := range text.Differing(folders) {
		p.Configurations[i].Label = label
	}
	return p
}

// Source returns the name of its main source.
func (p *Program) Source() string { return p.Configurations[0].Typical.Outline.Root().Place.File }

// Record returns that of one of its runs.
func (p *Program) Record() account.Record { return p.Configurations[0].Typical.Record }

// Fastest returns the configuration with the least time.
func (p *Program) Fastest() *Configuration { return slices.MinFunc(p.Configurations, ByTime) }

// Runs returns those of all configurations.
func (p *Program) Runs() (runs []*account.Account) {
	for _, c := range p.Configurations {
		runs = append(runs, c.Runs...)
	}
	return runs
}
