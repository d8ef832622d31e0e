package outline

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/tree"
	"github.com/dvmstat/dvmstat/statfile"
)

// An edit moves lines, but mostly keeps the order of loops and what each one does.
// So the children of two matched intervals are aligned as two texts are by diff: of
// all pairings that keep the order, dynamic programming finds the one whose pairs are
// most alike in sum. What is left over on both sides and is just alike has been moved,
// and is paired too. Line numbers only break ties.
//
// That weighs every pair, so long lists are first cut into short ones: see long.go.

const (
	none      = -1
	mostPairs = 1 << 20 // that are weighed all at once
)

func unpaired(count int) []int { return slices.Repeat([]int{none}, count) }

// pairSiblings returns, for each of next, the position of its partner in known, or none.
func pairSiblings(known, next []*Node) []int {
	if len(known) == 0 {
		return unpaired(len(next))
	}
	if bySite, unedited := matchSites(known, next); unedited {
		return bySite
	}
	p := &pairing{known: known, next: next, partners: unpaired(len(next))}
	p.solve(stretch{knownEnd: len(known), nextEnd: len(next)})
	p.pairMoved()
	return p.partners
}

// matchSites pairs siblings whose sites are equal. It also reports whether they show
// no sign of an edit: the shorter list is all paired, and nothing begins or ends elsewhere.
func matchSites(known, next []*Node) (partners []int, unedited bool) {
	var matcher tree.Matcher[Site]
	numbered := func(siblings []*Node) []int {
		return matcher.Match(1+len(siblings), func(i int) (int, Site) { return 0, siblings[i-1].Site })[1:]
	}
	numbered(known)
	partners, same := numbered(next), 0
	for j, n := range next {
		partners[j]--
		if partners[j] >= len(known) {
			partners[j] = none
			continue
		}
		other := known[partners[j]]
		if EndAlike(other, n) && EndAlike(other.Parent, n.Parent) && likeness(other, n) > surelyAlike {
			same++
		}
	}
	return partners, same == min(len(known), len(next))
}

// pairing is two lists of siblings on their way to being paired.
type pairing struct {
	known, next []*Node
	partners    []int // like next
}

// stretch is a part of both lists.
type stretch struct{ known, knownEnd, next, nextEnd int }

func (s stretch) rows() int    { return s.knownEnd - s.known }
func (s stretch) columns() int { return s.nextEnd - s.next }
func (s stretch) isShort() bool {
	return int64(s.rows())*int64(s.columns()) <= mostPairs
}

// weight is what a pair adds to an alignment.
func (p *pairing) weight(i, j int) float64 {
	const tieBreak = 0.001
	a, b := p.known[i], p.next[j]
	w := likeness(a, b) - leastAlike
	if w <= 0 {
		return w
	}
	if a.Line-a.Parent.Line == b.Line-b.Parent.Line {
		w += tieBreak
	}
	if a.Parent.EndLine-a.Line == b.Parent.EndLine-b.Line {
		w += tieBreak
	}
	if i > 0 && j > 0 && gapBefore(p.known, i) == gapBefore(p.next, j) {
		w += tieBreak / 2
	}
	return w
}

func gapBefore(siblings []*Node, i int) int64 { return siblings[i].Line - siblings[max(i-1, 0)].Line }

// weigh finds the best pairing among the pairs within reach of a stretch's diagonal.
func (p *pairing) weigh(s stretch, reach int) {
	rows, columns := s.rows(), s.columns()
	if rows == 0 || columns == 0 {
		return
	}
	width := min(2*reach+1, columns)
	first := func(row int) int {
		return min(max(int(int64(row)*int64(columns)/int64(rows))-reach, 0), columns-width)
	}
	sums := make([]float64, rows*width) // the best for the rest of both lists
	best := func(row, column int) float64 {
		if row == rows || column >= first(row)+width {
			return 0
		}
		return sums[row*width+max(column-first(row), 0)]
	}
	for row := rows - 1; row >= 0; row-- {
		for column := first(row) + width - 1; column >= first(row); column-- {
			paired := best(row+1, column+1) + p.weight(s.known+row, s.next+column)
			sums[row*width+column-first(row)] = max(best(row+1, column), best(row, column+1), paired)
		}
	}
	for row, column := 0, 0; row < rows && column < columns; {
		column = max(column, first(row))
		w := p.weight(s.known+row, s.next+column)
		switch {
		case w > 0 && best(row, column) == best(row+1, column+1)+w:
			p.partners[s.next+column] = s.known + row
			row, column = row+1, column+1
		case best(row, column) <= best(row+1, column):
			row++
		default:
			column++
		}
	}
}

// pairMoved pairs what is left over on both sides and is just alike.
func (p *pairing) pairMoved() {
	taken := make([]bool, len(p.known))
	for _, i := range p.partners {
		if i != none {
			taken[i] = true
		}
	}
	left := map[traits][]int{}
	for i, n := range p.known {
		if !taken[i] {
			left[traitsOf(n)] = append(left[traitsOf(n)], i)
		}
	}
	for j, n := range p.next {
		candidates := left[traitsOf(n)]
		if p.partners[j] == none && len(candidates) > 0 && likeness(p.known[candidates[0]], n) == 1 {
			p.partners[j], left[traitsOf(n)] = candidates[0], candidates[1:]
		}
	}
}

// traits are what no move of an interval changes.
type traits struct {
	site        Site // without its line
	uses        [statfile.Operations]bool
	extent      int64
	entries     float64 // for each of the parent's
	hasChildren bool
}

func traitsOf(n *Node) traits {
	t := traits{site: n.Site, uses: n.Uses, hasChildren: len(n.Children) > 0}
	t.site.Line = 0
	t.entries = float64(n.Count) / float64(max(n.Parent.Count, 1))
	if n.EndLine != 0 {
		t.extent = n.extent()
	}
	return t
}
