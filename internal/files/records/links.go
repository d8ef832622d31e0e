package records

import (
	"fmt"
	"math"
)

// Links and events name an interval by its id, which stays with it when an edit moves it in
// the list. The tree follows from "up" alone. The other keys that describe it are checked
// against that, since one that disagrees may be what the user meant.

const (
	derivedHint = `after a change to the tree, leave out "nlev", "next" and "down", and they are derived`
	largestID   = math.MaxInt32 - 1
)

// statedLink is a "next" or a "down" that waits for the end of the list.
type statedLink struct {
	interval, id int
	key          string
	offset       int
}

// readPlace reads where an interval stands in the tree.
func (p *draft) readPlace(o object, index int) {
	iv, level := &p.Intervals[index], o.get("nlev")
	iv.Parent = p.readParent(o, index)
	p.readID(o, index)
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
	for _, key := range []string{"next", "down"} {
		if v := o.get(key); v.isNull() {
			p.links = append(p.links, statedLink{index, none, key, v.offset})
		} else if v.isGiven() {
			p.links = append(p.links, statedLink{index, v.between(0, largestID, 0), key, v.offset})
		}
	}
}

// readID goes by the position only until an interval states its id: after that, one without is new.
func (p *draft) readID(o object, index int) {
	stated, number := o.get("id"), o.get("ninter")
	p.isReordered = p.isReordered || number.signed(0) != int64(index)+1
	p.statesIDs = p.statesIDs || stated.isGiven() || number.isGiven()
	if p.statesIDs && !stated.isGiven() && !number.isGiven() {
		return
	}
	idByNumber := number.between(1, largestID+1, index+1) - 1
	id := stated.between(0, largestID, idByNumber)
	if number.isGiven() && id != idByNumber {
		number.fail(`it is %d, but "id" makes it %d; leave it as it was or remove it, since the intervals are `+
			"numbered again when they are written", idByNumber+1, id+1)
	}
	if other, isTaken := p.positions[id]; isTaken {
		o.fail(`intervals[%d] has the id %d too; remove "id" and "ninter" from a copy`, other, id)
	}
	p.positions[id] = index
}

// readParent takes the latest interval one level up if there is no "up", and the root if there is no level either.
func (p *draft) readParent(o object, index int) int {
	switch up := o.get("up"); {
	case index == 0 && up.isGiven() && !up.isNull():
		up.refuse("null, since the first interval is the root")
		return none
	case index == 0:
		return none
	case up.isGiven():
		id := up.between(0, largestID, 0)
		parent, found := p.positions[id]
		if !found {
			up.fail("it is %d, but no earlier interval has that id; a parent must come before its children, "+
				"and those of a removed interval need another", id)
		}
		return parent
	case o.get("id").isGiven():
		up.fail(`an interval with an "id" needs it, since the order of the list may give it another parent`)
	}
	return p.atLevel[o.get("nlev").between(1, p.Intervals[index-1].Level+1, 1)-1]
}

// readOwner returns the position of the interval that an event names.
func (p *draft) readOwner(number value) int {
	id := number.between(1, largestID+1, 1) - 1
	position, found := p.positions[id]
	if !found {
		number.fail("it is %d, which is the ninter of the id %d, but no interval has that; "+
			"remove the events of a removed interval, or give them to another", id+1, id)
	}
	return position
}

// link keeps the stated links if they form the same tree, since they may put siblings in another order.
func (p *draft) link(d *document) {
	p.Link()
	refuse := func(stated statedLink, cause string) {
		d.failAt(stated.offset, Path("intervals", stated.interval, none)+"."+stated.key, cause+"; "+derivedHint)
	}
	first := none // the first link that differs from the derived one
	for i, stated := range p.links {
		link := &p.Intervals[stated.interval].NextSibling
		if stated.key == "down" {
			link = &p.Intervals[stated.interval].FirstChild
		}
		target, found := p.positions[stated.id]
		if stated.id == none {
			target = none
		} else if !found {
			refuse(stated, fmt.Sprintf("it is %d, but no interval has that id", stated.id))
		}
		if *link != target && first == none {
			first = i
		}
		*link = target
	}
	if first == none {
		return
	}
	stated := p.links[first]
	if p.Validate() != nil {
		refuse(stated, `it does not fit the tree that the "up" keys make`)
		return
	}
	d.warn("order", func() string {
		return d.describe(stated.offset, Path("intervals", stated.interval, none)+"."+stated.key,
			"it puts the intervals in another order than the list does, and it counts; "+derivedHint)
	})
}
