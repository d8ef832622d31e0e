package program_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

func TestTypesShowWhetherAProgramHasSingles(t *testing.T) {
	const body = "\nint main() { a[1] = 2; return 0; }\n"
	for _, c := range []struct {
		name, source string
		want         program.Answer
	}{
		{"a.c", "typedef float real;\nreal a[9];" + body, program.Yes},
		{"a.c", "typedef double real;\nreal a[9];" + body, program.No},
		{"a.c", "struct { float x; } s;\nint main() { s.x = 2; return 0; }\n", program.Unknown},
		{"a.f90", "dimension a(9)\na(1) = 2\nend\n", program.Yes},
		{"a.f90", "implicit real*8 (a-h, o-z)\ndimension a(9)\nx = 2\na(1) = x\nend\n", program.No},
		{"a.f90", "real*8 a(9)\nx = 2\na(1) = x\nend\n", program.Unknown},
		{"a.f90", "real*8 a(9)\nwrite(7) sngl(a(1))\nend\n", program.Unknown},
	} {
		if got := read(c.name, c.source).UsesSingles(); got != c.want {
			t.Errorf("%q gives %v, not %v", c.source, got, c.want)
		}
	}
}
