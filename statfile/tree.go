package statfile

import (
	"errors"
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/tree"
)

// Link sets Level, FirstChild and NextSibling of every interval from the Parent
// fields, and makes the first interval the root. Call it on a process built by
// hand before writing it. A Parent that is not an earlier interval is left for
// the writer to report.
func (p *Process) Link() {
	lastChild := make([]int, len(p.Intervals))
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		iv.Level, iv.FirstChild, iv.NextSibling = 0, None, None
		if i == 0 {
			iv.Parent = None
		}
		if iv.Parent < 0 || iv.Parent >= i {
			continue
		}
		parent := &p.Intervals[iv.Parent]
		iv.Level = parent.Level + 1
		if parent.FirstChild == None {
			parent.FirstChild = i
		} else {
			p.Intervals[lastChild[iv.Parent]].NextSibling = i
		}
		lastChild[iv.Parent] = i
	}
}

func deepestLevel(intervals []Interval) (level int) {
	for i := range intervals {
		level = max(level, intervals[i].Level)
	}
	return level
}

// checkTree returns the first interval whose level or links do not fit one tree, and the
// field that is wrong, if one is.
func checkTree(intervals []Interval) (index int, field string, err error) {
	switch root := &intervals[0]; {
	case root.Level != 0:
		return 0, "nlev", errors.New("the root must have level 0")
	case root.Parent != None:
		return 0, "up", errors.New("the root must have no parent")
	case root.NextSibling != None:
		return 0, "next", errors.New("the root must have no sibling")
	}
	if i := tree.FirstOrphan(len(intervals), func(i int) int { return intervals[i].Parent }); i != tree.None {
		return i, "up", errors.New("its parent link (up) does not lead to an earlier interval")
	}
	for i := 1; i < len(intervals); i++ {
		iv := &intervals[i]
		if want := intervals[iv.Parent].Level + 1; iv.Level != want {
			return i, "nlev", fmt.Errorf("its level (nlev) is %d, but its parent makes it %d", iv.Level, want)
		}
	}
	linked := make([]bool, len(intervals))
	for parent := range intervals {
		from, link := parent, "down"
		for child := intervals[parent].FirstChild; child != None; child = intervals[child].NextSibling {
			switch {
			case child < 0 || child >= len(intervals):
				return from, link, fmt.Errorf("its link %q dangles", link)
			case linked[child] || child <= parent:
				return from, link, fmt.Errorf("its link %q leads back to interval %d: a cycle", link, child)
			case intervals[child].Parent != parent:
				return from, link,
					fmt.Errorf("its link %q leads to interval %d, which has another parent", link, child)
			}
			linked[child], from, link = true, child, "next"
		}
		if parent > 0 && !linked[parent] {
			return parent, "", errors.New("no link (down or next) leads to it")
		}
	}
	return 0, "", nil
}
