package syntax

import (
	"cmp"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// LastColumn is the last that counts in fixed form.
const LastColumn = 72

const sentinelLength = len("!DVM$")

// FortranLine is the parts of one line. Its offsets are from the line's beginning.
type FortranLine struct {
	Code, CodeEnd int // without the label, the marks of continuation, a comment and what lies past the last column
	Limit         int // where the last column ends
	Comment       int // where one begins, or else Limit
	IsDirective   bool
	Continues     bool // the line before it
	IsContinued   bool // by the next

	label string
	quote byte // that is open at its end
}

func hasSentinel(line, marks string) bool {
	return len(line) >= sentinelLength && strings.IndexByte(marks, line[0]) >= 0 &&
		strings.EqualFold(line[1:sentinelLength], "dvm$")
}

// SplitLine finds the parts of a line that does not begin within a string.
func SplitLine(line string, form dvm.Language) FortranLine { return splitLine(line, form, 0) }

func splitLine(line string, form dvm.Language, quote byte) (l FortranLine) {
	l.Limit = len(line)
	if form == dvm.FreeFortran {
		l.findFreeCode(line)
	} else {
		l.findFixedCode(line)
	}
	if !l.Continues && form != dvm.FreeFortran {
		quote = 0
	}
	for l.Comment = l.Code; l.Comment < l.Limit && (quote != 0 || line[l.Comment] != '!'); l.Comment++ {
		if b := line[l.Comment]; b == quote {
			quote = 0
		} else if quote == 0 && (b == '\'' || b == '"') {
			quote = b
		}
	}
	code := strings.TrimRight(line[l.Code:l.Comment], " \t")
	if form == dvm.FreeFortran {
		code, l.IsContinued = strings.CutSuffix(code, "&")
	}
	l.CodeEnd, l.quote = l.Code+len(code), quote
	return l
}

func (l *FortranLine) findFreeCode(line string) {
	l.Code = len(line) - len(strings.TrimLeft(line, " \t"))
	l.IsDirective = hasSentinel(line[l.Code:], "!")
	if l.IsDirective {
		l.Code += sentinelLength
	}
	if strings.HasPrefix(line[l.Code:], "&") {
		l.Code++
	}
}

func (l *FortranLine) findFixedCode(line string) {
	const marks, codeColumn = "cC*!#dD", 6
	l.IsDirective = hasSentinel(line, marks)
	field := line[:min(len(line), codeColumn)]
	tab := strings.IndexByte(field, '\t')
	l.Code, l.Limit = len(field), min(len(line), LastColumn)
	switch indent := len(field) - len(strings.TrimLeft(field, " ")); {
	case l.IsDirective:
		l.Continues = len(line) > sentinelLength && line[sentinelLength] != ' ' && line[sentinelLength] != '\t'
	case line == "" || strings.IndexByte(marks, line[0]) >= 0 || indent < min(len(field), 5) && field[indent] == '!':
		l.Code, l.Limit = 0, 0
	case tab >= 0:
		l.label, l.Code, l.Limit = field[:tab], tab+1, min(len(line), LastColumn-codeColumn+tab+1)
		l.Continues = l.Code < len(line) && line[l.Code] >= '1' && line[l.Code] <= '9'
		if l.Continues {
			l.Code++
		}
	default:
		l.label = field[:min(len(field), codeColumn-1)]
		l.Continues = len(field) == codeColumn && field[codeColumn-1] != ' ' && field[codeColumn-1] != '0'
	}
}

// Wrap continues a line of Fortran whose code passes the last column.
func Wrap(line string, form dvm.Language) (lines []string) {
	const lastFreeColumn, codeColumn = 132, 6
	parts := SplitLine(line, form)
	limit, mark, start := parts.Limit, "", "     &"
	if form == dvm.FreeFortran {
		limit, mark, start = lastFreeColumn-len(" &"), " &", "&"
	}
	if parts.IsDirective {
		start = strings.TrimLeft(line, " \t")[:codeColumn-1] + "& "
	}
	for {
		code, _, _ := strings.Cut(line[min(parts.Code, len(line)):], "!")
		if parts.Code+len(strings.TrimRight(code, " \t")) <= limit {
			return append(lines, line)
		}
		cut := strings.LastIndexAny(line[:limit], ",() ") + 1
		if cut <= parts.Code+len(start) {
			cut = limit
		}
		lines, line = append(lines, strings.TrimRight(line[:cut], " ")+mark), start+strings.TrimLeft(line[cut:], " ")
		parts.Code = len(start)
	}
}

var freeBeginning = text.Pattern(`^( {1,4}[A-Za-z]|(?i:program|module|subroutine|end)\b)`)

// form allows for the compiler's flags, which override the extension.
func (f *File) form() dvm.Language {
	flush, indented := false, false
	for line := range strings.Lines(f.Text) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimSpace(line)
		switch {
		case hasSentinel(line, "cC*"):
			return dvm.FixedFortran
		case hasSentinel(trimmed, "!") && len(line) < LastColumn && SplitLine(line, dvm.FreeFortran).IsContinued,
			len(line) > 0 && !strings.HasPrefix(line, "     ") && freeBeginning().MatchString(line):
			return dvm.FreeFortran
		case hasSentinel(line, "!"):
			flush = true
		case hasSentinel(trimmed, "!"):
			indented = true
		}
	}
	if indented && !flush {
		return dvm.FreeFortran
	}
	return f.Language
}

// sentence is a statement or a directive, joined from its lines. Its code is in lower case, and has
// no blanks, no comments and nothing within its strings.
type sentence struct {
	code    string
	offsets []int32 // of each byte of the code, in the file
	label   string
	Span
	isDirective bool
	doubt       *Gap
}

