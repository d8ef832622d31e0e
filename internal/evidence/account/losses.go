package account

import (
	"cmp"
	"slices"
)

// Floor is the share of the run below which a loss is not worth anybody's day.
const Floor = 0.05

// Loss is what one cause costs in one place, or in several together.
type Loss struct {
	Cause   Cause
	Places  []*Place
	Seconds float64
}

// Largest returns the place that has the most of it.
func (l Loss) Largest() *Place {
	return slices.MaxFunc(l.Places, func(a, b *Place) int { return cmp.Compare(a.Costs[l.Cause], b.Costs[l.Cause]) })
}

// Losses returns each cost above the floor, the largest first. Smaller costs of one cause
// make one loss together, as do all those of a cause that no one place is to blame for.
func (a *Account) Losses() (losses []Loss) {
	floor := Floor * a.Time
	for cause := range Causes {
		rest := Loss{Cause: cause}
		for _, p := range a.Places {
			switch seconds := p.Costs[cause]; {
			case seconds >= floor && cause.HasPlace():
				losses = append(losses, Loss{Cause: cause, Places: []*Place{p}, Seconds: seconds})
			case seconds > 0:
				rest.Places = append(rest.Places, p)
				rest.Seconds += seconds
			}
		}
		if rest.Places != nil && rest.Seconds >= floor {
			losses = append(losses, rest)
		}
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return losses
}

// Leading returns the cause of the largest loss, or Useful if there is none.
func (a *Account) Leading() Cause {
	if losses := a.Losses(); len(losses) > 0 {
		return losses[0].Cause
	}
	return Useful
}
