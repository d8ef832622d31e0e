package result

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Sources is what a program's text shows of why its numbers may vary. It is zero if that text is not known.
type Sources struct {
	isKnown         bool
	readsClock      bool
	readsSystem     bool // it may ask for the memory in use, or the like
	sharesNames     bool // a library may give them values
	hasChance       bool // it may draw other random numbers in each run
	isC             bool
	hasNoSingles    bool // it never names that type, and nothing has it by default
	hasCommas       bool // it may print them before the decimals
	setsLocale      bool // which may have the same effect
	printsPluses    bool // at the beginning of a line, as a shell's trace has them
	mayChooseSingle bool // as its type of real numbers, by a switch
	storesSingles   bool

	// A printed line is known by its letters.
	lines   map[string]lineSource
	formats map[string]lineFormat
}

const (
	clockFunctions = "dvtime dvmh_wtime mpi_wtime omp_get_wtime clock secnds etime dclock difftime second dsecnd timef"
	anyClock       = "dvtime"
	unknown        = "?" // a value
	// These put the time into their arguments.
	clockRoutines = "gettimeofday|clock_gettime|cpu_time|system_clock|date_and_time|getrusage"
)

var (
	clockCall = text.Pattern(`\b(` + strings.ReplaceAll(clockFunctions, " ", "|") + "|" + clockRoutines +
		`|times?|\w*timer\w*)\s*\(|\bchrono\b`)
	systemsWord = text.Pattern(`/proc/|getpid|getrusage|mallinfo|sysinfo|popen|mem\w*(use|usage|info)`)
	sharingWord = text.Pattern(`\bextern(al)?\b|\bcommon\b|\buse\b`)
	timeCall    = text.Pattern(`\btime\s*\(\s*(null|0)\s*\)`)
	singleType  = text.Pattern(`typedef\s+float\b|#\s*define\s+\w+\s+(float|real(\*4)?)\s|\breal32\b`)
	floatArray  = text.Pattern(`\bfloat\s*(\(\s*)?\*|\bfloat\s[\w\s,]*\[`)
	realArray   = text.Pattern(`(?m)^\s*(real|complex|complex\*8)(\*4|\s*\((kind\s*=\s*)?4\))?[ ,:]+[a-z][\w ,:]*\(`)
	chanceName  = text.Pattern(`seed|random`)
	chanceCall  = text.Pattern(`/dev/u?random|random_device|arc4random|getrandom|random_init`)
	seeding     = text.Pattern(`(?:\bsrand\w*\s*\(|seed\w*\s*\(|seed\w*\s*=)(.*)`)
	// Fortran's generator begins anew in each run, unless it is given a seed.
	fortransDraw, fortransSeed = text.Pattern(`\brandom_number\b`), text.Pattern(`random_seed\s*\(\s*put\b`)
)

// ReadSources takes the files of a program, without their comments.
func ReadSources(files []string) Sources {
	s := Sources{isKnown: len(files) > 0, lines: map[string]lineSource{}, formats: map[string]lineFormat{}}
	assigned := map[string][]string{}
	s.isC = s.isKnown && !slices.ContainsFunc(files, func(code string) bool { return !isC(code) })
	s.hasNoSingles = s.isKnown && !slices.ContainsFunc(files, mayHaveSingles)
	var statements [][]string
	var draws, isSeeded bool
	files = inLowerCase(files)
	for _, code := range files {
		draws, isSeeded = draws || fortransDraw().MatchString(code), isSeeded || fortransSeed().MatchString(code)
		s.readsSystem = s.readsSystem || systemsWord().MatchString(code)
		s.sharesNames = s.sharesNames || sharingWord().MatchString(code)
		s.hasChance = s.hasChance || chanceCall().MatchString(code)
		s.noteFormats(code)
		s.storesSingles = s.storesSingles || floatArray().MatchString(code) ||
			!isC(code) && realArray().MatchString(code)
		s.mayChooseSingle = s.mayChooseSingle || singleType().MatchString(code)
		for _, m := range macro().FindAllStringSubmatch(code, -1) {
			assigned[m[1]] = append(assigned[m[1]], unknown)
		}
		statements = append(statements, statementsOf(code))
	}
	for _, ofFile := range statements {
		noteAssignments(ofFile, assigned)
	}
	s.hasChance = s.hasChance || draws && !isSeeded
	all := slices.Concat(statements...)
	touched := touchedByClocks(assigned)
	touched["getpid"] = true // which seeds as well as a clock
	spread(touched, assigned, func(value string) bool { return mentions(value, touched) })
	s.noteClocks(all, touched)
	for state := range generators(assigned) {
		s.hasChance = s.hasChance || touched[state]
	}
	noteCalls(all, assigned)
	noteMacros(strings.Join(files, "\n"), assigned)
	suspects, given := touchedByClocks(assigned), givenNames(all, assigned)
	for _, ofFile := range statements {
		s.notePrinted(ofFile, suspects, given)
	}
	return s
}

