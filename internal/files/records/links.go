package records

import (
	"fmt"
	"math"
	"strconv"
)

// The tree of intervals follows from "up" alone. The other keys that describe it are checked
// against that, since one that disagrees may be what the user meant.

const derivedHint = `after a change to the tree, leave out "nlev", "ninter", "next" and "down", and they are derived`

// statedLink is a "next" or a "down" that waits for the end of the list.
type statedLink struct {
	interval, target int
	key              string
	offset           int
}

// readPlace reads where an interval stands in the tree.
func (p *draft) readPlace(o object, index int) {
	iv, level := &p.Intervals[index], o.get("nlev")
	iv.Parent = p.readParent(o.get("up"), level, index)
	if iv.Parent != none {
		iv.Level = p.Intervals[iv.Parent].Level + 1
	}
	if iv.Level == len(p.atLevel) {
		p.atLevel = append(p.atLevel, index)
	}
	p.atLevel[iv.Level] = index

	if stated := level.signed(int64(iv.Level)); stated != int64(iv.Level) {
		level.fail(`it is %d, but "up" makes it %d; %s`, stated, iv.Level, derivedHint)
	}
	if stated := o.get("ninter").signed(int64(index + 1)); stated != int64(index+1) {
		o.get("ninter").fail("it is %d, but the position in the list makes it %d; %s", stated, index+1, derivedHint)
	}
	for _, key := range []string{"next", "down"} {
		if v := o.get(key); v.isNull() {
			p.links = append(p.links, statedLink{index, none, key, v.offset})
		} else if v.isGiven() {
			p.links = append(p.links, statedLink{index, v.between(0, math.MaxInt32, 0), key, v.offset})
		}
	}
}

// readParent takes the latest interval one level up if there is no "up", and the root if there is no level either.
func (p *draft) readParent(up, level value, index int) int {
	switch {
	case index == 0 && up.isGiven() && !up.isNull():
		up.refuse("null, since the first interval is the root")
		return none
	case index == 0:
		return none
	case up.isGiven():
		return up.between(0, index-1, 0)
	}
	return p.atLevel[level.between(1, p.Intervals[index-1].Level+1, 1)-1]
}

// link keeps the stated links if they form the same tree, since they may put siblings in another order.
func (p *draft) link(d *document) {
	p.Link()
	first, derived := none, none // the first link that differs, and what it would be
	for i, stated := range p.links {
		link := &p.Intervals[stated.interval].NextSibling
		if stated.key == "down" {
			link = &p.Intervals[stated.interval].FirstChild
		}
		if *link != stated.target && first == none {
			first, derived = i, *link
		}
		*link = stated.target
	}
	if first != none && p.Validate() != nil {
		stated := p.links[first]
		d.failAt(stated.offset, Path("intervals", stated.interval, none)+"."+stated.key, fmt.Sprintf(
			`it is %s, but the "up" keys make it %s; %s`, linkText(stated.target), linkText(derived), derivedHint))
	}
}

func linkText(target int) string {
	if target == none {
		return "null"
	}
	return strconv.Itoa(target)
}
