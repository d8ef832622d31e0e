package random

import (
	"fmt"
	"slices"
	"strings"
)

// body is that of a nest. In it, TARGET and SOURCE are arrays, and READ is an element of SOURCE.
type body struct {
	text    string
	clause  string // that a parallel loop needs for it
	follows string // the statement after a serial nest
}

// parallelBodies set an element to one below 97.
var parallelBodies = []body{
	{text: `SET(READ); | SET(READ)`},
	{text: `SET(READ); | SET(READ)`},
	{text: `t = READ; SET(t * i); | t = READ
		SET(t*i)`, clause: "private(t)"},
	{text: `if (SOURCE[i][j] > 60) continue;
		t = READ; SET(t); | if (SOURCE(i,j) > 60) goto LABEL
		t = READ
		SET(t)
		LABEL continue`, clause: "private(t)"},
	{text: `switch (i % 3) { case 0: t = 1; break; case 1: t = READ; goto LABEL; default: t = j; }
		t += 2;
		LABEL: SET(t); | select case (mod(i, 3))
		case (1)
		t = READ
		case default
		t = j
		end select
		SET(t)`, clause: "private(t)"},
	{text: `w[0] = READ; w[1] = j; SET(w[0] * w[1]); | w(0) = READ
		w(1) = j
		SET(w(0)*w(1))`, clause: "private(w)"},
	{text: `k = i + (DI); SET(AT(SOURCE, k, j + (DJ))); | k = i + (DI)
		SET(SOURCE(k, j + (DJ)))`, clause: "private(k)"},
	{text: `if (i > 2 && j < N - 3) SET(READ); | if (i > 2 .and. j < n-3) SET(READ)`},
	{text: `SET(READ); total += TARGET[i][j] * i; | SET(READ)
		total = total + TARGET(i,j)*i`, clause: "reduction(sum(total))"},
	{text: `SET(READ); top = MAX(top, TARGET[i][j] + loops); | SET(READ)
		top = max(top, TARGET(i,j) + loops)`, clause: "reduction(max(top))"},
}

// carried passes a value along the inner loop, which is right only if the grid does not cut that.
var carried = body{text: `if (INNER == 2) t = 0;
	t += READ; SET(t); | if (INNER == 2) t = 0
	t = t + READ
	SET(t)`, clause: "private(t)"}

// serialBodies only read. Those after the first few cannot be reductions, or only with care.
var serialBodies = []body{
	{text: `total += SOURCE[i][j] * j; | total = total + SOURCE(i,j)*j`},
	{text: `t = AT(SOURCE, i, j) - TARGET[i][j]; total = total + t * t; | t = SOURCE(i,j) - TARGET(i,j)
		total = t*t + total`},
	{text: `if (SOURCE[i][j] + loops > top) top = SOURCE[i][j] + loops; | top = max(top, SOURCE(i,j) + loops)`},
	{text: `if (SOURCE[i][j] > 40) count++; else total -= twice(SOURCE[i][j]); | if (SOURCE(i,j) > 40) then
		count = count + 1
		else
		total = total - twice(SOURCE(i,j))
		end if`},
	{text: `if (j == 3) goto LABEL;
		for (k = 0; k < 2; k++) total += k * SOURCE[i][j];
		LABEL: ; | if (j == 3) cycle
		do k = 0, 1
		total = total + k*SOURCE(i,j)
		end do`},
	{text: `if (i > 0) total += SOURCE[i - 1][j]; | if (i > 0) total = total + SOURCE(i-1,j)`},
	{text: `if (j < N - 1) total += SOURCE[i][j + 1] - SOURCE[i][j] * 2; | ` +
		`if (j < n-1) total = total + SOURCE(i,j+1) - SOURCE(i,j)*2`},
	{text: `total += SOURCE[i][j] * TARGET[j][i]; | total = total + SOURCE(i,j)*TARGET(j,i)`},
	{text: `if (SOURCE[i][j] > top) top = SOURCE[i][j]; else count++; | if (SOURCE(i,j) > top) then
		top = SOURCE(i,j)
		else
		count = count + 1
		end if`},
	{text: `switch (j % 4) { case 1: goto LABEL; case 0: break; }
		t = SOURCE[i][j];
		LABEL: total += t; | if (mod(j, 4) == 1) goto LABEL
		t = SOURCE(i,j)
		LABEL total = total + t`},
	{text: `t = SOURCE[i][j]; total += t; | t = SOURCE(i,j)
		total = total + t`, follows: "total += t; | total = total + t"},
	{text: `total += SOURCE[i][j]; | total = total + SOURCE(i,j)`, follows: "count += i; | count = count + i"},
	{text: `count += SOURCE[i][j] > 30; total += count; | if (SOURCE(i,j) > 30) count = count + 1
		total = total + count`},
	{text: `count += SOURCE[i][j] / 4 - 9; | count = count + SOURCE(i,j)/4 - 9`},
	{text: `if (SOURCE[i][j] > 90) break;
		total += SOURCE[i][j]; | if (SOURCE(i,j) > 90) exit
		total = total + SOURCE(i,j)`},
}

// order returns the indexes of a nest, the outer first. Mostly they follow the memory.
func (g *generator) order() (outer, inner string) {
	if g.chance(3) == g.inC {
		return "j", "i"
	}
	return "i", "j"
}

