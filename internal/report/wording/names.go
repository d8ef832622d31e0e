package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Path returns the labels from the root down to n.
func Path(o outline.Outline, n *outline.Node) string {
	const most = 32
	var steps []string
	for _, ancestor := range slices.Backward(o.Ancestry(n, most)) {
		steps = append(steps, ancestor.String())
	}
	if n.Level >= most {
		steps = slices.Insert(steps, 1, "...")
	}
	return strings.Join(steps, " > ")
}

// Host returns a process's host name.
func Host(p *statfile.Process) string { return cmp.Or(text.Escape(p.Host), "unknown host") }

// Rank names a process: "rank 2 (n1)".
func Rank(p *statfile.Process) string { return fmt.Sprintf("rank %d (%s)", p.Rank, Host(p)) }

// Device returns a device's name, as DVM's report gives it.
func Device(d statfile.Device) string { return cmp.Or(text.Escape(d.Name), "Unknown") }

// Operation returns an operation's name in a table.
func Operation(op statfile.Operation) string {
	return [...]string{"I/O", "Reduction", "Shadow", "Remote access", "Redistribution"}[op]
}

// Intervals returns the name of every interval, by ID.
func Intervals(run *analysis.Run) []string {
	names := make([]string, len(run.Intervals))
	for id, iv := range run.Intervals {
		names[id] = iv.String()
	}
	return names
}

// Call names a kind of call: "Reduction wait".
func Call(k statfile.Kind) string {
	return Operation(k.Operation()) + [...]string{"", " in flight", " wait", " (unknown form)"}[k.Form()]
}

// Letter returns the short name of the run at that position: A to Z, then its number.
func Letter(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return strconv.Itoa(i + 1)
}

// Moved names an interval whose line an edit may have changed: "heat.fdv:29→38 PAR".
func Moved(before, after *outline.Node) string {
	place := func(iv *outline.Node) string { return fmt.Sprint(iv.File(), ":", iv.Line) }
	rest := strings.TrimPrefix(before.String(), place(before))
	switch {
	case before.Source != after.Source:
		return place(before) + "→" + place(after) + rest
	case before.Line != after.Line:
		return fmt.Sprint(place(before), "→", after.Line, rest)
	}
	return before.String()
}
