package trial

import (
	"regexp"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func printed(t *testing.T, content string) *output {
	return readOutput(corpus.Stored(t, "out", []byte(content)), []*regexp.Regexp{regexp.MustCompile("^seed")})
}

var square, row = dvm.Choice{Grid: []int{4, 4}, Threads: 1}, dvm.Choice{Grid: []int{8, 1}, Threads: 1}

func TestWhichOutputsAgree(t *testing.T) {
	for _, c := range []struct {
		expected, found string
		precision
		agree bool
	}{
		{"sum = 1.234567890123", "sum = 1.234567890124", precision{}, true},
		{"sum = 1.234567890123", "sum = 1.234568890123", precision{}, false},
		{"sum = 0.1234567E+04", "sum =  0.1234601E+04", precision{}, true},
		{"sum = 0.1234567E+04", "sum = 0.1234601E+04", precision{isDouble: true}, false},
		{"sum = 0.1234567D+04", "sum = 0.1244567D+04", precision{}, false},
		{"sum = 100.0", "sum = 101.0", precision{tolerance: 0.05}, true},
		{"error 1.5e-15", "error 7.5e-15", precision{}, true},
		{"steps 100000", "steps 100001", precision{}, false},
		{"eps = NaN", "eps = NaN", precision{}, false},
		{"eps = -nan", "eps = -nan", precision{}, false},
		{"Time in seconds = 3.10", "Time in seconds = 1.25", precision{}, true},
		{"time total = 3.10", "time total = 1.25", precision{}, true},
		{"step 3 took 12 ms, norm 4.5", "step 3 took 9 ms, norm 4.9", precision{}, false},
		{"simulated time 3.10", "simulated time 1.25", precision{}, false},
		{"16 processes on 4 x 4", "8 processes on 8 x 1", precision{}, true},
		{"began 2024-01-02 10:11:12", "began 2024-01-03 09:00:00", precision{}, true},
		{"seed 1\nok\r\n", "seed 2\n\nok", precision{}, true},
		{"SUCCESSFUL", "UNSUCCESSFUL", precision{}, false},
		{"a\nb", "a", precision{}, false},
		{"a", "a\nb", precision{}, false},
	} {
		difference := newStandard(printed(t, c.expected), square, c.precision).compare(printed(t, c.found), row)
		if (difference == nil) != c.agree {
			t.Errorf("%q against %q: %v", c.found, c.expected, difference)
		}
	}
}

func TestRepeatsTeachWhatVaries(t *testing.T) {
	first, second := printed(t, "dt 0.52\nhost a\nsum 7.5"), printed(t, "dt 0.61\nhost b\nsum 8.5")
	s := newStandard(first, square, precision{})
	clitest.Equal(t, []string{"dt 0.52", "host a"}, s.learn(first, second, 1, false))
	clitest.Equal(t, 3, s.compare(second, square).Line)
	clitest.Equal(t, true, s.hasResult())
	clitest.Equal(t, []string{"sum 7.5"}, s.learn(first, second, 1, true))
	clitest.Equal(t, false, s.hasResult())
}

func TestRepeatsTeachNothingElse(t *testing.T) {
	first := printed(t, "time 0.52\ndt 0.5")
	for _, second := range []string{"time 0.61\ndt 0.5", "time 0.52\ndt 0.7\nmore"} {
		clitest.Equal(t, []string(nil), newStandard(first, square, precision{}).learn(first, printed(t, second), 1,
			true))
	}
}
