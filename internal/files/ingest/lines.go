package ingest

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/statfile"
)

// lines reads a report's lines that are not blank, each with single blanks between its words.
type lines struct {
	scanner *bufio.Scanner
	raw     string // the current line as it is, without its end
	text    string // the same with single blanks; empty at the end of the input
	number  int
	err     error // the first; after it there are no more lines
}

func newLines(r io.Reader) *lines {
	const longest = 16 << 20 // a row has a figure for each of a million processors
	l := &lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(nil, longest)
	l.next()
	return l
}

func (l *lines) next() {
	l.raw, l.text = "", ""
	for l.text == "" && l.err == nil && l.scanner.Scan() {
		l.number++
		l.raw = l.scanner.Text()
		l.text = strings.Join(strings.Fields(l.raw), " ")
	}
	if err := l.scanner.Err(); l.text == "" && err != nil {
		l.number++
		l.fail("%w", err)
	}
}

func (l *lines) place() string { return "line " + strconv.Itoa(l.number) }

// fail notes an error about the current line. It formats as fmt.Errorf does.
func (l *lines) fail(format string, values ...any) { l.stop(errorAt(l.place(), format, values...)) }

// stop notes an error, if there is one.
func (l *lines) stop(err error) {
	if err != nil {
		l.raw, l.text, l.err = "", "", cmp.Or(l.err, err)
	}
}

// unexpected says what should stand in place of the current line.
func (l *lines) unexpected(wanted string) {
	if l.text == "" {
		l.fail("the report is cut short before %s: %w", wanted, io.ErrUnexpectedEOF)
	} else {
		l.fail("%s should stand here, not %.60q; the report is cut or edited", wanted, l.text)
	}
}

// take passes the current line if it begins with prefix, and reports whether it did.
func (l *lines) take(prefix string) bool {
	found := strings.HasPrefix(l.text, prefix)
	if found {
		l.next()
	}
	return found
}

// isRule reports whether the current line is the dashes between intervals.
func (l *lines) isRule() bool { return len(l.text) > 8 && strings.Trim(l.text, "-") == "" }

// row parts the current line into its label and the words after it, from the first that begins like a number.
func (l *lines) row() (label string, values []string) {
	words := strings.Fields(l.text)
	first := slices.IndexFunc(words, beginsNumber)
	if first < 0 {
		first = len(words)
	}
	return strings.Join(words[:first], " "), words[first:]
}

func beginsNumber(word string) bool {
	word = strings.ToLower(strings.TrimLeft(word, "+-"))
	return word == "nan" || word == "inf" || word != "" && word[0] >= '0' && word[0] <= '9'
}

// figure reads a number of the current line.
func (l *lines) figure(word string) float64 {
	v, err := strconv.ParseFloat(strings.Replace(word, "-nan", "nan", 1), 64)
	if err != nil {
		l.fail("%.30q is not a number such as 1.2345", word)
	}
	return v
}

// whole reads a whole number of the current line, within a range.
func (l *lines) whole(word string, least, most int64) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil || n < least || n > most {
		l.fail("%.30q is not a whole number from %d to %d", word, least, most)
		return least
	}
	return n
}

// rank reads the number of a processor, which counts from 1.
func (l *lines) rank(word string) int { return int(l.whole(word, 1, statfile.MaxProcesses)) - 1 }

// expect reports whether a row has that many values, and fails if not.
func (l *lines) expect(values []string, count int) bool {
	if len(values) != count {
		l.fail("the row has %d figures, and should have %d; the report is cut or edited", len(values), count)
	}
	return len(values) == count
}