func (g *generator) serialLoop(target, source string) {
	b := serialBodies[g.IntN(len(serialBodies))]
	if g.chance(2) {
		b = serialBodies[g.IntN(5)]
	}
	outer, inner := g.order()
	before, within := `#pragma dvm remote_access(SOURCE[][], TARGET[][])
		{ | !DVM$ REMOTE_ACCESS (SOURCE(:,:), TARGET(:,:))`, ""
	if b == serialBodies[0] && g.chance(2) {
		before, within = "{ | ", "#pragma dvm remote_access(SOURCE[i][j]) | !DVM$ REMOTE_ACCESS (SOURCE(i,j))"
		b.text = "{ " + g.pick(b.text) + " } | " + g.pick(b.text)
	}
	first := g.oneOf("0", "0", "0", "1", "1", outer)
	g.say("t = 1; | t = 1")
	g.say(g.pick(before)+g.pick(`
		for (OUTER = 0; OUTER < N; OUTER++)
		for (INNER = FIRST; INNER <= N - 1; ++INNER) {
		`+g.pick(within)+"\n"+g.pick(b.text)+`
		}
		} | 
		do OUTER = 0, n-1
		do INNER = FIRST, n-1
		`+g.pick(within)+"\n"+g.pick(b.text)+`
		end do
		end do`),
		"OUTER", outer, "INNER", inner, "FIRST", first, "SOURCE", source, "TARGET", target, "LABEL", g.label())
	g.say(b.follows)
}

func (g *generator) parallelLoop(target, source string) {
	outer, inner := g.order()
	b := parallelBodies[g.IntN(len(parallelBodies))]
	if !g.isCut[strings.Index("ij", inner)] && g.chance(5) {
		b = carried
	}
	var offset [2]int
	if !g.chance(4) {
		offset = [2]int{g.IntN(2*g.width+1) - g.width, g.IntN(3) - 1}
	}
	var clauses []string
	if g.chance(8) {
		source, b, offset[0] = target, parallelBodies[0], max(min(offset[0], 1), -1)
		clauses = []string{g.pick("across(TARGET[1:1][1:1]) | across(TARGET(1:1,1:1))")}
		if !slices.Contains(offset[:], 0) { // else DVM chooses the stages by the clock, and they change the result
			g.HasDiagonal, clauses = true, append(clauses, "stage(1)")
		}
	} else if items := g.renewals(source, offset); items != nil {
		clauses = []string{"shadow_renew(" + strings.Join(items, ", ") + ")"}
	}
	if b.clause != "" {
		clauses = append(clauses, b.clause)
	}
	clauses = slices.Insert(clauses, 0, "")
	if g.hasRegions {
		g.say("#pragma dvm region\n{ | !DVM$ REGION")
	}
	text := strings.NewReplacer("CLAUSES", strings.Join(clauses, g.pick("  | , ")), "BODY", g.spell(b, source, target)).
		Replace(g.pick(`#pragma dvm parallel([OUTER][INNER] on TARGET[i][j])CLAUSES
		for (OUTER = 2; OUTER < N - 2; OUTER++)
		for (INNER = 2; INNER < N - 2; INNER++) {
		BODY
		} | !DVM$ PARALLEL (OUTER,INNER) ON TARGET(i,j)CLAUSES
		do OUTER = 2, n-3
		do INNER = 2, n-3
		BODY
		end do
		end do`))
	g.say(text, "OUTER", outer, "INNER", inner, "SOURCE", source, "TARGET", target, "LABEL", g.label(),
		"(DI)", fmt.Sprintf("(%d)", offset[0]), "(DJ)", fmt.Sprintf("(%d)", offset[1]))
	if g.hasRegions {
		g.say("} | !DVM$ END REGION")
	}
	g.say("loops++; | loops = loops + 1")
}

// spell writes out SET and READ in the body of a parallel loop.
func (g *generator) spell(b body, source, target string) string {
	read := g.pick("SOURCE[i + (DI)][j + (DJ)] | SOURCE(i + (DI), j + (DJ))")
	if g.inC && len(g.arrays) == 3 && source != target && g.chance(2) {
		read = "4 * at_SOURCE(i + (DI), j + (DJ), " + g.oneOf("ONE", "2", "i % 2 + 1", "twice(j)") + ")"
	}
	set := g.pick("TARGET[i][j] = fmod(TARGET[i][j] + j + ( | TARGET(i,j) = mod(TARGET(i,j) + j + (")
	var lines []string
	for line := range strings.Lines(g.pick(b.text)) {
		if before, rest, hasSet := strings.Cut(strings.TrimSpace(line), "SET("); hasSet {
			value, after, _ := strings.Cut(rest, ";")
			line = before + set + value + g.pick(", 97); | , 97d0)") + after
		}
		lines = append(lines, strings.ReplaceAll(line, "READ", read))
	}
	return strings.Join(lines, "\n")
}

// renewals returns the items of a SHADOW_RENEW: what a read needs, unless the program is sloppy, and some more.
func (g *generator) renewals(source string, offset [2]int) (items []string) {
	for _, array := range g.arrays {
		isSloppy := g.isSloppy && g.chance(3)
		if array != source && !g.chance(4) || isSloppy && g.chance(2) {
			continue
		}
		item := array
		if g.chance(4) {
			widths := [4]int{-offset[0], offset[0], -offset[1], offset[1]}
			for i := range widths {
				widths[i] = max(widths[i], g.IntN(2))
				if isSloppy {
					widths[i] = g.IntN(2)
				}
			}
			item += fmt.Sprintf(g.pick("[%d:%d][%d:%d] | (%d:%d,%d:%d)"), widths[0], widths[1], widths[2], widths[3])
		}
		if g.chance(3) || !slices.Contains(offset[:], 0) && !isSloppy {
			item += "(corner)"
		}
		items = append(items, item)
	}
	return items
}
