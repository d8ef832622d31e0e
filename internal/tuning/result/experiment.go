package result

import (
	"maps"
	"slices"
)

// experiment is what one pair shows.
type experiment struct {
	Pair
	hasChance     bool
	hasOneThread  bool
	isTrusted     bool // nothing but a clock could make its runs differ
	hasTimes      bool // some number has changed as the clocks did
	printsTheSame bool // so a clock has hardly seeded random numbers, and what changes in a file is a checkpoint
	ofParts
	ofLines
}

// ofParts is what it shows of whole ones, by their names.
type ofParts struct {
	isRead       map[string]bool    // its two texts could be compared to their ends
	binaries     map[string]bool    // that have changed
	hasOnlyTimes map[string]bool    // those whose changes look so
	offsets      map[string][]int64 // of the words that have changed in them
	contents     map[string]bool    // the files that have changed throughout
	series       map[string]bool    // whether the slower run had no file of one, by their names without digits
	isFixed      map[string]bool    // by their last names, the files that have stayed, such as fort.10 beside fort.20
}

// ofLines is what it shows within texts. It counts lines without the reports of progress.
type ofLines struct {
	lines    map[lineKey]int // how many the usual run has; none in a very long part
	progress map[lineKey]*reportKind
	bars     map[lineKey]bool // the kinds of lines whose bars have changed
	effects  map[numberKey]*effect
	words    map[place][]int // the fields that have changed
	unlike   map[place]bool  // lines that have changed too much to be compared
	noted    int             // lines in all effects
}

const mostKinds = 8192

func newExperiment(p Pair, rules Rules) *experiment {
	choice := p.Usual.Choice
	e := &experiment{Pair: p, hasChance: rules.Sources.hasChance}
	e.hasOneThread = choice.Threads <= 1 && choice.DevicesEach == 0
	e.isTrusted = !e.hasChance && (rules.IsReplayed || e.hasOneThread && choice.Processes() == 1)
	e.ofParts = ofParts{
		isRead: map[string]bool{}, binaries: map[string]bool{}, hasOnlyTimes: map[string]bool{},
		offsets: map[string][]int64{}, contents: map[string]bool{}, series: map[string]bool{},
		isFixed: map[string]bool{},
	}
	e.ofLines = ofLines{
		lines: map[lineKey]int{}, progress: map[lineKey]*reportKind{}, bars: map[lineKey]bool{},
		effects: map[numberKey]*effect{}, words: map[place][]int{}, unlike: map[place]bool{},
	}
	return e
}

// experimentOf compares the runs of a pair, part by part. No difference between them is a fault.
func experimentOf(p Pair, reference *Run, rules Rules) (*experiment, error) {
	e := newExperiment(p, rules)
	e.noteSeries()
	rules.Clocks = Clocks{e}
	c := newComparer(p.Usual, p.Clocked, rules)
	c.experiment = e
	own, others := c.withLastOfSeries(p.Usual.Parts), c.withLastOfSeries(p.Clocked.Parts)
	names := c.withLastOfSeries(reference.Parts)
	for _, usual := range own {
		i := counterpart(usual, own, others)
		if i < 0 {
			continue
		}
		clocked, isOtherStep := others[i], lastNumberIn(usual.Name) != lastNumberIn(others[i].Name)
		others = slices.Delete(others, i, i+1)
		if i := counterpart(usual, own, names); i >= 0 {
			usual.Name = names[i].Name
			names = slices.Delete(names, i, i+1)
		}
		e.isRead[usual.Name] = true
		if err := e.compare(c, usual, clocked, rules); err != nil {
			return nil, err
		}
		isTimed := e.isTimed(usual) && isOtherStep || usual.Replacements != clocked.Replacements
		if isTimed && e.hasChangedMuch(usual.Name) {
			e.contents[usual.Name] = true
		}
	}
	return e, nil
}

func (e *experiment) compare(c *comparer, usual, clocked Part, rules Rules) error {
	if usual.Hash != "" && usual.Hash == clocked.Hash {
		e.printsTheSame = e.printsTheSame || usual.Name == Output && hasFraction(talliesOf(usual, rules))
		return nil
	}
	e.noteLines(usual.Name, talliesOf(usual, rules), talliesOf(clocked, rules))
	c.delta = newDelta()
	c.begin(usual, rules)
	if err := c.compareParts(usual, clocked); err != nil {
		return err
	}
	e.isRead[usual.Name] = e.isRead[usual.Name] && c.fatal == nil
	for _, w := range c.words {
		e.words[place{usual.Name, w.rank}] = w.fields
	}
	e.binaries[usual.Name] = c.isBinary
	if c.isBinary {
		return e.noteWords(usual, clocked)
	}
	return nil
}

// noteLines finds the kinds of which a faster clock gives more. A line of no kind stands for the part, and says that
// all were counted.
func (e *experiment) noteLines(part string, usual, clocked map[string]tally) {
	if usual == nil || clocked == nil {
		return
	}
	e.lines[lineKey{part: part}] = 1
	surplus := map[string]int{}
	for kind, t := range usual {
		e.lines[lineKey{part, kind}], surplus[kind] = t.count, -t.count
	}
	for kind, t := range clocked {
		surplus[kind] += t.count
	}
	if e.Rate < 1 {
		usual, clocked = clocked, usual
	}
	for _, kind := range e.gained(surplus) {
		e.progress[lineKey{part, kind}] = reportKindOf(usual[kind], clocked[kind])
	}
}

// gained returns the kinds of which the faster run has more, given the surplus of the clocked one. It leaves out those
// that have only taken the place of another, as with a new date.
func (e *experiment) gained(surplus map[string]int) (kinds []string) {
	lost, total := map[int]int{}, 0
	for kind := range surplus {
		if e.Rate < 1 {
			surplus[kind] *= -1
		}
		lost[-surplus[kind]]++
		total += surplus[kind]
	}
	for _, kind := range slices.Sorted(maps.Keys(surplus)) {
		switch count := surplus[kind]; {
		case count <= 0 || total <= 0:
		case lost[count] > 0:
			lost[count]--
		default:
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
