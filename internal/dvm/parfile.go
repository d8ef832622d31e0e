package dvm

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ParFile is a usr.par. It is read as bytes, since its comments may be in any code page,
// and a copy must keep them.
type ParFile struct {
	name       string
	data       []byte
	statements map[string]parStatement // the last of each name, which overrides the others
}

// parStatement is the bytes between the = and the ; of a statement.
type parStatement struct {
	from, to int
	value    string // without comments
}

// ParseParFile reads statements of the form Name=value; with comments among them.
func ParseParFile(name string, data []byte) (*ParFile, error) {
	f := &ParFile{name: name, data: data, statements: map[string]parStatement{}}
	if at := bytes.IndexByte(data, 0); at >= 0 {
		return nil, f.errorAt(at, "a zero byte, as in a binary file or UTF-16, which DVM cannot read")
	}
	code, err := f.withoutComments()
	if err != nil {
		return nil, err
	}
	for at := 0; ; {
		at += len(code[at:]) - len(strings.TrimLeft(code[at:], " \t\r\n;\x1a"))
		if at == len(code) {
			return f, nil
		}
		statement, _, ended := strings.Cut(code[at:], ";")
		key, value, assigns := strings.Cut(statement, "=")
		switch {
		case !assigns || len(strings.Fields(key)) != 1 || !isName(strings.TrimSpace(key)):
			return nil, f.errorAt(at, "this is no statement of the form Name=value;")
		case !ended || strings.Contains(value, "="):
			return nil, f.errorAt(at, "the statement "+strings.TrimSpace(key)+" does not end with ;")
		}
		f.statements[strings.TrimSpace(key)] = parStatement{
			from: at + len(key) + 1, to: at + len(statement), value: value,
		}
		at += len(statement)
	}
}

func isName(word string) bool {
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !strings.ContainsRune("0123456789_[].", r)
	}
	return !strings.ContainsFunc(word, isOdd)
}

// withoutComments puts blanks in their place, and in that of a byte-order mark.
func (f *ParFile) withoutComments() (string, error) {
	const mark = "\uFEFF"
	code := bytes.Clone(f.data)
	blank := func(from, to int) { copy(code[from:to], bytes.Repeat([]byte(" "), to-from)) }
	if bytes.HasPrefix(code, []byte(mark)) {
		blank(0, len(mark))
	}
	for at := 0; ; {
		start := bytes.Index(code[at:], []byte("/*"))
		if start < 0 {
			return string(code), nil
		}
		start += at
		length := bytes.Index(code[start+2:], []byte("*/"))
		if length < 0 {
			return "", f.errorAt(start, "the comment is never closed")
		}
		at = start + length + len("/**/")
		blank(start, at)
	}
}

func (f *ParFile) errorAt(offset int, cause string) error {
	return fmt.Errorf("%s: line %d: %s", f.name, 1+bytes.Count(f.data[:offset], []byte("\n")), cause)
}

// IsEmpty reports whether the file has no statement.
func (f *ParFile) IsEmpty() bool { return len(f.statements) == 0 }

// weights returns the first of a list, with 1 for those that it lacks.
func (f *ParFile) weights(name string, count int) ([]float64, error) {
	weights := slices.Repeat([]float64{1}, count)
	s, found := f.statements[name]
	if !found {
		return weights, nil
	}
	at := s.from
	for i, item := range strings.Split(strings.TrimRight(s.value, ", \t\r\n"), ",") {
		weight, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !(weight > 0 && weight < 1e12) {
			at += len(item) - len(strings.TrimLeft(item, " \t\r\n"))
			return nil, f.errorAt(at,
				fmt.Sprintf("%.20q in %s is not a positive number", strings.TrimSpace(item), name))
		}
		if i < count {
			weights[i] = weight
		}
		at += len(item) + 1
	}
	return weights, nil
}

func (f *ParFile) isOff(sign string) bool { return strings.TrimSpace(f.statements[sign].value) == "0" }

