package probe

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

type cWriter struct{ *rewriter }

const prototypes = "void sttbeg(int), sttend(void), sttsum(int, int, double, double, double, double), " +
	"sttrep(int, int, int, void *, double);"

func inC(statements []string) string {
	if statements == nil {
		return ""
	}
	return strings.Join(statements, "; ") + ";"
}

func (w cWriter) around(l *Loop, before []string, directive string, after []string) {
	d, opening, closing := l.Directive, "{ ", "\n"
	if before != nil {
		opening += prototypes
		for _, v := range l.Values {
			for _, name := range accumulators(l, v) {
				opening += " double " + name + ";"
			}
		}
	}
	opening += inC(before) + "\n"
	if d.InRegion() {
		opening, closing = opening+"#pragma dvm region\n{\n", "\n}\n"
	}
	w.put(d.File, d.From, d.To, opening+strings.TrimRight(directive, "\r\n"), 0)
	w.put(d.File, d.Stmt.To, d.Stmt.To, closing+inC(after)+" }", -depthOf(d.Stmt))
}

func (w cWriter) follow(s *syntax.Stmt, statements []string) {
	w.put(s.File, s.From, s.From, "{ ", depthOf(s))
	w.put(s.File, s.To, s.To, " "+inC(statements)+" }", -depthOf(s))
}

func (w cWriter) dissolve(s *syntax.Stmt) { w.put(s.File, s.Directive.From, s.Directive.To, "", 0) }

func (cWriter) declare([]*Loop) {}

func (w cWriter) size(e *syntax.Expr) string { return "__builtin_fabs(" + w.signed(e) + ")" }

func (cWriter) signed(e *syntax.Expr) string { return "(double)(" + written(e, true) + ")" }

func (w cWriter) moderate(e *syntax.Expr) string {
	return fmt.Sprintf("(%s < 1e8 ? %[1]s : 0)", w.size(e))
}

func (cWriter) weight(element *syntax.Expr) string {
	return "(1 + (int)((" + placeOf(element, true) + ") & 63))"
}

func (cWriter) call(name string, arguments ...string) string {
	return name + "(" + strings.Join(arguments, ", ") + ")"
}

func (cWriter) numbers(v *Value, width int) (address, count string) {
	return "&" + v.Name, fmt.Sprintf("sizeof(%s) / %d", v.Name, width)
}

func (cWriter) real(whole int) string { return fmt.Sprint(whole) }
