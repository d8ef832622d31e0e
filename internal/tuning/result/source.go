package result

import "github.com/dvmstat/dvmstat/internal/base/text"

// Sources is what a program's text shows of why its numbers may vary. It is zero if that text is not known.
type Sources struct {
	ReadsClock bool
	HasChance  bool // it may draw other random numbers in each run
}

var (
	clockCall = text.Pattern(`(?i)\b(dvtime|(dvmh|mpi|omp_get)_wtime|gettimeofday|clock_gettime|clock|cpu_time|` +
		`system_clock|date_and_time|secnds|etime|dclock|getrusage)\s*\(|\btime\s*\(\s*(NULL|0|&)|\bchrono\b`)
	chanceCall = text.Pattern(`(?i)seed|random|getpid|\bsrand\w*\s*\(\s*[^\d\s]`)
)

// Read adds one file, without its comments.
func (s *Sources) Read(code string) {
	s.ReadsClock = s.ReadsClock || clockCall().MatchString(code)
	s.HasChance = s.HasChance || chanceCall().MatchString(code)
}
