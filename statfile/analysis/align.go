package analysis

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/tree"
	"github.com/dvmstat/dvmstat/statfile"
)

// An edit moves lines, but mostly keeps the order of loops and what each one does.
// So the children of two matched intervals are aligned as two texts are by diff: of
// all pairings that keep the order, dynamic programming finds the one whose pairs are
// most alike in sum. What is left over on both sides and is just alike has been moved,
// and is paired too. Line numbers only break ties.

const (
	leastAlike  = 0.45 // to be paired at all
	surelyAlike = 0.8
	mostPairs   = 1 << 20 // that are weighed; longer lists of siblings match by site
)

// likeness is 1 for intervals that differ in their lines at most, and 0 or less for
// those that cannot be the same.
func likeness(a, b *Interval) float64 {
	if a.Type != b.Type || a.Expr != b.Expr {
		return 0
	}
	var unlike, used, differing float64
	for op := range statfile.Operations {
		inA, inB := a.Operations[op].Calls > 0, b.Operations[op].Calls > 0
		if inA || inB {
			used++
		}
		if inA != inB {
			differing++
		}
	}
	unlike += 0.45 * differing / max(used, 1)
	if extentA, extentB := float64(a.EndLine-a.Line), float64(b.EndLine-b.Line); extentA != extentB {
		unlike += 0.05 + 0.4*math.Abs(extentA-extentB)/max(math.Abs(extentA), math.Abs(extentB))
	}
	if len(a.Children) > 0 && len(b.Children) > 0 {
		unlike /= 2 // an edit of any child changes both, so they say less
	} else if len(a.Children) != len(b.Children) {
		unlike += 0.15
	}
	if a.Count != b.Count && a.Count*b.Parent.Count != b.Count*a.Parent.Count {
		unlike += 0.15
	}
	if a.Source != b.Source {
		unlike += 0.1
	}
	return 1 - unlike
}

// weight is what a pair adds to an alignment.
func weight(a, b *Interval) float64 {
	const tieBreak = 0.001
	w := likeness(a, b) - leastAlike
	for _, same := range [...]bool{a.Line-a.Parent.Line == b.Line-b.Parent.Line, a.Parent.EndLine-a.Line == b.Parent.EndLine-b.Line} {
		if same && w > 0 {
			w += tieBreak
		}
	}
	return w
}

// align returns, for each of next, the position of its partner in known, or None.
func align(known, next []*Interval) []int {
	partners := slices.Repeat([]int{statfile.None}, len(next))
	if len(known) == 0 {
		return partners
	}
	if bySite, unedited := matchSites(known, next); unedited || int64(len(known))*int64(len(next)) > mostPairs {
		return bySite
	}
	width := len(next) + 1
	best := make([]float64, (len(known)+1)*width) // for known[i:] and next[j:]
	for i := range slices.Backward(known) {
		for j := range slices.Backward(next) {
			best[i*width+j] = max(best[(i+1)*width+j], best[i*width+j+1], best[(i+1)*width+j+1]+weight(known[i], next[j]))
		}
	}
	taken := make([]bool, len(known))
	for i, j := 0, 0; i < len(known) && j < len(next); {
		switch w := weight(known[i], next[j]); {
		case w > 0 && best[i*width+j] == best[(i+1)*width+j+1]+w:
			partners[j], taken[i] = i, true
			i, j = i+1, j+1
		case best[i*width+j] == best[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
	for j, iv := range next {
		for i := 0; i < len(known) && partners[j] == statfile.None; i++ {
			if !taken[i] && likeness(known[i], iv) == 1 {
				partners[j], taken[i] = i, true
			}
		}
	}
	return partners
}

// matchSites pairs siblings by the rule of Compare. It also reports whether they show
// no sign of an edit: the shorter list is all paired, and nothing begins or ends elsewhere.
func matchSites(known, next []*Interval) (partners []int, unedited bool) {
	var matcher tree.Matcher[site]
	numbered := func(siblings []*Interval) []int {
		return matcher.Match(1+len(siblings), func(i int) (int, site) { return 0, siblings[i-1].site() })[1:]
	}
	numbered(known)
	partners, same := numbered(next), 0
	for j, iv := range next {
		partners[j]--
		if partners[j] >= len(known) {
			partners[j] = statfile.None
		} else if other := known[partners[j]]; other.EndLine == iv.EndLine && other.Parent.EndLine == iv.Parent.EndLine && likeness(other, iv) > surelyAlike {
			same++
		}
	}
	return partners, same == min(len(known), len(next))
}

// alignWith returns the match that each interval of a run belongs to. Those that are
// new count up from len(matches). Parents come before their children in matches.
func alignWith(matches []Match, run *Run) []int {
	numberOf, under := map[*Interval]int{}, make([][]int, len(matches))
	for number, m := range matches {
		for _, iv := range m {
			numberOf[iv] = number
		}
		if parent := m.Any().Parent; parent != nil {
			under[numberOf[parent]] = append(under[numberOf[parent]], number)
		}
	}
	numbers, fresh := slices.Repeat([]int{statfile.None}, len(run.Intervals)), len(matches)
	numbers[0] = 0
	for id, iv := range run.Intervals {
		if numbers[id] == statfile.None {
			numbers[id], fresh = fresh, fresh+1
			continue
		}
		var known []*Interval
		for _, number := range under[numbers[id]] {
			known = append(known, matches[number].Any())
		}
		for j, partner := range align(known, iv.Children) {
			if partner != statfile.None {
				numbers[iv.Children[j].ID] = under[numbers[id]][partner]
			}
		}
	}
	return numbers
}

// Doubtful reports whether the interval of run i may not be the same code as that of
// the first run: they differ in much, or a loop came or went that fits as well.
func (m Match) Doubtful(i int) bool {
	a, b := m[0], m[i]
	if a == nil || b == nil || a.Parent == nil {
		return false
	}
	alike := likeness(a, b)
	if a.site() == b.site() && a.EndLine == b.EndLine && alike > surelyAlike {
		return false
	}
	const mostSiblings = 1 << 10
	rivals := func(iv, partner *Interval) bool {
		siblings := partner.Parent.Children
		return len(siblings) > len(iv.Parent.Children) && (len(siblings) > mostSiblings ||
			slices.ContainsFunc(siblings, func(other *Interval) bool { return other != partner && likeness(iv, other) >= alike }))
	}
	return alike < surelyAlike || rivals(a, b) || rivals(b, a)
}
