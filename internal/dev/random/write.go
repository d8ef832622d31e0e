package random

import (
	"fmt"
	"strings"
)

var mainNames, dummyNames = []string{"a", "b", "c"}, []string{"x", "y"}

// writer spells a program. Each text has its C and its Fortran form, with a bar between them.
type writer struct {
	*Program
	inC     bool
	lines   []string
	names   []string
	repeats int // that are open
}

// Source returns the program in C, or in free-form Fortran, and notes the lines of its loops.
func (p *Program) Source(inC bool) string {
	w := &writer{Program: p, inC: inC, names: dummyNames}
	w.say(header)
	for number, steps := range p.Procedures {
		w.say(`#pragma dvm inherit(x, y)
void p%[1]d(double x[N][N], double y[N][N]) {
int i, j, k0, k1, k2;|subroutine p%[1]d(x, y)
use shared
real(8) x(0:n-1,0:n-1), y(0:n-1,0:n-1)
!DVM$ INHERIT x, y`, number)
		w.steps(steps)
		w.say("}|end")
	}
	w.names = mainNames
	w.say(beginning)
	w.say("void work(void) {\nint i, j, k0, k1, k2;|do")
	w.steps(p.Main)
	w.say("}|exit\nend do")
	w.say(ending)
	return strings.Join(w.lines, "\n") + "\n"
}

const header = `#include <stdio.h>
#define N 12
#pragma dvm array distribute[block][block]
double a[N][N];
#pragma dvm array align([i][j] with a[i][j])
double b[N][N], c[N][N];
int loops;
double total;
double at_a(int i, int j) { return a[i][j] / 2; }
double at_b(int row, long column) { return b[row][column] / 2; }
float at_c(int j, int i) { return c[j][i] * 0.5; }|module shared
integer, parameter :: n = 12
integer :: loops = 0
real(8) :: total = 0
end module`

const beginning = `void fill(void) {
#pragma dvm parallel([i][j] on a[i][j])
for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) { a[i][j] = i + 3 * j; b[i][j] = i * j; c[i][j] = i - j; }
#pragma dvm parallel([i][j] on a[i][j]) shadow_renew(a(corner), b(corner), c(corner))
for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) {}
}|program random
use shared
real(8), dimension(0:n-1,0:n-1) :: a, b, c
!DVM$ DISTRIBUTE a(BLOCK,BLOCK)
!DVM$ ALIGN (i,j) WITH a(i,j) :: b, c
!DVM$ PARALLEL (j,i) ON a(i,j)
do j = 0, n-1
do i = 0, n-1
a(i,j) = i + 3*j; b(i,j) = i*j; c(i,j) = i - j
end do
end do
!DVM$ PARALLEL (j,i) ON a(i,j), SHADOW_RENEW(a(CORNER), b(CORNER), c(CORNER))
do j = 0, n-1
do i = 0, n-1
end do
end do`

const ending = `int main(void) {
fill();
work();
#pragma dvm parallel([i][j] on a[i][j]) reduction(sum(total))
for (int i = 0; i < N; i++) for (int j = 0; j < N; j++)
total += a[i][j] * (i + 1) + b[i][j] * (j + 2) + c[i][j] * i * j;
printf("total %%.10e\n", total);
return 0;
}|!DVM$ PARALLEL (j,i) ON a(i,j), REDUCTION(SUM(total))
do j = 0, n-1
do i = 0, n-1
total = total + a(i,j)*(i+1) + b(i,j)*(j+2) + c(i,j)*i*j
end do
end do
print '(a,es18.10)', 'total', total
end`

func (w *writer) pick(forms string) string {
	c, fortran, _ := strings.Cut(forms, "|")
	if w.inC {
		return c
	}
	return fortran
}

func (w *writer) say(forms string, numbers ...int) {
	text := strings.ReplaceAll(w.pick(forms), "%%", "%")
	for _, number := range numbers {
		text = strings.ReplaceAll(text, "%[1]d", fmt.Sprint(number))
	}
	w.lines = append(w.lines, strings.Split(text, "\n")...)
}

