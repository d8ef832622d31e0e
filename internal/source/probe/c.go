package probe

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

type cWriter struct{ *rewriter }

const prototypes = "void sttbeg(int), sttend(void), sttsum(int, int, double, double, double, double), " +
	"sttrep(int, int, int, void *, double), sttall(int, int, int, void *, int), " +
	"sttbox(int *, int *, int *), sttown(int, int *, int *), " +
	"sttrow(const void *, const void *, int, int, int, int), sttbyr(int);"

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
			if b := boxesOf(l, v); v.isStored() {
				opening += fmt.Sprintf(" int %s[%d], %s[%[2]d], %[4]s[%[2]d];", b.all, boxSize, b.written, b.held)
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

// mayBeComplex allows for a member, and for a type that was not read. A real number has an imaginary part too.
func mayBeComplex(e *syntax.Expr) bool {
	return e.Has(func(part *syntax.Expr) bool {
		return part.Symbol != nil && (part.Symbol.Type == "" && !part.Symbol.IsSetting || part.Symbol.Type.IsComplex())
	})
}

func (w cWriter) size(e *syntax.Expr) string {
	if mayBeComplex(e) {
		const parts = "(__builtin_fabs((double)(%s)) + __builtin_fabs((double)__imag__ (%[1]s)))"
		return fmt.Sprintf(parts, written(e, true))
	}
	return "__builtin_fabs(" + w.signed(e) + ")"
}

func (cWriter) signed(e *syntax.Expr) string {
	if mayBeComplex(e) {
		return fmt.Sprintf("((double)(%s) + (double)__imag__ (%[1]s) / 3)", written(e, true))
	}
	return "(double)(" + written(e, true) + ")"
}

func (w cWriter) addModerate(sum string, e *syntax.Expr) string {
	return fmt.Sprintf("%s = %[1]s + (%s < 1e8 ? %[2]s : 0)", sum, w.size(e))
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

func (cWriter) lower(list string, place int, value string) string {
	return fmt.Sprintf("if ((int)%s < %s[%d]) %[2]s[%[3]d] = (int)%[1]s", value, list, place)
}

func (cWriter) overBox(element *syntax.Expr, box string, sums, body []string) []string {
	indexes, heads := "", ""
	for i, index := range element.Args {
		indexes += "[" + index.Text + "]"
		heads += fmt.Sprintf("for (int %[1]s = %[2]s[%[3]d]; %[1]s <= -%[2]s[%[4]d]; %[1]s++) ",
			index.Text, box, 2*i, 2*i+1)
	}
	return []string{fmt.Sprintf("if (%s[0] < %d) {\n#pragma dvm parallel(%s on %s) reduction(sum(%s))\n%s{ %s }\n}",
		box, emptyBox, indexes, written(element, true), strings.Join(sums, "), sum("), heads, inC(body))}
}

func (w cWriter) overRows(heads []*syntax.Loop, start, end *syntax.Expr, count, place, step string) []string {
	loops := ""
	for _, head := range heads[:len(heads)-1] {
		loops += fmt.Sprintf("for (long %s = %s; %[1]s %[3]s %[4]s; %[1]s++) ", head.Index.Name,
			written(head.First, true), head.Test, written(head.Last, true))
	}
	inner, first := heads[len(heads)-1], written(start, true)
	return []string{fmt.Sprintf("if (%s %s %s) %s%s", written(inner.First, true), inner.Test, written(inner.Last, true),
		loops, w.call("sttrow", "&"+first, "&"+written(end, true), "sizeof("+first+")", count, place, step))}
}
