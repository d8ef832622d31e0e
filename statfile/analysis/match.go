package analysis

import "github.com/dvmstat/dvmstat/statfile"

// site is what tells an interval from its siblings.
type site struct {
	source string
	line   int64
	kind   statfile.IntervalType
	expr   int64
}

// matcher gives the same number to the same interval of different trees. Roots
// always match: each stands for its whole run.
type matcher struct {
	numbers map[position]int
	tree    int   // the current one, from 1
	lastIn  []int // by number: the last tree that had it
	twins   map[int]int
}

type position struct {
	parent int
	site   site
	twin   int // siblings with one site match in order
}

func (m *matcher) nextTree() {
	if m.numbers == nil {
		m.numbers, m.twins = map[position]int{}, map[int]int{}
	}
	m.tree++
	clear(m.twins)
}

// match takes the parent's number, or statfile.None. New numbers count up from 0.
func (m *matcher) match(parent int, s site) (number int, isNew bool) {
	at := position{parent: parent}
	if parent != statfile.None {
		at.site = s
	}
	number, known := m.numbers[at]
	if known && m.lastIn[number] == m.tree {
		m.twins[number]++
		at.twin = m.twins[number]
		number, known = m.numbers[at]
	}
	if !known {
		number = len(m.lastIn)
		m.numbers[at], m.lastIn = number, append(m.lastIn, 0)
	}
	m.lastIn[number] = m.tree
	return number, !known
}
