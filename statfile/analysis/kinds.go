package analysis

import "github.com/dvmstat/dvmstat/statfile"

// kinds is one more than the last statfile.Kind.
const kinds = 41

// slotOf numbers the pairs of an interval and a kind.
func slotOf(e *statfile.Event) int { return e.Interval*kinds + int(e.Kind) }

// role is what pairing does with a kind of event.
type role uint8

const (
	unpaired role = iota // a form that the runtime never writes
	endsStart
	paired     // entering a blocking call, or returning from any but a start
	entersWait // paired too
)

// traits are those of a kind. A table spares the divisions that would give them for each event.
type traits struct {
	role       role
	operation  statfile.Operation
	entering   statfile.Kind // its call
	beginsCall bool
}

var traitsOf = func() (all [kinds]traits) {
	for k := statfile.Kind(1); k < kinds; k++ {
		all[k] = traits{
			operation: k.Operation(), entering: statfile.Enter(k.Operation(), k.Form()),
			beginsCall: k.IsReturn() == (k.Form() == statfile.FormStart),
		}
	}
	for op := range statfile.Operations {
		all[statfile.Enter(op, statfile.FormBlocking)].role = paired
		all[statfile.Return(op, statfile.FormBlocking)].role = paired
		all[statfile.Enter(op, statfile.FormWait)].role = entersWait
		all[statfile.Return(op, statfile.FormWait)].role = paired
		all[statfile.Return(op, statfile.FormStart)].role = endsStart
	}
	return all
}()

// witnessesClocks reports whether clocks.go needs the stamps of a kind, even if no figure does.
func witnessesClocks(k statfile.Kind) bool {
	return k.IsReturn() && k.Operation() == statfile.OpReduction
}
