package result

import (
	"fmt"
	"hash/maphash"
	"math"
	"os"
	"path"
	"slices"
)

// delta is all in which a run departs from the reference by more than rounding. Its size is bounded, however
// long the results are.
type delta struct {
	fatal         *Difference // one that no evidence could excuse; what follows it is not looked at
	columns       map[columnKey]*column
	words         map[place]wording
	times         map[timeKey]Exception // the first few of each column that are known to come from a clock
	hasLikelyTime bool                  // among those
	excused       []Exception           // by what one line shows
}

func newDelta() *delta {
	return &delta{columns: map[columnKey]*column{}, words: map[place]wording{}, times: map[timeKey]Exception{}}
}

// plainest returns the fatal difference or, if that may look like rounding, a large one in a result before it.
func (d *delta) plainest() Difference {
	found, widest := *d.fatal, closeShare
	for _, col := range d.columns {
		for _, c := range col.cells {
			if d.fatal.IsTiny() && col.origin == steady && c.widestShare > widest {
				found, widest = c.Difference, c.widestShare
			}
		}
	}
	return found
}

// timeKey stands for one number of a line.
type timeKey struct {
	place
	index int
}

// place is a line of the reference.
type place struct {
	part string
	line int
}

// columnKey stands for one of the numbers in all lines of a shape.
type columnKey struct {
	part  string
	shape uint64
	index int
}

const (
	mostCells   = 32
	mostColumns = 2048
	mostWords   = 2048
)

// cell is a number that differs.
type cell struct {
	place
	gap
	Difference
	printed string // by the reference
}

// gap is two values, or two means.
type gap struct {
	expected, found float64
	widest          float64 // between any two that the means are of
	widestShare     float64 // likewise, of the expected value
	unit            float64
}

func gapOf(expected, found, unit float64) gap {
	width := math.Abs(found - expected)
	return gap{expected: expected, found: found, widest: width, widestShare: width / max(math.Abs(expected), unit),
		unit: unit}
}

// wording is a line whose words differ.
type wording struct {
	Difference
	rank      int
	fields    []int // that do
	overflows []int // the numbers that Fortran has printed as stars
}

// comparer finds the delta of two runs.
type comparer struct {
	*delta
	rules       Rules
	calendars   [2]calendar // of the reference and the run
	cores       [2]int      // likewise
	processes   [2]int
	hosts       []string
	program     string
	unequal     map[string]bool // the last names of the files that are so
	part        Part
	scales      scales
	learnt      int  // the last line that those had from the start
	heading     line // the last one
	patch       patch
	faint       faint
	plainShapes map[string]int // how many lines of each have had no date, unit or host to adjust
	firstFaint  Difference
	rounded     []gap // the last few of doubles that agreed
	loose       int   // kinds of numbers in this part that agree only as singles or residuals

	hasOtherSteps bool              // one run has made more than the other, so their reports of progress do differ
	isBinary      bool              // this part
	passedKinds   []string          // of reports of progress, in this part
	timesOf       map[numberKey]int // how many have differed
	experiment    *experiment       // that gets the differences, if the run has had other clocks
}

var shapeSeed = maphash.MakeSeed()

func newComparer(reference, run *Run, rules Rules) *comparer {
	c := &comparer{delta: newDelta(), rules: rules, hosts: hostsOf(reference, run), timesOf: map[numberKey]int{}}
	c.calendars = [2]calendar{calendarOf(reference.Period), calendarOf(run.Period)}
	c.plainShapes = map[string]int{}
	c.cores = [2]int{reference.Choice.Cores(), run.Choice.Cores()}
	c.processes = [2]int{reference.Choice.Processes(), run.Choice.Processes()}
	c.program, c.unequal = reference.Program, map[string]bool{}
	hashes := map[string]string{}
	for _, p := range run.Parts {
		hashes[p.Name] = p.Hash
	}
	for _, p := range reference.Parts {
		if p.Hash == "" || p.Hash != hashes[p.Name] {
			c.unequal[path.Base(p.Name)] = true
		}
	}
	c.hasOtherSteps = reference.Steps > 0 && run.Steps > 0 && reference.Steps != run.Steps
	return c
}

func (c *comparer) begin(p Part, rules Rules) {
	c.part, c.rules = p, rules
	c.loose, c.patch, c.faint, c.isBinary, c.passedKinds = 0, patch{}, faint{}, false, nil
}

func deltaOf(reference, run *Run, rules Rules) (*delta, error) {
	c := newComparer(reference, run, rules)
	own, others := c.withLastOfSeries(reference.Parts), c.withLastOfSeries(run.Parts)
	for _, expected := range own {
		i := counterpart(expected, own, others)
		if i < 0 && c.passCheckpoint(expected, (*experiment).mayLack) {
			continue
		}
		if i < 0 {
			c.fatal = &Difference{Part: expected.Name, Kind: Missing}
			return c.delta, nil
		}
		found := others[i]
		others = slices.Delete(others, i, i+1)
		if found.Hash != expected.Hash && c.passCheckpoint(expected, (*experiment).decidesContent) {
			continue
		}
		if found.Name != expected.Name {
			c.excused = append(c.excused, Exception{Part: expected.Name, Text: found.Name, Reason: Name})
		}
		if expected.Hash != "" && expected.Hash == found.Hash {
			continue
		}
		c.begin(expected, rules)
		c.passLinesOfProcesses(expected, found)
		if err := c.compareParts(expected, found); err != nil || c.fatal != nil {
			return c.delta, err
		}
	}
	others = slices.DeleteFunc(others, func(p Part) bool { return c.passCheckpoint(p, (*experiment).mayLack) })
	if len(others) > 0 {
		c.fatal = &Difference{Part: others[0].Name, Kind: Extra}
	}
	return c.delta, nil
}

func haveOneSize(first, second *os.File) bool {
	a, errOfFirst := first.Stat()
	b, errOfSecond := second.Stat()
	return errOfFirst == nil && errOfSecond == nil && a.Size() == b.Size()
}

func (c *comparer) compareParts(expected, found Part) error {
	first, err := os.Open(expected.Path)
	if err != nil {
		return err
	}
	defer first.Close()
	second, err := os.Open(found.Path)
	if err != nil {
		return err
	}
	defer second.Close()
	a, b := newReader(first, expected, c.rules), newReader(second, expected, c.rules)
	switch wasBinary, isNow := isBinary(a.ahead(blockSize)), isBinary(b.ahead(blockSize)); {
	case wasBinary != isNow && !haveOneSize(first, second):
		c.fatal = &Difference{Part: c.part.Name, Kind: OtherForm}
	case wasBinary || isNow:
		return c.compareFiles(first, second)
	default:
		c.learnScales(first)
		c.learnDrifts(first, second)
		if isText := c.compareText(a, b); !isText {
			return c.compareFiles(first, second)
		}
	}
	if a.err != nil {
		return fmt.Errorf("%s: %w", expected.Path, a.err)
	}
	return b.err
}