// SetsRanks reports whether some settings weigh each rank, as those for C do.
func SetsRanks(settings []Setting) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == rankList })
}

// IsCalibrated reports whether DVM weighs the ranks by its calibration, which no file records.
func (f *ParFile) IsCalibrated() bool { return f.isOff(rankSign) }

// Weights returns those that the file gives a program on a grid.
func (f *ParFile) Weights(grid []int, language Language) (Weights, error) {
	w := EvenWeights(grid)
	ranks, err := f.weights(rankList, Size(grid))
	if err != nil {
		return nil, err
	}
	if f.IsCalibrated() {
		ranks = slices.Repeat([]float64{1}, len(ranks))
	}
	if language == C {
		for axis := range w {
			clear(w[axis])
			for rank, weight := range ranks {
				w[axis][Coordinate(grid, rank, axis)] += weight
			}
		}
		return w, nil
	}
	const ignored = 1.15 // Fortran ignores smaller differences, and blurs larger ones
	if slices.Max(ranks) > ignored*slices.Min(ranks) {
		return nil, f.errorAt(f.statements[rankList].from,
			"Fortran takes "+rankList+
				" only roughly, so the widths that the run had are unknown; set it to 1s, and run again")
	}
	for axis := 0; axis < min(len(w), FortranAxes) && err == nil && !f.isOff(axisSign); axis++ {
		w[axis], err = f.weights(fmt.Sprint(axisList, axis+1), grid[axis])
	}
	return w, err
}

// StatisticsName returns the name under which DVM writes its statistics, without any ending. The file may be nil.
func (f *ParFile) StatisticsName() string {
	if f == nil {
		return "sts"
	}
	return cmp.Or(strings.TrimSpace(f.statements["StatFileName"].value), "sts")
}

// WeightSettings returns the statements that the file needs to give a program other weights.
func (f *ParFile) WeightSettings(w Weights, language Language) []Setting {
	settings := w.Settings(language)
	if language != C && f.IsCalibrated() {
		settings = append(settings, Setting{Name: rankSign, Values: []float64{1}})
	}
	return settings
}

// With returns the file with other values, and otherwise byte for byte as it was.
func (f *ParFile) With(settings []Setting) []byte {
	settings = slices.Clone(settings)
	var added []Setting
	slices.SortStableFunc(settings, func(a, b Setting) int {
		return f.statements[a.Name].from - f.statements[b.Name].from
	})
	var out []byte
	done := 0
	for _, setting := range settings {
		s, found := f.statements[setting.Name]
		if !found {
			added = append(added, setting)
			continue
		}
		out = append(append(out, f.data[done:s.from]...), f.replaced(s, setting)...)
		done = s.to
	}
	return f.appendSettings(append(out, f.data[done:]...), added)
}

// replaced returns a statement's value with new numbers in place of its first. Its layout and comments stay.
func (f *ParFile) replaced(s parStatement, setting Setting) (out []byte) {
	words, at := strings.Split(setting.List(), ", "), s.from
	for item := range strings.SplitSeq(s.value, ",") {
		number := strings.TrimSpace(item)
		if len(words) == 0 || number == "" {
			break
		}
		if at > s.from {
			out = append(out, f.data[at-1])
		}
		start := at + strings.Index(item, number)
		out = append(append(out, f.data[at:start]...), words[0]...)
		out = append(out, f.data[start+len(number):at+len(item)]...)
		words, at = words[1:], at+len(item)+1
	}
	if at == s.from {
		return append([]byte(setting.List()), f.data[s.from:s.to]...)
	}
	for _, word := range words {
		out = append(append(out, ", "...), word...)
	}
	return append(out, f.data[at-1:s.to]...)
}

func (f *ParFile) appendSettings(out []byte, settings []Setting) []byte {
	newline := "\n"
	if bytes.Contains(f.data, []byte("\r\n")) {
		newline = "\r\n"
	}
	for _, s := range settings {
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, newline...)
		}
		out = append(out, s.Name+"="+s.List()+";"+newline...)
	}
	return out
}
