// Package random makes small DVM programs to try edits on, and runs them as a grid of 2x2 processes would.
// Half of what they hold looks fit for an edit but is not. All their values are small whole numbers, so the
// order of a sum changes nothing.
package random

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// size is that of each dimension of the distributed arrays a, b and c.
const size = 12

// Program is one in C, or in either form of Fortran.
type Program struct {
	Name, Source string
	Macros       []string // that it is compiled with, which the edits are not told
	// HasDiagonal says that a loop with ACROSS reads along one, which DVM does not compute as a serial loop would.
	HasDiagonal bool

	isCut [2]bool
	width int // of its shadow edges
}

// generator writes a program. Each text has its C form, a bar between blanks, and its Fortran form.
type generator struct {
	*rand.Rand
	*Program
	inC, hasRegions, isDynamic bool
	isSloppy                   bool // it may read edges that it has not renewed

	lines      []string
	arrays     []string // that the present procedure has
	procedures int      // that it may call
	repeats    int      // that are open
	labels     int
}

// New returns the program of a seed.
func New(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), Program: &Program{}}
	g.Name = []string{"random.c", "random.f90", "random.c", "random.f"}[seed%4]
	g.inC, g.hasRegions, g.isDynamic, g.isSloppy = seed%2 == 0, g.chance(4), g.chance(3), g.chance(3)
	g.isCut, g.width = [][2]bool{{true, true}, {true, true}, {true, false}, {false, true}}[g.IntN(4)], 1+g.IntN(2)
	if g.inC && g.chance(2) {
		g.Macros = []string{"EXTRA"}
	}
	g.head()
	g.arrays = []string{"x", "y"}
	for range g.IntN(3) {
		g.procedure()
		g.procedures++
	}
	g.arrays = []string{"a", "b", "c"}
	g.main()
	g.Source = g.text()
	return g.Program
}

func (g *generator) chance(oneIn int) bool { return g.IntN(oneIn) == 0 }

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// pick returns the form of a text for the program's language.
func (g *generator) pick(forms string) string {
	c, fortran, hasBoth := strings.Cut(forms, " | ")
	if g.inC || !hasBoth {
		return c
	}
	return fortran
}

// say adds the lines of a text, with some words replaced. Each pair is a word and what stands for it.
func (g *generator) say(forms string, pairs ...string) {
	for line := range strings.Lines(strings.NewReplacer(pairs...).Replace(g.pick(forms))) {
		if line := strings.TrimSpace(line); line != "" {
			g.lines = append(g.lines, line)
		}
	}
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint(g.pick("on | "), 10*g.labels)
}

// text lays the lines out in the columns of the program's language.
func (g *generator) text() string {
	language, whole := dvm.LanguageOf(g.Name), ""
	for _, line := range g.lines {
		if language == dvm.FixedFortran && line[0] != '!' {
			code := strings.TrimLeft(line, "0123456789")
			line = fmt.Sprintf("%-6s", strings.TrimSuffix(line, code)) + strings.TrimSpace(code)
		}
		if language != dvm.C {
			line = strings.Join(syntax.Wrap(line, language), "\n")
		} else if line[0] != '#' { // DVM garbles a call in the first column after some directives
			line = "  " + line
		}
		whole += line + "\n"
	}
	return whole
}

// layout returns the words for how the arrays are declared and distributed.
func (g *generator) layout() []string {
	var formats []string
	for _, isCut := range g.isCut {
		formats = append(formats, map[bool]string{true: "block", false: g.pick(" | *")}[isCut])
	}
	return []string{"FORMATS", strings.Join(formats, g.pick("][ | ,")), "WIDTH", fmt.Sprint(g.width)}
}