func inLowerCase(files []string) (plain []string) {
	for _, code := range files {
		plain = append(plain, timeCall().ReplaceAllString(lowerASCII(code), anyClock+"()"))
	}
	return plain
}

// scriptsChance matches what gives a program another seed in each run.
var scriptsChance = text.Pattern(`\bS?RANDOM\b|/dev/u?random|\bshuf\b|` +
	`((?i:seed)\w*[ =]+|\b(dvm run|mpirun|mpiexec|srun)\b[^<>|;\n]*\s)"?` +
	`((\$\(+ *)+date|` + "`date" + `|\$\$|\$\{?\w*JOB_?ID)`)

// StartedBy adds what the commands and scripts that start the program show.
func (s Sources) StartedBy(scripts string) Sources {
	s.hasChance = s.hasChance || scriptsChance().MatchString(scripts)
	return s
}

// Types is what the declarations of a program show, once macros and defaults are resolved.
type Types struct {
	Sums            Precision
	HasSingleArrays bool
	HasNoSingles    bool
	ChoosesDoubles  bool // for its sums, unless it was compiled with flags that are not known
}

// With adds that to what the text alone shows.
func (s Sources) With(t Types) Sources {
	s.hasNoSingles = t.HasNoSingles || s.hasNoSingles && !t.HasSingleArrays
	s.mayChooseSingle = s.mayChooseSingle && !t.ChoosesDoubles
	s.storesSingles = t.HasSingleArrays || s.storesSingles && !t.HasNoSingles
	return s
}

var (
	doubleType = text.Pattern(`\breal\s*(\*\s*8|\(\s*(kind\s*=\s*)?8\s*\))|\bcomplex\s*\*\s*16`)
	// A constant such as 0.5 is a single too, and Fortran may write it as it stands.
	fortransSingle = text.Pattern(`\b(real|complex|sngl|float|cmplx|use|include)\b|\bwrite\s*\([^,]*\).*\d\.`)
)

func mayHaveSingles(code string) bool {
	if isC(code) {
		return strings.Contains(code, "float")
	}
	code = doubleType().ReplaceAllString(lowerASCII(code), "")
	return !strings.Contains(code, "implicit none") || fortransSingle().MatchString(code)
}

// noteClocks tells those that seed a generator from those that may time the program.
func (s *Sources) noteClocks(statements []string, touched map[string]bool) {
	for _, statement := range statements {
		statement = literal().ReplaceAllString(statement, "")
		hasClock := clockCall().MatchString(statement)
		if m := seeding().FindStringSubmatch(statement); m != nil {
			s.hasChance = s.hasChance || hasClock || mentions(m[1], touched)
		} else {
			s.hasChance = s.hasChance || (hasClock || strings.Contains(statement, "getpid")) &&
				chanceName().MatchString(statement)
			s.readsClock = s.readsClock || hasClock
		}
	}
}

// lowerASCII leaves other bytes as they are, since their encoding is not known.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		if b >= 'A' && b <= 'Z' {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}

// lettersOf sorts them, since a format may put the strings of a statement in another order.
func lettersOf(s string) string {
	letters := slices.DeleteFunc([]byte(lowerASCII(s)), func(b byte) bool { return !isLetter(b) })
	if len(letters) == 0 && strings.Contains(s, "%") { // which tells a bare percentage from the rows of a table
		return "%"
	}
	slices.Sort(letters)
	return string(letters)
}
