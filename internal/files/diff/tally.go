package diff

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// comparison counts differences. Two runs differ in millions of fields, so only the first are put into words.
type comparison struct {
	Result
	limit int
	rank  int
	at    place
}

// place is the record that is being compared. The zero value is the process itself.
type place struct {
	interval *statfile.Interval
	isEvent  bool
	index    int           // of the interval or the event
	element  func() string // names the part of an array that the fields belong to; may be nil
}

// counts counts a difference, and reports whether it is to be kept.
func (c *comparison) counts() bool {
	c.Count++
	return len(c.First) < c.limit
}

func (c *comparison) keep(field, a, b string) {
	d := Difference{Rank: c.rank, Interval: statfile.None, Field: field, A: a, B: b}
	switch at := c.at; {
	case at.interval != nil:
		d.Interval = at.index
		d.Record = fmt.Sprintf("interval %d (%s:%d)", at.index, at.interval.Source, at.interval.Line)
	case at.isEvent:
		d.Record = fmt.Sprint("synchronization record ", at.index)
	}
	if c.at.element != nil {
		d.Field = c.at.element() + field
	}
	c.First = append(c.First, d)
}

func same[T comparable](c *comparison, field string, a, b T) {
	if a != b && c.counts() {
		c.keep(field, fmt.Sprint(a), fmt.Sprint(b))
	}
}

// sameOrNone is same for a field in which one value means none.
func sameOrNone[N int | int64](c *comparison, field string, a, b, none N) {
	words := func(n N) string {
		if n == none {
			return "none"
		}
		return fmt.Sprint(n)
	}
	if a != b && c.counts() {
		c.keep(field, words(a), words(b))
	}
}

// float finds a NaN the same as any other.
func (c *comparison) float(field string, a, b float64) {
	if a != b && !(math.IsNaN(a) && math.IsNaN(b)) && c.counts() {
		c.keep(field, text.Exact(a), text.Exact(b))
	}
}

// name quotes the values, since a name may be empty or end in a blank.
func (c *comparison) name(field, a, b string) {
	if a != b && c.counts() {
		c.keep(field, `"`+text.Escape(a)+`"`, `"`+text.Escape(b)+`"`)
	}
}

func (c *comparison) address(a, b uint64) { c.AddressesDiffer = c.AddressesDiffer || a != b }

// onlyOne notes what one file has and the other lacks.
func (c *comparison) onlyOne(field string, isInA bool) {
	switch {
	case !c.counts():
	case isInA:
		c.keep(field, "present", "absent")
	default:
		c.keep(field, "absent", "present")
	}
}
