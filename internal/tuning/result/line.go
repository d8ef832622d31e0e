package result

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode"
)

// line is one that is not blank, parted into its numbers and the words around them. A very long line is
// taken in pieces.
type line struct {
	position int // in the stream, from 1
	rank     int // likewise, but without the reports of progress
	text     []byte
	printed  []byte // if the text has been made plain
	lead     string // the last word before this piece of a long line
	shape    []byte // its words without blanks, and numberMark for each number
	numbers  []number
	// Making it plain has joined the fields of a time. The size of that says nothing of the rounding in its last field.
	hasJoined bool
}

const numberMark = 0

func (l *line) letters() string { return lettersOf(string(l.shape)) }

// nameBefore returns the last word before a place. The letter of an exponent is none.
func (l *line) nameBefore(at int) string {
	for end := at; end > 0; end-- {
		start := end
		for start > 0 && isLetter(l.text[start-1]) {
			start--
		}
		if end-start > 1 || end > start && (start == 0 || !isDigit(l.text[start-1]) && l.text[start-1] != '.') {
			return string(l.text[start:end])
		}
	}
	return l.lead
}

func (l *line) hasValue(value float64) bool {
	return slices.ContainsFunc(l.numbers, func(n number) bool { return n.value == value })
}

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
	if isPicture(l.text) {
		l.shape = append(l.shape[:0], l.text...)
	}
	l.shape = l.withPlaces(l.shape)
}

// isPicture reports whether a line is drawn with signs, so that its blanks count too.
func isPicture(content []byte) bool {
	return !slices.ContainsFunc(content, func(b byte) bool {
		return isDigit(b) || isLetter(b) && b|0x20 != 'x' && b|0x20 != 'o'
	})
}

const bufferSize = 1 << 20

// reader gives the lines of a text that are compared.
type reader struct {
	*bufio.Reader
	rules    Rules
	isErrors bool
	line
	ends           int  // of lines so far
	echo, lastEcho echo // on standard error
	isCut          bool // the last piece ended within a line
	nextLead       string
	isInReport     bool                   // of a batch system
	isHeld         bool                   // its line is also the next
	progress       map[string]*reportKind // by the kinds of their lines
	report         *reportKind            // nil unless its line is one of those
	lastPassed     map[reportKey]line     // of each kind, unless it was compared
	reports        int                    // so far
	err            error
}

func newReader(r io.Reader, part Part, rules Rules) *reader {
	return &reader{Reader: bufio.NewReaderSize(r, bufferSize), rules: rules, isErrors: part.Name == Errors,
		progress: rules.Clocks.progressIn(part.Name), lastPassed: map[reportKey]line{}}
}

// next reports whether there is another line.
func (r *reader) next() bool {
	if r.isHeld {
		r.isHeld = false
		return r.text != nil
	}
	for {
		r.position, r.lead = r.ends+1, r.nextLead
		r.text = r.piece()
		r.nextLead = ""
		if r.isCut {
			r.nextLead = r.nameBefore(len(r.text))
		}
		if r.text == nil {
			r.report = nil
			return false
		}
		indented := bytes.TrimRight(r.text, " \t\r\n")
		r.text = bytes.TrimSpace(r.text)
		if len(r.text) > 0 && !r.isIgnored(indented) {
			if isPicture(r.text) || indented[0] == '\t' && !bytes.ContainsFunc(r.text, unicode.IsLetter) {
				r.text = indented
			}
			r.report = r.kindOfReport()
			if r.report != nil {
				r.reports++
			}
			r.rank = r.position - r.reports
			return true
		}
	}
}

func (r *reader) isIgnored(indented []byte) bool {
	for _, ignored := range r.rules.Ignore {
		if ignored.Match(r.text) || ignored.Match(indented) {
			return true
		}
	}
	if len(r.rules.ofEachProcess) > 0 {
		if piece, _ := repeatedIn(string(r.text)); r.rules.ofEachProcess[piece] {
			return true
		}
	}
	if len(r.rules.timersOfEach) > 0 && r.rules.timersOfEach[withoutTimes(string(r.text), nil)] {
		return true
	}
	if r.isForeign() {
		return true
	}
	if !r.isErrors {
		return false
	}
	if string(r.text) == r.echo.text { // every process may say the same
		r.echo.times++
		return true
	}
	r.lastEcho, r.echo = r.echo, echo{text: string(r.text), position: r.position, times: 1}
	return false
}

// echo is a line that may stand several times in a row.
type echo struct {
	text            string
	position, times int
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
	reach := min(len(content), longLine)
	if length >= 0 {
		reach = max(length-1, 0)
	}
	if end := bytes.IndexByte(content[:reach], '\r'); end >= 0 {
		r.ends, r.isCut = r.ends+1, false // a line of progress, which the next one overwrites
		r.Discard(end + 1)                // it is in the buffer
		return content[:end+1]
	}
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
	for !a.isErrors && !a.isInReport && !a.isHeld && !b.isHeld && len(a.progress) == 0 {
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
		if returns := bytes.Count(first[:same], []byte{'\r'}); returns > 0 {
			ends += returns - bytes.Count(first[:same], []byte("\r\n"))
		}
		for _, r := range []*reader{a, b} {
			r.ends += ends
			r.Discard(same) // it is in the buffer
		}
	}
}
