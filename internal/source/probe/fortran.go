package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// fortranWriter calls no intrinsic that DVM's own code may call, such as SIZE, INT, IAND, MAX or MIN, since DVM then
// refuses the procedure.
type fortranWriter struct {
	*rewriter
	form dvm.Language
}

const margin = "      "

// lines returns statements, each with the end of the line before it.
func (w fortranWriter) lines(statements ...string) (all string) {
	for _, s := range statements {
		if !sentinel().MatchString(s) {
			s = margin + s
		}
		all += "\n" + strings.Join(syntax.Wrap(s, w.form), "\n")
	}
	return all
}

func lineStart(s syntax.Span) int { return s.File.Line(s.Line()).From }

func lineEnd(s syntax.Span) int { return s.File.Line(s.EndLine()).To }

func (w fortranWriter) around(l *Loop, before []string, directive string, after []string) {
	d := l.Directive
	opening, closing := w.lines(before...)+"\n", ""
	if region := regionOf(d); region != nil && w.isDissolved(region) && !endsLoop(d.Stmt) {
		opening, closing = opening+"!DVM$ REGION\n", "\n!DVM$ END REGION"
	}
	w.put(d.File, lineStart(d.Span), lineEnd(d.Span), opening+strings.TrimRight(directive, "\r\n"), 0)
	w.putAfter(d.Stmt, closing+w.lines(after...))
}

// putAfter adds some lines after a statement, and moves any that follow it on its line below those.
func (w fortranWriter) putAfter(s *syntax.Stmt, lines string) {
	at := lineEnd(s.Span)
	if rest := strings.TrimLeft(s.File.Text[min(s.To, at):at], " \t"); strings.HasPrefix(rest, ";") {
		w.put(s.File, at-len(rest), at-len(rest)+1, "\n"+margin, 0)
		at = s.To
	}
	w.put(s.File, at, at, lines, -depthOf(s))
}

func (r *rewriter) isDissolved(region *syntax.Stmt) bool {
	return slices.ContainsFunc(r.plan.Probed(), func(l *Loop) bool { return regionOf(l.Directive) == region })
}

func (w fortranWriter) follow(s *syntax.Stmt, statements []string) {
	line, whole := s.File.Line(s.Line()), withItsIf(s)
	if whole != s { // IF (c) x = 1 needs a block. The statement keeps its columns.
		then := "\n     &then\n"
		if w.form == dvm.FreeFortran {
			then = " &\n&then\n"
		}
		w.put(s.File, s.From, s.From, then+strings.Repeat(" ", max(s.From-line.From, len(margin))), 0)
		statements = append(statements, "end if")
	}
	added := w.lines(statements...)
	if endsLoop(s) { // the label moves to a CONTINUE
		line = s.File.Line(whole.Line())
		width := strings.Index(line.Source(), whole.Label) + len(whole.Label)
		w.put(s.File, line.From, line.From+width, strings.Repeat(" ", width), 0)
		added += fmt.Sprintf("\n%-6scontinue", whole.Label)
	}
	w.putAfter(s, added)
}

// withItsIf returns the IF on one line that holds a statement, or else the statement.
func withItsIf(s *syntax.Stmt) *syntax.Stmt {
	if outer := s.Parent; outer != nil && outer.Kind == syntax.If && outer.To == s.To && len(outer.Body) == 1 &&
		outer.Else == nil {
		return outer
	}
	return s
}

// endsLoop reports whether a statement's last line is the labelled one that ends a DO around it.
func endsLoop(s *syntax.Stmt) bool {
	return s.Around(func(outer *syntax.Stmt) bool { return outer.IsLoop() && outer.To == s.To }) != nil
}

func isJumpedTo(s *syntax.Stmt) (found bool) {
	syntax.Walk(s.Procedure.Body, func(other *syntax.Stmt) bool {
		found = found || slices.Contains(other.Targets, s.Label)
		return !found
	})
	return found
}

var sentinel = text.Pattern(`(?im)^[ \t]*.dvm\$`)

// dissolve turns a directive into a comment, with the END REGION of a region.
func (w fortranWriter) dissolve(s *syntax.Stmt) {
	spans := []syntax.Span{{File: s.File, From: lineStart(s.Directive.Span), To: s.Directive.To}}
	if s.IsDirective("region") {
		spans = append(spans, s.File.Line(s.EndLine()))
	}
	for _, span := range spans {
		w.put(s.File, span.From, span.To, sentinel().ReplaceAllString(span.Source(), "!"), 0)
	}
}

// firstExecutable returns where a procedure's declarations must end: at its first statement or statement function.
func firstExecutable(p *syntax.Procedure) syntax.Span {
	first := p.Body[0].Span
	for _, other := range p.Unit.Procedures {
		if other != p && other.File == p.File && other.From > p.From && (other.From < first.From ||
			first.File != p.File) && other.To < p.To {
			first = other.Span
		}
	}
	return first
}

func (w fortranWriter) declare(loops []*Loop) {
	var reals, integers text.Distinct
	for _, l := range loops {
		for _, v := range l.Values {
			for _, name := range accumulators(l, v) {
				reals.Add(name)
			}
			if b := boxesOf(l, v); v.isStored() {
				for _, name := range []string{b.all, b.written, b.held} {
					integers.Add(fmt.Sprintf("%s(%d)", name, boxSize))
				}
				for _, index := range anyElement(v.symbol).Args {
					integers.Add(index.Text)
				}
			}
		}
	}
	var declarations []string
	if reals.Names != nil {
		declarations = append(declarations, "double precision "+strings.Join(reals.Names, ", "))
	}
	if integers.Names != nil {
		declarations = append(declarations, "integer "+strings.Join(integers.Names, ", "))
	}
	if first := firstExecutable(loops[0].Directive.Stmt.Procedure); declarations != nil {
		w.put(first.File, lineStart(first), lineStart(first), w.lines(declarations...)[1:]+"\n", 0)
	}
}

