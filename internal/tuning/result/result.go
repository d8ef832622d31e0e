// Package result says whether runs of a program gave the same result: the same standard output, standard
// error and files. It reads them as streams, and starts no process.
//
// A Judge sets each run against one reference. Numbers may differ by rounding. Beyond that, a number is
// excused by a run with other clocks or, failing that, by what all runs together show of it.
package result

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// The names of the two parts that are no files.
const (
	Output = "standard output"
	Errors = "standard error"
)

// Part is one stream of a result.
type Part struct {
	Name         string `json:"name"`                   // Output, Errors, or the path of a file from the run's folder
	Hash         string `json:"hash"`                   // of its content
	Path         string `json:"-"`                      // where that is kept
	Replacements int    `json:"replacements,omitempty"` // how often the program has written the file anew
	// OldLines is how many a file had before the run appended to it.
	OldLines int `json:"old_lines,omitempty"`
}

func (p Part) isFile() bool { return p.Name != Output && p.Name != Errors }

// Run is a result, with what may explain its numbers.
type Run struct {
	ID    int
	Parts []Part
	// Candidate is equal for runs that are repeats of each other.
	Candidate string
	Choice    dvm.Choice
	Variables []dvm.Variable // the user's own choices
	Hosts     []string
	Program   string // the last name of its executable, if that is known
	Period
	Seconds float64 // that DVM measured
	Elapsed float64 // from its start to its end
	Steps   float64 // its entries into parallel loops; 0 if a change may have altered their number
}

// Rules say how closely results must agree.
type Rules struct {
	Tolerance float64 // the user's, as a share; 0 to go by the digits
	// IsReplayed says that probes make the runs repeat exactly, so only a clock can make a number vary.
	IsReplayed bool
	Sums       Precision
	Sources    Sources
	Clocks     Clocks
	Ignore     []*regexp.Regexp

	ofEachProcess map[string]bool // lines of the part that is being compared
	timersOfEach  map[string]bool // likewise, without their times
}

// Precision is that of a program's sums, whose rounding depends on the grid.
type Precision uint8

// The precisions.
const (
	UnknownSums Precision = iota
	DoubleSums            // all are
	SingleSums            // some are, and any number may be computed from those
)

// Difference is the first place in which a result departs from that of another trial.
type Difference struct {
	Trial int    `json:"trial"`          // the other one
	Part  string `json:"part,omitempty"` // empty for standard output
	Kind  Kind   `json:"kind,omitempty"`
	// Line is that of a text, and Byte the offset in a binary file.
	Line     int    `json:"line"`
	Byte     int64  `json:"byte,omitempty"`
	Expected string `json:"expected"` // empty where that text has ended, as is Found
	Found    string `json:"found"`
}

// Kind is a kind of difference.
type Kind string

// The kinds.
const (
	InText    Kind = ""
	InBinary  Kind = "binary"
	Missing   Kind = "missing" // the run did not write the file
	Extra     Kind = "extra"   // only the run wrote it
	OtherForm Kind = "form"    // one is text, and the other binary
	NaN       Kind = "nan"     // the run printed one, whatever others did
)

// Exception is a piece of the results that differed, and was not held against any run.
type Exception struct {
	Part    string
	Line    int    // or the offset in a binary file
	Text    string // of that line in the reference; empty in a binary file
	Numbers string // of that line, if the exception is about some
	Reason  Reason
	// IsColumn says that it holds for that number in all lines with the same words.
	IsColumn bool
}

// Reason is the evidence for an exception.
type Reason string

// The reasons.
const (
	Clocked  Reason = "clocked"  // it has changed in a run with other clocks
	Time     Reason = "time"     // it follows the runs' times
	Rate     Reason = "rate"     // it follows their inverse
	Timer    Reason = "timer"    // it varies between repeats, and can be the time or the rate of a part of each run
	Varies   Reason = "varies"   // between repeats, and stays near those
	Words    Reason = "words"    // they differ between repeats
	Chosen   Reason = "chosen"   // words that have changed in a run with other clocks
	Checksum Reason = "checksum" // of the executable, or of a file that is compared itself
	Unsteady Reason = "unsteady" // bytes that have changed on one core, with other clocks
	Setting  Reason = "setting"  // it is the number of processes or threads, a size of the grid, or a choice
	Clock    Reason = "clock"    // it tells when or where the run was made
	Single   Reason = "single"   // it differs no more than a sum in single precision or a residual may
	Counter  Reason = "counter"  // it grows from each run to the next, as a job's number does
	Each     Reason = "each"     // every process prints that line
	Progress Reason = "progress" // a clock decides when that line is printed
	Periodic Reason = "periodic" // a clock decides when that file is written
	Memory   Reason = "memory"   // it varies between repeats, and is an amount of memory
	Name     Reason = "name"     // another run has given the file a name with other numbers, which is the Text
)

func clip(text []byte) string {
	const longest = 200
	if len(text) > longest {
		text = append(text[:longest:longest], "..."...)
	}
	return strings.ToValidUTF8(strings.TrimSpace(string(text)), "?")
}

// IsTiny reports whether two lines differ only as much as rounding may where larger numbers cancel.
func (d *Difference) IsTiny() bool {
	a, b := line{text: []byte(d.Expected)}, line{text: []byte(d.Found)}
	a.split()
	b.split()
	return d.Expected != d.Found && bytes.Equal(a.shape, b.shape) &&
		slices.EqualFunc(a.numbers, b.numbers, func(x, y number) bool {
			return x.digits == y.digits && math.Abs(x.value-y.value) <= residualsError ||
				x.unit > 0 && Rules{Tolerance: 1e-6}.agree(x, y, scale{})
		})
}

// Describe says what a run has in the place of a difference, and what the other has, given where that is.
func (d *Difference) Describe(other string) string {
	part := cmp.Or(d.Part, "output")
	if d.Part == "" || d.Part == Errors {
		part = "its " + part
	}
	switch {
	case d.Kind == Missing:
		return fmt.Sprintf("it did not write %s, which was written %s", part, other)
	case d.Kind == Extra:
		return fmt.Sprintf("it wrote %s, which was not written %s", part, other)
	case d.Kind == OtherForm:
		return fmt.Sprintf("%s and the one %s cannot be compared, since only one is text; if that is meant, give "+
			"--ignore-file or --check", part, other)
	case d.Kind == InBinary && d.Found == "":
		return fmt.Sprintf("from byte %d on, %s is not as it is %s", d.Byte, part, other)
	case d.Kind == InBinary:
		return fmt.Sprintf("the number at byte %d of %s is %s, and %s it is %s", d.Byte, part, d.Found, other,
			d.Expected)
	case d.Found == "":
		return fmt.Sprintf("%s ends too early: %s it goes on with %q", part, other, d.Expected)
	case d.Expected == "":
		return fmt.Sprintf("line %d of %s is %q, and %s there is no such line", d.Line, part, d.Found, other)
	}
	return fmt.Sprintf("line %d of %s is %q, and %s it is %q", d.Line, part, d.Found, other, d.Expected)
}