func (g *generator) head() {
	g.say(`#include <math.h>
		#include <stdio.h>
		#include <stdlib.h>
		SIZE
		#define MAX(p, q) ((p) > (q) ? (p) : (q))
		#define AT(array, i, j) array[i][j]
		#define ONE 2 - 1
		typedef double real;
		int loops, count;
		real total, top; | module shared
		integer, parameter :: n = 12, wp = 8
		integer :: loops = 0, count = 0
		real(wp) :: total = 0, top = 0
		end module
		real(8) function twice(v)
		real(8) v
		twice = 2*v
		end`, "SIZE", g.oneOf("#define N 12", "#ifndef N\n#define N 12\n#endif", "enum { N = 12 };"))
	if !g.inC {
		return
	}
	if g.isDynamic {
		g.say(`#pragma dvm array distribute[FORMATS], shadow[WIDTH][WIDTH]
			real (*a)[N];
			#pragma dvm array shadow[WIDTH][WIDTH]
			real (*b)[N], (*c)[N];`, g.layout()...)
	} else {
		g.say(`#pragma dvm array distribute[FORMATS], shadow[WIDTH][WIDTH]
			real a[N][N];
			#pragma dvm array align([i][j] with a[i][j]), shadow[WIDTH][WIDTH]
			real b[N][N], c[N][N];`, g.layout()...)
	}
	g.say(`real twice(real v) { return 2 * v; }
		real at_a(int i, int j, int k) { return k * a[i][j] / 2; }
		int at_b(int row, long column, real by) { real t = b[row][column] / 4; return t + 1 / by; }
		static float at_c(int j, int i, int k) { int half = c[j][i] / 2; return half * 0.5 + (k + k); }`)
}

const locals = `int i, j, k, k0, k1, k2;
	real t, w[2]; | integer i, j, k, k0, k1, k2
	real(wp) t, w(0:1), twice`

func (g *generator) procedure() {
	g.say(`#pragma dvm inherit(x, y)
		void pNUMBER(real x[N][N], real y[N][N]) { | subroutine pNUMBER(x, y)
		use shared
		real(8) x(0:n-1,0:n-1), y(0:n-1,0:n-1)
		!DVM$ INHERIT x, y`, "NUMBER", fmt.Sprint(g.procedures))
	if !g.inC && g.width > 1 {
		g.say("!DVM$ SHADOW (2,2) :: x, y")
	}
	g.say(locals)
	g.steps(1)
	g.say("} | end")
}

func (g *generator) main() {
	declaration := g.pick(" | real(8), dimension(0:n-1,0:n-1) :: a, b, c")
	if g.isDynamic {
		declaration = g.pick(" | real(8), allocatable, dimension(:,:) :: a, b, c")
	}
	g.say(`int main(void) { | program random
		use shared
		`+declaration+`
		!DVM$ DISTRIBUTE a(FORMATS)
		!DVM$ ALIGN (i,j) WITH a(i,j) :: b, c
		!DVM$ SHADOW (WIDTH,WIDTH) :: a, b, c`, g.layout()...)
	g.say(locals)
	if g.isDynamic {
		g.say(`a = malloc(N * N * sizeof(real));
			b = (real (*)[N])malloc(sizeof(real[N][N]));
			#pragma dvm realign(b[i][j] with a[i][j])
			c = malloc(sizeof(real) * N * N);
			#pragma dvm realign(c[i][j] with a[i][j]) | allocate(a(0:n-1,0:n-1))
			allocate(b(0:n-1,0:n-1), c(0:n-1,0:n-1))`)
	}
	g.wholeLoop("", `{ a[i][j] = i + 3 * j; b[i][j] = i * j; c[i][j] = 50 + i - j; } | a(i,j) = i + 3*j
		b(i,j) = i*j
		c(i,j) = 50 + i - j`)
	g.wholeLoop("shadow_renew(a(corner), b(corner), c(corner))", "{} | ")
	if g.isSloppy {
		g.wholeLoop("", "{ a[i][j] += 1; b[i][j] += 2; } | a(i,j) = a(i,j) + 1\nb(i,j) = b(i,j) + 2")
	}
	g.repeat(2)
	g.steps(1)
	g.wholeLoop("reduction(sum(total))", `total += a[i][j] * (i + 1) + b[i][j] * (j + 2) + c[i][j] * i * j; | `+
		`total = total + a(i,j)*(i+1) + b(i,j)*(j+2) + c(i,j)*i*j`)
	if g.isDynamic {
		g.say("free(c); free(b); free(a); | deallocate(c, b, a)")
	}
	g.say(`printf("%.1f %.1f %d\n", total, top, count);
		return 0;
		} | print *, total, top, count
		end`)
}

func (g *generator) wholeLoop(clause, body string) {
	if clause != "" {
		clause = g.pick("  | , ") + clause
	}
	g.say(`#pragma dvm parallel([i][j] on a[i][j])CLAUSE
		for (i = 0; i < N; i++) for (j = 0; j < N; j++) BODY | !DVM$ PARALLEL (j,i) ON a(i,j)CLAUSE
		do j = 0, n-1
		do i = 0, n-1
		BODY
		end do
		end do`, "CLAUSE", clause, "BODY", g.pick(body))
}