// cut returns some of the sentence's code as a sentence.
func (s sentence) cut(from, to int) sentence {
	s.code, s.offsets = s.code[from:to], s.offsets[from:to]
	return s
}

func (s sentence) from(first int) sentence { return s.cut(first, len(s.code)) }

// after returns what follows a keyword with which the sentence begins.
func (s sentence) after(keyword string) (rest sentence, found bool) {
	if !strings.HasPrefix(s.code, keyword) {
		return s, false
	}
	return s.from(len(keyword)), true
}

// index returns where a text first stands outside brackets, or -1.
func (s sentence) index(text string) int {
	depth := 0
	for i := range len(s.code) {
		if depth == 0 && s.code[i] == text[0] && strings.HasPrefix(s.code[i:], text) {
			return i
		}
		switch s.code[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
	}
	return -1
}

func (s sentence) split(separator string) (parts []sentence) {
	for at := s.index(separator); at >= 0; at = s.index(separator) {
		parts, s = append(parts, s.cut(0, at)), s.from(at+len(separator))
	}
	return append(parts, s)
}

// bracketed parts a sentence that begins with a parenthesis into what that holds and the rest.
func (s sentence) bracketed() (inside, rest sentence, found bool) {
	inside, found = s.after("(")
	end := inside.index(")")
	if !found || end < 0 {
		return s.cut(0, 0), s, false
	}
	return inside.cut(0, end), inside.from(end + 1), true
}

// name parts a sentence into the name or number that it begins with and the rest.
func (s sentence) name() (string, sentence) { return s.leading(isWordByte) }

func (s sentence) leading(passes func(b byte) bool) (string, sentence) {
	length := 0
	for length < len(s.code) && passes(s.code[length]) {
		length++
	}
	return s.code[:length], s.from(length)
}

// joiner puts the lines of a file together.
type joiner struct {
	sentences []sentence
	current   sentence
	code      []byte
	offsets   []int32
}

var sequenceNumber = text.Pattern(`^[\w ]{0,6}\d[\d ]*$|^\s*(!.*)?$`)

var otherDirective = text.Pattern(`(?i)^(\s*!|[c*])(\$(omp|acc|\s)|hpf\$)`)

// doubtOfComment returns the gap for a comment that some compilers take for code, or nil.
func doubtOfComment(line Span) *Gap {
	written := line.Source()
	if !strings.Contains(written, "$") {
		return nil
	}
	mark := otherDirective().FindStringSubmatch(written)
	if mark == nil || strings.Contains(strings.ToLower(written), "use omp_lib") {
		return nil
	}
	return NewGap(OtherPragma, "!"+strings.TrimSpace(mark[2]), line)
}

// sentencesOf returns those of a file of the unit.
func (u *Unit) sentencesOf(f *File) []sentence {
	j := &joiner{offsets: make([]int32, 0, len(f.Text)/2)}
	var last FortranLine
	var doubt *Gap // for the next line of code
	for number := range f.Lines() {
		at := f.Line(number + 1)
		line := at.Source()
		if strings.HasPrefix(line, "#") && !hasSentinel(line, "#") {
			u.Gaps = append(u.Gaps, NewGap(Preprocessor, "", at))
			continue
		}
		l := splitLine(line, u.File.Language, last.quote)
		hasMark := l.Continues || strings.HasSuffix(line[:l.Code], "&") // then a ! may be part of a string
		isComment := !hasMark && strings.HasPrefix(line[l.Code:], "!")
		if isComment || strings.TrimSpace(line[l.Code:l.CodeEnd]) == "" && !l.IsDirective {
			doubt = cmp.Or(doubt, doubtOfComment(at))
			continue
		}
		if !l.Continues && !last.IsContinued || l.IsDirective != last.IsDirective || j.current.File == nil {
			j.end()
			last.quote = 0
			j.current = sentence{label: strings.ReplaceAll(l.label, " ", ""), Span: at, isDirective: l.IsDirective}
			j.current.From += len(line) - len(strings.TrimLeft(line, " \t"))
		}
		// Flags can let the compiler read past the last column, though not in a directive.
		if !l.IsDirective && l.Comment == l.Limit && l.quote == 0 && l.Limit < len(line) &&
			!sequenceNumber().MatchString(line[l.Limit:]) {
			doubt = NewGap(LongLine, "", at)
		}
		j.current.doubt, doubt = cmp.Or(j.current.doubt, doubt), nil
		j.add(at, l, last.quote)
		last = l
	}
	j.end()
	return j.sentences
}

func (j *joiner) add(line Span, l FortranLine, quote byte) {
	for at := line.From + l.Code; at < line.From+l.CodeEnd; at++ {
		b := line.File.Text[at]
		switch {
		case quote != 0 && b != quote, b <= ' ':
			continue
		case b == '\'' || b == '"':
			quote, b = quote^b, '\''
		case b == ';':
			j.end()
			j.current.label, j.current.From = "", at+1
			continue
		case b >= 'A' && b <= 'Z':
			b += 'a' - 'A'
		}
		j.code, j.offsets = append(j.code, b), append(j.offsets, int32(at))
	}
}

func (j *joiner) end() {
	if len(j.code) == 0 {
		return
	}
	s := j.current
	s.code, s.offsets = string(j.code), j.offsets[len(j.offsets)-len(j.code):]
	s.To, j.code = int(s.offsets[len(s.offsets)-1])+1, j.code[:0]
	if s.label == "" && !s.isDirective {
		label, rest := s.leading(isDigit)
		s = rest
		s.label = label
	}
	s.label = strings.TrimLeft(s.label, "0")
	j.sentences = append(j.sentences, s)
}
