package result

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// line is one that is not blank, parted into its numbers and the words around them. A very long line is
// taken in pieces.
type line struct {
	position int // in the stream, from 1
	text     []byte
	shape    []byte // its words without blanks, and numberMark for each number
	numbers  []number
}

const numberMark = 0

func (l *line) split() {
	l.shape, l.numbers = l.shape[:0], l.numbers[:0]
	for at := 0; at < len(l.text); {
		b, length := l.text[at], 0
		if isDigit(b) || b == '.' || b == '-' || b == '+' {
			var n number
			n, length = scanNumber(l.text[at:])
			if length > 0 {
				n.from, n.to = at, at+length
				l.shape, l.numbers = append(l.shape, numberMark), append(l.numbers, n)
			}
		}
		if length == 0 && b > ' ' {
			l.shape = append(l.shape, b)
		}
		at += max(length, 1)
	}
}

const bufferSize = 1 << 20

// reader gives the lines of a text that are compared.
type reader struct {
	*bufio.Reader
	rules    Rules
	isErrors bool
	line
	ends       int    // of lines so far
	last       []byte // of standard error
	isCut      bool   // the last piece ended within a line
	isInReport bool
	err        error
}

func newReader(r io.Reader, part Part, rules Rules) *reader {
	return &reader{Reader: bufio.NewReaderSize(r, bufferSize), rules: rules, isErrors: part.Name == Errors}
}

// What DVM, MPI libraries, batch systems, the command time and Fortran's runtime print, and not the program.
var foreignLine = text.Pattern(`^(srun: |slurmstepd: |\[\d{10}\.\d+\] \[|\[[\w.-]+:\d+\] |\*\*\* RTS (warning|info)|` +
	`[\d.]+user [\d.]+system |\d+inputs\+\d+outputs |(real|user|sys)\s+(\d+m)?[\d.,]+s?$|` +
	`(\d+\(\d+\): *)*(Statistics:\w|.* wrote to the file$|$)|` + // its buffer is full
	`.*DVMH (WARNING|INFO|DEBUG)|Note: The following floating-point exceptions)`)

// How the lines begin that sbatch and bsub print, if they wait for a job.
var submittersLines = []string{"Submitted batch job ", "Job <", "<<Waiting for ", "<<Starting on ", "Read file <"}

// usageLabels are those of the figures that time -v adds to a program's output.
var usageLabels = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for label := range strings.SplitSeq("Command being timed|User time (seconds)|System time (seconds)|"+
		"Percent of CPU this job got|Elapsed (wall clock) time (h:mm:ss or m:ss)|Maximum resident set size (kbytes)|"+
		"Major (requiring I/O) page faults|Minor (reclaiming a frame) page faults|Voluntary context switches|"+
		"Involuntary context switches|File system inputs|File system outputs", "|") {
		all[label] = true
	}
	return all
})

// next reports whether there is another line.
func (r *reader) next() bool {
	for {
		r.position = r.ends + 1
		r.text = r.piece()
		if r.text == nil {
			return false
		}
		r.text = bytes.TrimSpace(r.text)
		if len(r.text) > 0 && !r.isIgnored() {
			return true
		}
	}
}

func (r *reader) isIgnored() bool {
	for _, ignored := range r.rules.Ignore {
		if ignored.Match(r.text) {
			return true
		}
	}
	if r.isInReport || bytes.HasPrefix(r.text, []byte("Sender: LSF System")) { // which LSF adds to a job's output
		r.isInReport = !bytes.HasPrefix(r.text, []byte("The output (if any)"))
		return true
	}
	for _, beginning := range submittersLines {
		if len(r.text) > len(beginning) && string(r.text[:len(beginning)]) == beginning {
			return true
		}
	}
	if label, _, isLabelled := bytes.Cut(r.text, []byte(": ")); isLabelled && usageLabels()[string(label)] {
		return true
	}
	if !r.isErrors {
		return false
	}
	if foreignLine().Match(r.text) || bytes.Equal(r.text, r.last) { // every process may say the same
		return true
	}
	r.last = append(r.last[:0], r.text...)
	return false
}

// piece returns a line or, of a long one, a fixed number of fields, so that two texts are cut at the same places
// however wide their numbers are. It returns nil at the end.
func (r *reader) piece() []byte {
	const mostFields = 1024
	content := r.ahead(bufferSize / 4)
	if len(content) == 0 {
		return nil
	}
	length := bytes.IndexByte(content[:min(len(content), longLine)], '\n')
	if length < 0 || r.isCut && goesOn(content[length+1:]) {
		fields, isInField := 0, false
		for length = 0; length < len(content)-1; length++ {
			if content[length] == '\n' && !(r.isCut && goesOn(content[length+1:])) {
				break
			}
			wasInField := isInField
			isInField = content[length] > ' ' && content[length] != ',' && content[length] != ';'
			if wasInField && !isInField {
				fields++
			}
			if fields == mostFields {
				break
			}
		}
	}
	r.ends += bytes.Count(content[:length+1], []byte{'\n'})
	r.isCut = content[length] != '\n'
	r.Discard(length + 1) // it is in the buffer
	return content[:length+1]
}

const longLine = 2048

