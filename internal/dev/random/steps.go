package random

import "fmt"

// steps writes some statements of a procedure, with others within them to some depth.
func (g *generator) steps(depth int) {
	for range 1 + g.IntN(2+2*depth) {
		target := g.IntN(len(g.arrays))
		source := (target + 1 + g.IntN(len(g.arrays)-1)) % len(g.arrays)
		g.step(g.arrays[target], g.arrays[source], depth)
	}
}

func (g *generator) step(target, source string, depth int) {
	switch choice := g.IntN(24); {
	case choice < 5 && depth > 0:
		[]func(int){g.branch, g.repeat, g.selection, g.jump, g.option}[choice](depth - 1)
	case choice < 8 && g.procedures > 0:
		g.say("pNUMBER(TARGET, SOURCE); | call pNUMBER(TARGET, SOURCE)",
			"NUMBER", fmt.Sprint(g.IntN(g.procedures)), "TARGET", target, "SOURCE", source)
	case choice == 8:
		g.say("TARGET[5][6] = 7; | TARGET(5,6) = 7", "TARGET", target)
	case choice == 9 && g.repeats > 0:
		g.say("if (CONDITION) JUMP; | if (CONDITION) JUMP", "CONDITION", g.condition(),
			"JUMP", g.pick(g.oneOf("break | exit", "continue | cycle")))
	case choice == 9 && len(g.arrays) == 2:
		g.say("if (CONDITION) return; | if (CONDITION) return", "CONDITION", g.condition())
	case choice < 15:
		g.serialLoop(target, source)
	default:
		g.parallelLoop(target, source)
	}
}

func (g *generator) condition() string {
	return fmt.Sprint(g.pick("loops % 3 | mod(loops, 3)"), " == ", g.IntN(3))
}

func (g *generator) branch(depth int) {
	g.say("if (CONDITION) { | if (CONDITION) then", "CONDITION", g.condition())
	g.steps(depth)
	if g.chance(2) {
		g.say("} else { | else")
		g.steps(0)
	}
	g.say("} | end if")
}

func (g *generator) repeat(depth int) {
	g.say("for (INDEX = 0; INDEX < 2; INDEX++) { | do INDEX = 1, 2", "INDEX", fmt.Sprint("k", g.repeats))
	g.repeats++
	g.steps(depth)
	g.repeats--
	g.say("} | end do")
}

// selection may fall through its cases in C, and may lack a default.
func (g *generator) selection(depth int) {
	g.say("switch (loops % 3) { | select case (mod(loops, 3))")
	second := g.oneOf("case 1: ; | case (1)", "default: ; | case default")
	for _, head := range []string{"case 0: ; | case (0)", second} {
		g.say(head)
		g.steps(depth)
		g.say(g.oneOf("break; | ", " | "))
	}
	g.say("} | end select")
}

func (g *generator) jump(depth int) {
	label := g.label()
	g.say("if (CONDITION) goto LABEL; | if (CONDITION) goto LABEL", "CONDITION", g.condition(), "LABEL", label)
	g.steps(depth)
	g.say("LABEL: ; | LABEL continue", "LABEL", label)
}

// option writes statements that the compiler's flags choose.
func (g *generator) option(int) {
	g.say(g.oneOf("#ifdef EXTRA | ", "#ifndef EXTRA | "))
	g.steps(0)
	if g.chance(2) {
		g.say("#else\nfflush(stdout); | ")
	}
	g.say("#endif | ")
}