// hidesIntrinsic reports whether a name of the loop's procedure hides one that its probes call.
func (l *Loop) hidesIntrinsic() bool {
	var w fortranWriter
	statements := ""
	for _, v := range l.Values {
		names := accumulators(l, v)
		for _, s := range v.sites[:min(len(v.sites), len(names)*len(v.sites))] {
			statements += strings.Join(takeIn(w, v, names, &syntax.Expr{Symbol: v.symbol, Kind: syntax.Number}), " ")
			if isSection(s.element) {
				statements += " sum("
			}
		}
		if v.isReplayed() {
			statements += replayOf(w, v, names)
		} else {
			statements += sumOf(w, v, names)
		}
	}
	return slices.ContainsFunc(called().FindAllStringSubmatch(statements, -1), func(m []string) bool {
		s := l.Directive.Stmt.Lookup(m[1]) // the directive's own SUM gives one too
		return s != nil && (s.Rank() > 0 || slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool {
			return a.Symbol == s
		}))
	})
}

var called = text.Pattern(`(\w+)\(`)

func isSection(e *syntax.Expr) bool {
	root := rootOf(e)
	return root.Kind == syntax.Name && root.Symbol != nil && root.Symbol.Rank() > 0 ||
		slices.ContainsFunc(subscriptsOf(e), isRange)
}

func isRange(subscript *syntax.Expr) bool {
	return subscript.Kind == syntax.Range || subscript.Kind == syntax.Whole
}

func summed(e *syntax.Expr, value string) string {
	if isSection(e) {
		return "sum(" + value + ")"
	}
	return value
}

func typeOf(e *syntax.Expr) syntax.Type {
	if s := rootOf(e).Symbol; s != nil {
		return s.Type
	}
	return ""
}

// number returns an expression with a logical value as 0 or 1.
func number(e *syntax.Expr) string {
	if typeOf(e) == syntax.Logical {
		return "merge(1d0, 0d0, " + written(e, false) + ")"
	}
	return written(e, false)
}

func (fortranWriter) size(e *syntax.Expr) string { return summed(e, "dble(abs("+number(e)+"))") }

func (fortranWriter) addModerate(sum string, e *syntax.Expr) string {
	size := "dble(abs(" + number(e) + "))"
	if !isSection(e) {
		return fmt.Sprintf("if (%s .lt. 1d8) %s = %[2]s + %[1]s", size, sum)
	}
	return fmt.Sprintf("%s = %[1]s + sum(dmin1(%s, 1d8) * (0.5d0 + dsign(0.5d0, 1d8 - %[2]s)))", sum, size)
}

func (fortranWriter) signed(e *syntax.Expr) string {
	if typeOf(e).IsComplex() || e.Kind == syntax.Member {
		return summed(e, fmt.Sprintf("(dble(%s) + dimag(dcmplx(%[1]s)) / 3)", written(e, false)))
	}
	return summed(e, "dble("+number(e)+")")
}

func (fortranWriter) weight(element *syntax.Expr) string {
	return "(1 + modulo(" + placeOf(element, false) + ", 64))"
}

func (fortranWriter) call(name string, arguments ...string) string {
	return "call " + name + "(" + strings.Join(arguments, ", ") + ")"
}

func (fortranWriter) numbers(v *Value, _ int) (address, count string) {
	count = "1"
	if v.symbol.Rank() > 0 {
		count = "product(shape(" + v.Name + "))"
	}
	if v.symbol.Type.IsComplex() {
		count += " * 2"
	}
	return v.Name, count
}

func (fortranWriter) real(whole int) string { return fmt.Sprintf("%dd0", whole) }

func (fortranWriter) lower(list string, place int, value string) string {
	return fmt.Sprintf("if (%s .lt. %s(%d)) %[2]s(%[3]d) = %[1]s", value, list, place+1)
}

func (fortranWriter) overBox(element *syntax.Expr, box string, sums, body []string) []string {
	var indexes, heads []string
	for i, index := range slices.Backward(element.Args) {
		indexes = append(indexes, index.Text)
		heads = append(heads, fmt.Sprintf("do %s = %s(%d), -%[2]s(%[4]d)", index.Text, box, 2*i+1, 2*i+2))
	}
	opening := []string{
		fmt.Sprintf("if (%s(1) .lt. %d) then", box, emptyBox),
		fmt.Sprintf("!DVM$ PARALLEL (%s) ON %s, REDUCTION(SUM(%s))", strings.Join(indexes, ", "),
			written(element, false), strings.Join(sums, "), SUM(")),
	}
	return slices.Concat(opening, heads, body, slices.Repeat([]string{"end do"}, len(heads)), []string{"end if"})
}

// overRows leaves the indexes as the nest itself did. Each type has its own routine, since compilers compare calls.
func (w fortranWriter) overRows(heads []*syntax.Loop, start, end *syntax.Expr, count, place, step string) []string {
	all := []string{"if (" + count + " .gt. 0) then"}
	for _, head := range heads[:len(heads)-1] {
		all = append(all, fmt.Sprintf("do %s = %s, %s", head.Index.Name, written(head.First, false),
			written(head.Last, false)))
	}
	routine, first := fmt.Sprint("sttro", widthOf(start.Symbol)), written(start, false)
	all = append(all, w.call(routine, first, written(end, false), "kind("+first+")", count, place, step))
	return slices.Concat(all, slices.Repeat([]string{"end do"}, len(heads)-1), []string{"end if"})
}
