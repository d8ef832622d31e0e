package result

import (
	"maps"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program may write a file every so many seconds. Of such a series only the last can be compared, and only if it
// holds the program's end.

func withoutDigits(name string) string { return someDigits().ReplaceAllString(name, "#") }

func lastNumberIn(name string) string {
	all := append([]string{""}, someDigits().FindAllString(path.Base(name), -1)...)
	return all[len(all)-1]
}

// noteSeries finds the kinds of files of which a faster clock gives more.
func (e *experiment) noteSeries() {
	usual, surplus := map[string]int{}, map[string]int{}
	hashes := map[string]string{}
	for _, p := range e.Clocked.Parts {
		hashes[path.Base(p.Name)] = p.Hash
	}
	for _, p := range e.Usual.Parts {
		e.isFixed[path.Base(p.Name)] = p.Hash != "" && hashes[path.Base(p.Name)] == p.Hash
	}
	isFixed := func(p Part) bool { return e.isFixed[path.Base(p.Name)] }
	for _, p := range slices.DeleteFunc(slices.Clone(e.Usual.Parts), isFixed) {
		usual[withoutDigits(p.Name)]++
		surplus[withoutDigits(p.Name)]--
	}
	for _, p := range slices.DeleteFunc(slices.Clone(e.Clocked.Parts), isFixed) {
		surplus[withoutDigits(p.Name)]++
	}
	for _, name := range e.gained(maps.Clone(surplus)) {
		e.series[name] = usual[name] == 0 || usual[name]+surplus[name] == 0
	}
}

func (e *experiment) isTimed(p Part) bool {
	_, is := e.series[withoutDigits(p.Name)]
	return is && !e.isFixed[path.Base(p.Name)]
}

// hasChangedMuch reports whether more of a part has than a few times would.
func (e *experiment) hasChangedMuch(part string) bool {
	moved := 0
	for key, f := range e.effects {
		if key.part == part && !f.isDate {
			moved += f.moved.count
		}
	}
	return (moved > fewestAlike || !e.isRead[part]) && !e.hasOnlyTimes[part]
}

func (e *experiment) mayLack(p Part) bool { return e.isTimed(p) && e.decidesContent(p) }

// decidesContent is also true of a file that a run has ended without, since no run then writes it at its end.
func (e *experiment) decidesContent(p Part) bool {
	if e.isTimed(p) && e.series[withoutDigits(p.Name)] {
		return true
	}
	for name, does := range e.contents {
		if does && (name == p.Name || e.isTimed(p) && withoutDigits(name) == withoutDigits(p.Name)) {
			return true
		}
	}
	return false
}

// withLastOfSeries leaves out the others.
func (c *comparer) withLastOfSeries(parts []Part) []Part {
	last := map[string]string{}
	for _, p := range parts {
		series := withoutDigits(p.Name)
		isTimed := slices.ContainsFunc(c.rules.Clocks, func(e *experiment) bool { return e.isTimed(p) })
		if isTimed && text.CompareNaturally(p.Name, last[series]) > 0 {
			last[series] = p.Name
		}
	}
	return slices.DeleteFunc(slices.Clone(parts), func(p Part) bool {
		return last[withoutDigits(p.Name)] != p.Name && c.passCheckpoint(p, (*experiment).isTimed)
	})
}

// passCheckpoint leaves out a file if some pair shows a cause, and reports whether it has.
func (c *comparer) passCheckpoint(p Part, shows func(e *experiment, p Part) bool) bool {
	isShown := slices.ContainsFunc(c.rules.Clocks, func(e *experiment) bool { return shows(e, p) })
	if isShown {
		c.excused = append(c.excused, Exception{Part: p.Name, Reason: Periodic})
	}
	return isShown
}
