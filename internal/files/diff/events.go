package diff

import (
	"fmt"

	"github.com/dvmstat/dvmstat/statfile"
)

func (c *comparison) events(a, b []statfile.Event) {
	c.at = place{isEvent: true}
	common := min(len(a), len(b))
	var left, right starts
	for i := range common {
		x, y := &a[i], &b[i]
		c.at.index = i
		c.address(x.Handle, y.Handle)
		same(c, "nitem", x.Kind, y.Kind)
		same(c, "ninter", x.Interval+1, y.Interval+1)
		startX, startY := left.match(x, i), right.match(y, i)
		if x.Kind == y.Kind && startX != startY && c.counts() {
			c.keep("pgrp", startName(startX), startName(startY))
		}
		c.float("time", x.Time, y.Time)
	}
	for c.at.index = common; c.at.index < max(len(a), len(b)); c.at.index++ {
		c.onlyOne("", len(a) > common)
	}
}

// starts has the latest start of each group object. A handle is an address, so its value is no
// difference. But it ties a wait to its start, and a wait for another start is one.
type starts struct {
	latest  start // most programs wait before they start the next, which then needs no map
	earlier map[group]int
}

type group struct {
	operation statfile.Operation
	handle    uint64
}

type start struct {
	group
	index  int
	isOpen bool
}

// match takes the next event. For one that enters a wait, it returns the index of its start, if it has one.
func (s *starts) match(e *statfile.Event, index int) int {
	form := e.Kind.Form()
	if form == statfile.FormBlocking {
		return statfile.None
	}
	g := group{e.Kind.Operation(), e.Handle}
	switch {
	case form == statfile.FormStart && e.Kind.IsReturn():
		s.open(start{group: g, index: index, isOpen: true})
	case form == statfile.FormWait && !e.Kind.IsReturn():
		return s.close(g)
	}
	return statfile.None
}

func (s *starts) open(next start) {
	if s.latest.isOpen {
		if s.earlier == nil {
			s.earlier = map[group]int{}
		}
		s.earlier[s.latest.group] = s.latest.index
	}
	delete(s.earlier, next.group)
	s.latest = next
}

func (s *starts) close(g group) int {
	if s.latest.isOpen && s.latest.group == g {
		s.latest.isOpen = false
		return s.latest.index
	}
	index, isOpen := s.earlier[g]
	if !isOpen {
		return statfile.None
	}
	delete(s.earlier, g)
	return index
}

func startName(index int) string {
	if index == statfile.None {
		return "that of no start"
	}
	return fmt.Sprint("that of the start in record ", index)
}