// goesOn reports whether a long line follows. Builds break the text of a whole array at different places.
func goesOn(next []byte) bool {
	return len(next) > longLine && bytes.IndexByte(next[:longLine], '\n') < 0
}

// ahead returns what is in the buffer, which is at least some bytes unless the text ends first.
func (r *reader) ahead(least int) []byte {
	if _, err := r.Peek(least); err != nil && err != io.EOF {
		r.err = err
	}
	content, _ := r.Peek(r.Buffered()) // that cannot fail
	return content
}

// skipEqual passes the whole lines with which two texts go on alike, at the speed of comparing bytes.
func skipEqual(a, b *reader) {
	const step = 4096
	for !a.isErrors && !a.isInReport {
		first, second := a.ahead(step), b.ahead(step)
		same := 0
		for same+step <= min(len(first), len(second)) && bytes.Equal(first[same:same+step], second[same:same+step]) {
			same += step
		}
		same = bytes.LastIndexByte(first[:max(same-step, 0)], '\n') + 1 // a heading before a difference is read
		if same == 0 {
			return
		}
		ends := bytes.Count(first[:same], []byte{'\n'})
		for _, r := range []*reader{a, b} {
			r.ends += ends
			r.Discard(same) // it is in the buffer
		}
	}
}

var (
	calendar = text.Pattern(`\b20\d{6} +[0-2]\d{5}\.\d{3}\b|` + // as Fortran's date_and_time gives them
		`(?i:\b(start|beg[aiu]n|finish|end|stop)(ed)?)\b\D{0,12}\d\d?: ?\d\d?(: ?\d\d?)?\b|` +
		`\b\d\d?[./-] ?\d\d?[./-] ?20\d\d +\d\d?: ?\d\d?: ?\d\d?\b|` +
		`\.work/run-\d+|\b\d\d?:\d\d:\d\d(\.\d+)?|\b\d{4}-\d\d-\d\d([T_][\d:.-]+| \d\d:[\d:.]+)?|` +
		`\b\d\d?([./]\d\d?[./]|[ -][A-Z][A-Za-z]{2}[ -])\d{4}\b(,? +\d\d?:\d\d(:\d\d)?)?|\b20\d{6}[T_-]\d{6}\b|` +
		`\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (\w{3} +\d\d?|\d\d? \w{3})\b`)
	plural = text.Pattern(`(?i)(process|processor|thread|rank|core|node)e?s\b`)
)

// withoutClock hides what tells when and where a run was made.
func withoutClock(content []byte, hosts []string) []byte {
	for _, host := range hosts {
		if len(host) > 2 {
			content = bytes.ReplaceAll(content, []byte(host), []byte("@"))
		}
	}
	if bytes.ContainsAny(content, ":-/.") && slices.ContainsFunc(content, isDigit) {
		content = calendar().ReplaceAll(content, []byte("@"))
	}
	return content
}

// scale is the size of the largest numbers of some kind. It leaves out fill values, which mark missing data: those
// are huge, or the largest value over and over.
type scale struct {
	largest, second float64
	isRepeated      bool
	bands           uint64 // in which it has values
	isBare          bool   // no words say that they are of one kind, so large ones may be another field
}

func (s *scale) note(value float64) {
	const fill = 1e15
	if value != 0 && math.Abs(value) < fill {
		s.bands |= 1 << bandOf(math.Abs(value))
	}
	switch size := math.Abs(value); {
	case !(size < fill):
	case size > s.largest:
		s.largest, s.second, s.isRepeated = size, s.size(), false
	case size == s.largest:
		s.isRepeated = true
	default:
		s.second = max(s.second, size)
	}
}

func (s scale) size() float64 {
	if s.isRepeated {
		return s.trusted(s.second)
	}
	return s.trusted(s.largest)
}

func (s scale) trusted(size float64) float64 {
	const most = 1e4
	if s.isBare {
		return min(size, most)
	}
	return size
}

// bandOf numbers the sizes of values, by factors of 16.
func bandOf(size float64) int {
	_, exponent := math.Frexp(size)
	return min(max(exponent+128, 0), 255) / 4
}

// shrunkFrom returns the size from which values lead down to one step by step, as those of a residual do. Values
// beyond a wide gap are of another kind, such as a pressure beside velocities.
func (s scale) shrunkFrom(value float64) float64 {
	const gap = 0b1111 // of bands
	top := bandOf(math.Abs(value))
	for top < 63 && s.bands>>(top+1)&gap != 0 {
		top++
	}
	return min(s.size(), math.Ldexp(1, 4*(top+1)-128))
}

// scales has that of each column of a text: each place in the lines of one shape.
type scales map[string][]scale

func (s scales) of(l *line) []scale {
	if known := s[string(l.shape)]; known != nil {
		return known
	}
	return make([]scale, len(l.numbers))
}

func (s scales) note(l *line) {
	const mostShapes = 256
	known := s.of(l)
	isBare := len(l.shape) == len(l.numbers)
	for i, n := range l.numbers {
		if n.unit > 0 { // a count among the values says nothing about their size
			known[i].note(n.value)
			known[i].isBare = isBare
		}
	}
	if len(s) < mostShapes && s[string(l.shape)] == nil {
		s[string(l.shape)] = known
	}
}
