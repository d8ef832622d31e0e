package result

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// lineFormat is how C may print the floating-point numbers of the lines with some letters.
type lineFormat struct {
	isPointless bool // one may look like a whole number
	isShort     bool // all have %g, which drops zeros at the end
	hasReals    bool
	hasList     bool // a comma parts two numbers
	// areWhole says which numbers surely are, by how many a line has.
	areWhole map[int][]bool
}

func (s Sources) formatOf(l *line) lineFormat { return s.formats[l.letters()] }

// mayLackPoint reports whether a number of a line that looks whole may be a floating-point one.
func (f lineFormat) mayLackPoint(l *line, n number) bool {
	areWhole := f.areWhole[len(l.numbers)]
	i := slices.IndexFunc(l.numbers, func(other number) bool { return other.from == n.from })
	return f.isPointless && (areWhole == nil || i < 0 || !areWhole[i])
}

// mayHaveCommas reports whether those of a line may stand before decimals.
func (s Sources) mayHaveCommas(l *line) bool {
	return s.hasCommas || s.setsLocale && s.formatOf(l).hasReals && !s.formatOf(l).hasList
}

var (
	pointless    = text.Pattern(`%[-+ \d.]*l?g|%[-+ \d]*\.0l?f`)
	realFormat   = text.Pattern(`%[-+ #\d.*]*l?[efg]`)
	shortFormat  = text.Pattern(`^%\d*(\.([6-9]|\d\d))?l?g$`)
	wholeFormat  = text.Pattern(`%[-+ \d.*]*[hlz]*[diu]`)
	listFormat   = text.Pattern(`%[-+ #\d.*]*[hlz]*[a-z],%`)
	commaMode    = text.Pattern(`decimal\s*=\s*.comma|(['"]|format *)\((.*,)? *dc *,`)
	localeCall   = text.Pattern(`setlocale\s*\(\s*lc_(all|numeric)`)
	plusesToShow = text.Pattern(`^.(\\n| )*\++ `)
)

func (s *Sources) noteFormats(code string) {
	s.hasCommas = s.hasCommas || !isC(code) && commaMode().MatchString(code)
	s.setsLocale = s.setsLocale || localeCall().MatchString(code)
	for _, quoted := range literal().FindAllString(code, -1) {
		s.printsPluses = s.printsPluses || plusesToShow().MatchString(quoted)
		for written := range strings.SplitSeq(quoted, `\n`) {
			if strings.Contains(written, "%") {
				letters := lettersOf(conversion().ReplaceAllString(written, ""))
				s.formats[letters] = s.formats[letters].with(written, s.isC)
			}
		}
	}
}

// with adds the format of one line.
func (f lineFormat) with(written string, isC bool) lineFormat {
	for _, real := range realFormat().FindAllString(written, -1) {
		f.isPointless = f.isPointless || pointless().MatchString(real)
		f.isShort, f.hasReals = (f.isShort || !f.hasReals) && isC && shortFormat().MatchString(real), true
	}
	f.hasList = f.hasList || listFormat().MatchString(written)
	sample := line{text: []byte(realFormat().ReplaceAllString(wholeFormat().ReplaceAllString(written, " 1 "), " 1.5 "))}
	sample.split()
	if f.areWhole == nil {
		f.areWhole = map[int][]bool{}
	}
	count := len(sample.numbers)
	if f.areWhole[count] == nil {
		f.areWhole[count] = slices.Repeat([]bool{true}, count)
	}
	for i, n := range sample.numbers {
		f.areWhole[count][i] = f.areWhole[count][i] && n.unit == 0
	}
	return f
}