func (w *writer) steps(all []*Step) {
	for _, s := range all {
		names := strings.NewReplacer("TARGET", w.names[s.Target], "SOURCE_", w.names[s.Source])
		switch s.Kind {
		case Loop:
			w.loop(s)
		case Branch:
			w.say("if (loops % 3 == %[1]d) {|if (mod(loops, 3) == %[1]d) then", s.Number)
			w.steps(s.Body)
			w.say("} else {|else")
			w.steps(s.Else)
			w.say("}|end if")
		case Repeat:
			w.say("for (k%[1]d = 0; k%[1]d < 2; k%[1]d++) {|do k%[1]d = 1, 2", w.repeats)
			w.repeats++
			w.steps(s.Body)
			w.repeats--
			w.say("}|end do")
		case Call:
			w.say(names.Replace("p%[1]d(TARGET, SOURCE_);|call p%[1]d(TARGET, SOURCE_)"), s.Number)
		case Leave:
			w.say("if (loops % 3 == %[1]d) "+w.jump()+";|if (mod(loops, 3) == %[1]d) "+w.jump(), s.Number)
		case Poke:
			w.say(names.Replace("TARGET[5][6] = 7;|TARGET(5,6) = 7"))
		case Sum:
			w.say(names.Replace(sum))
		}
	}
}

const sum = `#pragma dvm remote_access(SOURCE_[][])
{ for (j = 0; j < N; j++)
for (i = 1; i < N; i++)
total += SOURCE_[i][j] * j; }|!DVM$ REMOTE_ACCESS (SOURCE_(:,:))
do i = 0, n-1
do j = 1, n-1
total = total + SOURCE_(i,j)*j
end do
end do`

func (w *writer) jump() string {
	switch {
	case w.repeats > 0:
		return w.pick("break|exit")
	case len(w.names) == len(mainNames):
		return w.pick("return|exit")
	}
	return "return"
}

func (w *writer) loop(s *Step) {
	var renewals []string
	for _, r := range s.Renewals {
		item := w.names[r.Array]
		if r.Widths != nil {
			item += fmt.Sprintf(w.pick("[%d:%d][%d:%d]|(%d:%d,%d:%d)"), r.Widths[0][0], r.Widths[0][1], r.Widths[1][0],
				r.Widths[1][1])
		}
		if r.HasCorner {
			item += "(corner)"
		}
		renewals = append(renewals, item)
	}
	clause := ""
	if renewals != nil {
		clause = w.pick(" |, ") + "shadow_renew(" + strings.Join(renewals, ", ") + ")"
	}
	outer, inner := "i", "j"
	if s.IsSwapped == w.inC {
		outer, inner = inner, outer
	}
	read := w.pick("SOURCE_[i + DI][j + DJ] / 2|SOURCE_(i + (DI), j + (DJ))/2")
	if s.IsByFunction && w.inC && len(w.names) == len(mainNames) && !w.HasRegions {
		read = "at_SOURCE_(i + DI, j + DJ)"
	}
	fill := strings.NewReplacer("TARGET", w.names[s.Target], "SOURCE_", w.names[s.Source], "OUTER", outer, "INNER",
		inner,
		"DI", fmt.Sprint(s.Offset[0]), "DJ", fmt.Sprint(s.Offset[1]))
	if w.HasRegions {
		w.say("#pragma dvm region\n{|!DVM$ REGION")
	}
	s.Line = len(w.lines) + 1
	w.say(fill.Replace(`#pragma dvm parallel([OUTER][INNER] on TARGET[i][j])` + clause + `
for (OUTER = 1; OUTER < N - 1; OUTER++)
for (INNER = 1; INNER < N - 1; INNER++)
TARGET[i][j] = TARGET[i][j] / 2 + ` + read + ` + 1;|!DVM$ PARALLEL (OUTER,INNER) ON TARGET(i,j)` + clause + `
do OUTER = 1, n-2
do INNER = 1, n-2
TARGET(i,j) = TARGET(i,j)/2 + ` + read + ` + 1
end do
end do`))
	if w.HasRegions {
		w.say("}|!DVM$ END REGION")
	}
	w.say("loops++;|loops = loops + 1")
}
