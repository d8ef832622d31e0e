package trial

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// output is what a run printed, as far as it is compared.
type output struct {
	lines []line
	count int // of all lines, with those that are too many to keep
}

// line is a line that is not blank, parted into its numbers and the words around them.
type line struct {
	position int // in the file, from 1
	text     string
	shape    string // its words, with # for each number and without blanks
	numbers  []number
}

var (
	numberPattern = text.Pattern(
		`(?i)[-+]?(\d+\.\d*|\.\d+|\d+)([ed][-+]?\d+)?|[-+]?\b(nan|infinity|inf)\b`)
	// What batch systems and MPI libraries print, and not the program.
	launcherLine = text.Pattern(`^(Submitted batch job |Task \S+$|srun: |slurmstepd: |\[\d+\.\d+\] \[)`)
	plural       = text.Pattern(`(?i)(process|processor|thread|rank|core)e?s\b`)
	calendar     = text.Pattern(`\b\d\d?:\d\d:\d\d(\.\d+)?|\b\d{4}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{4}\b|` +
		`\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun) \w{3} +\d\d?\b`)
)

// readOutput keeps the first and the last lines of a long one. It returns nil if there is no such file.
func readOutput(path string, ignored []*regexp.Regexp) *output {
	const kept, longestLine = 10_000, 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	o, reader := &output{}, bufio.NewReaderSize(file, longestLine)
	for position := 1; err == nil || err == bufio.ErrBufferFull; position++ {
		var content []byte
		content, err = reader.ReadSlice('\n')
		words := strings.TrimSpace(string(content))
		isIgnored := slices.ContainsFunc(ignored, func(r *regexp.Regexp) bool { return r.MatchString(words) })
		if words == "" || isIgnored || launcherLine().MatchString(words) {
			continue
		}
		if len(o.lines) == 3*kept {
			o.lines = slices.Delete(o.lines, kept, 2*kept)
		}
		o.lines = append(o.lines, line{position: position, text: words})
		o.count++
	}
	if err != io.EOF {
		return nil
	}
	for i := range o.lines {
		o.lines[i].split()
	}
	return o
}

func (l *line) split() {
	words, done := calendar().ReplaceAllString(l.text, "@"), 0
	var between []string
	for _, at := range numberPattern().FindAllStringIndex(words, -1) {
		between = append(between, words[done:at[0]])
		l.numbers = append(l.numbers, parseNumber(words[at[0]:at[1]]))
		done = at[1]
	}
	between = append(between, words[done:])
	label := ""
	for i := range l.numbers {
		if strings.ContainsFunc(between[i], unicode.IsLetter) { // a list of numbers shares one label
			label = between[i]
		}
		l.numbers[i].isNamedResult = resultLabel().MatchString(label) || totalLabel().MatchString(label)
		l.numbers[i].isMeasurement = isMeasurement(label, between[i+1]) &&
			(label == between[i] || isTimerList(between[i]))
	}
	singular := plural().ReplaceAllString(strings.Join(between, "#"), "$1")
	l.shape = strings.Join(strings.Fields(singular), "")
}

// isTimerList reports whether what stands between two numbers makes the second a part of the first's label.
func isTimerList(between string) bool { return strings.ContainsAny(between, ":=") }

var (
	timeLabel = text.Pattern(`(?i)time|elapsed|second|\bsecs?\b|\bwall|\bcpu\b|duration|\btook\b|flop|` +
		`\bmops?\b|\b[mg]lups|speed|\brate\b|bandwidth|throughput|performance|efficiency|` +
		`\b[kmg]i?b/s|vremya|время`)
	timeUnit = text.Pattern(`(?i)^[\s(\[]*([mun]?s|m?secs?|(milli|micro)?seconds?|[kmgt]?flops?|mops?|[mg]lups|` +
		`[kmg]i?b/s|сек\pL*)($|[^\pL\s=:]|\s+($|[^\s=:]))`)
	resultLabel = text.Pattern(`(?i)sum\b|error|\berr\b|resid|\beps|norm|energy|result|mass|value|converg|` +
		`growth|simulat|physical|\btimes\b`)
	totalLabel = text.Pattern(`(?i)total\W*$`)
)

// isMeasurement reports whether the words before and after a number say that it is a time or a rate.
func isMeasurement(before, after string) bool {
	return timeUnit().MatchString(after) || timeLabel().MatchString(before) && !resultLabel().MatchString(before)
}
