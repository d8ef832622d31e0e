package result

import (
	"maps"
	"os"
	"slices"
)

const mostKinds = 8192

// experimentOf compares the runs of a pair, part by part. No difference between them is a fault.
func experimentOf(p Pair, rules Rules) (*experiment, error) {
	choice := p.Usual.Choice
	e := &experiment{
		isExact: !rules.Sources.hasChance && (rules.IsReplayed || choice.Threads <= 1 && choice.DevicesEach == 0),
		isRead:  map[string]bool{}, lines: map[lineKey]int{}, progress: map[lineKey]bool{}, files: map[string]bool{},
		effects: map[numberKey]*effect{}, words: map[place][]int{}, unlike: map[place]bool{},
	}
	slower, faster := p.Usual, p.Clocked
	if p.Rate < 1 {
		slower, faster = faster, slower
	}
	e.noteFiles(slower.Parts, faster.Parts)
	rules.Clocks = Clocks{e}
	c := newComparer(p.Usual, p.Clocked, rules)
	c.experiment = e
	for _, usual := range p.Usual.Parts {
		i := counterpart(usual, p.Usual.Parts, p.Clocked.Parts)
		if i < 0 {
			continue
		}
		clocked := p.Clocked.Parts[i]
		e.isRead[usual.Name] = true
		if usual.Hash != "" && usual.Hash == clocked.Hash {
			continue
		}
		e.noteLines(usual.Name, kindsIn(usual, rules), kindsIn(clocked, rules), p.Rate)
		c.delta = newDelta()
		c.begin(usual, rules)
		if err := c.compareParts(usual, clocked); err != nil {
			return nil, err
		}
		e.isRead[usual.Name] = e.isRead[usual.Name] && c.fatal == nil
		for _, w := range c.words {
			e.words[place{usual.Name, w.rank}] = w.fields
		}
	}
	return e, nil
}

// noteFiles finds the kinds of which a faster clock gives more.
func (e *experiment) noteFiles(slower, faster []Part) {
	surplus := map[string]int{}
	for _, p := range slower {
		surplus[withoutDigits(p.Name)]--
	}
	for _, p := range faster {
		surplus[withoutDigits(p.Name)]++
	}
	for _, name := range gained(surplus) {
		e.files[name] = true
	}
}

// noteLines does the same with the lines of a part. A line of no kind stands for the part, and says that all were
// counted.
func (e *experiment) noteLines(part string, usual, clocked map[string]int, rate float64) {
	if usual == nil || clocked == nil {
		return
	}
	e.lines[lineKey{part: part}] = 1
	surplus := maps.Clone(clocked)
	for kind, count := range usual {
		e.lines[lineKey{part, kind}] = count
		surplus[kind] -= count
	}
	if rate < 1 {
		for kind := range surplus {
			surplus[kind] *= -1
		}
	}
	for _, kind := range gained(surplus) {
		e.progress[lineKey{part, kind}] = true
	}
}

// gained returns the kinds with a surplus, but for those that have only taken the place of another, as with a new date.
func gained(surplus map[string]int) (kinds []string) {
	lost := map[int]int{}
	for _, count := range surplus {
		lost[-count]++
	}
	for _, kind := range slices.Sorted(maps.Keys(surplus)) {
		switch count := surplus[kind]; {
		case count <= 0:
		case lost[count] > 0:
			lost[count]--
		default:
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// kindsIn counts the lines of each in a part. It returns nil for a binary or a very long one.
func kindsIn(p Part, rules Rules) map[string]int {
	const longest = 64 << 20
	file, err := os.Open(p.Path)
	if err != nil { // comparing reports that
		return nil
	}
	defer file.Close()
	r := newReader(file, p, rules)
	if info, err := file.Stat(); err != nil || info.Size() > longest || isBinary(r.ahead(blockSize)) {
		return nil
	}
	counts := map[string]int{}
	for r.next() && len(counts) < mostKinds {
		r.split()
		counts[r.kind()]++
	}
	if len(counts) == mostKinds {
		return nil
	}
	return counts
}
