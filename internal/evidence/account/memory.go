package account

import "github.com/dvmstat/dvmstat/internal/evidence/outline"

// Memory returns about how many bytes the account takes, its outline aside.
func (a *Account) Memory() int64 {
	const accountMemory, figuresMemory, rankMemory = 1024, 32, 48
	const placeMemory, operationsMemory, devicesMemory = 208, 160, 224
	bytes := accountMemory + int64(len(a.Figures))*figuresMemory + int64(len(a.Ranks))*rankMemory
	for _, p := range a.Places {
		bytes += placeMemory
		if p.Operations != nil {
			bytes += operationsMemory
		}
		if p.Devices != nil {
			bytes += devicesMemory
		}
		if f := p.Profiles; f != nil {
			bytes += 8 * int64(len(f.Work)+len(f.Useful)+len(f.Shadow)+len(f.IO))
		}
	}
	return bytes
}

// ShareOutline replaces the account's outline with an equal one.
func (a *Account) ShareOutline(o outline.Outline) {
	a.Outline = o
	for _, p := range a.Places {
		p.Node = o[p.Node.ID]
		if p.Profiles != nil && p.Profiles.WaitsAt != nil {
			p.Profiles.WaitsAt = o[p.Profiles.WaitsAt.ID]
		}
	}
}
