package repeats

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Poolable returns the runs whose places are those of the typical one.
func (r *Repeats) Poolable() []*account.Account {
	return slices.DeleteFunc(r.Alike(), func(run *account.Account) bool {
		return len(run.Places) != len(r.Typical.Places)
	})
}

func (r *Repeats) pool() *account.Account {
	runs := r.Poolable()
	if len(runs) == 1 {
		return r.Typical
	}
	pooled := *r.Typical
	pooled.Time, pooled.Places, pooled.SlowHosts = r.Times.Median(), nil, slowInMost(runs)
	for i, typical := range r.Typical.Places {
		p := *typical
		for cause := range p.Costs {
			p.Costs[cause] = stats.SampleOf(runs,
				func(run *account.Account) float64 { return run.Places[i].Costs[cause] }).Median()
		}
		p.Measuring = stats.SampleOf(runs,
			func(run *account.Account) float64 { return run.Places[i].Measuring }).Median()
		if p.Profiles != nil {
			p.Profiles = new(*p.Profiles)
			p.Profiles.Work = medianProfile(runs, i, func(f *account.Profiles) account.Profile { return f.Work })
			p.Profiles.Useful = medianProfile(runs, i, func(f *account.Profiles) account.Profile { return f.Useful })
		}
		pooled.Places = append(pooled.Places, &p)
	}
	return &pooled
}

// medianProfile takes the lower of two middle times, since a disturbance only adds.
func medianProfile(runs []*account.Account, place int, of func(*account.Profiles) account.Profile) account.Profile {
	var profiles []account.Profile
	for _, run := range runs {
		if f := run.Places[place].Profiles; f != nil && (profiles == nil || len(of(f)) == len(profiles[0])) {
			profiles = append(profiles, of(f))
		}
	}
	median := make(account.Profile, len(profiles[0]))
	for rank := range median {
		median[rank] = stats.SampleOf(profiles, func(f account.Profile) float64 { return f[rank] })[(len(profiles)-1)/2]
	}
	return median
}

// slowInMost returns the hosts that are slow in two thirds of the runs, by the median factor.
func slowInMost(runs []*account.Account) map[string]float64 {
	factors, slow := map[string][]float64{}, map[string]float64{}
	for _, run := range runs {
		for host, factor := range run.SlowHosts {
			factors[host] = append(factors[host], factor)
		}
	}
	for host, all := range factors {
		if 3*len(all) >= 2*len(runs) {
			slow[host] = stats.Median(all)
		}
	}
	return slow
}
