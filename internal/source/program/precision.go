package program

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// SumsOnlyDoubles reports whether the program surely reduces no sum or product in single precision.
func (p *Program) SumsOnlyDoubles() bool { return p.ShowsAllLoops() && p.ShowsOnlyDoubleSums() }

// ShowsAllLoops reports whether nothing that it calls outside its files can have a parallel one.
func (p *Program) ShowsAllLoops() bool {
	for name := range p.missing {
		if !ofSystem().MatchString(name) {
			return false
		}
	}
	return true
}

// ofSystem matches procedures of the system's libraries, which have no parallel loop, whatever else they do.
var ofSystem = text.Pattern(`^((c|asc|local|gm|mk|strf|diff|[edi])time(_r)?|times?|fdate|idate|hostnm|uname|` +
	`get(hostname|rusage|timeofday|opt|opt_long|env|arg|pid|cwd|line|login)|iargc|clock_\w+|sys(conf|tem)|[pf]?open|` +
	`[pf]?close|[lf]?stat|mkdir|chdir|access|unlink|remove|rename|u?sleep|nanosleep|set(locale|vbuf|buf|env)|signal|` +
	`f?flush|perror|qsort|bsearch|posix_memalign|aligned_alloc|[dlms]?rand(om|48|_r)?|` +
	`str(n?(cpy|cat|cmp|casecmp|dup|len)|r?chr|str|tok|error|c?spn|to\w{1,3})|v?(f|sn?)?printf|omp_\w+)$`)

// ShowsOnlyDoubleSums is like SumsOnlyDoubles for its files, whatever it calls outside them.
func (p *Program) ShowsOnlyDoubleSums() bool { return p.areDoubles(p.sums(false)) }

// ChoosesOnlyDoubleSums is like ShowsOnlyDoubleSums, but trusts that the flags which it was read with are all.
func (p *Program) ChoosesOnlyDoubleSums() bool { return p.areDoubles(p.sums(true)) }

func (p *Program) areDoubles(sums []*syntax.Symbol) bool {
	isOther := func(s *syntax.Symbol) bool {
		return s == nil || s.Type != syntax.Double && s.Type != syntax.DoubleComplex && !s.Type.IsInteger()
	}
	return p.Lacks() == len(p.missing) && !slices.ContainsFunc(sums, isOther)
}

// SumsSingles reports whether it surely reduces one.
func (p *Program) SumsSingles() bool {
	return slices.ContainsFunc(p.sums(false), func(s *syntax.Symbol) bool {
		return s != nil && isSingle(s.Type)
	})
}

// sums returns the variables of its sums and products, and nil for each that is in doubt.
func (p *Program) sums(trustsFlags bool) (all []*syntax.Symbol) {
	isSure := func(s *syntax.Symbol) bool {
		return s != nil && (s.Doubt == nil || trustsFlags && s.Doubt.Cause == syntax.Chosen)
	}
	for _, d := range p.Directives {
		for _, r := range d.Items("reduction") {
			switch {
			case r.Text != "sum" && r.Text != "product":
			case len(r.Args) != 1 || !isSure(r.Args[0].Symbol):
				all = append(all, nil)
			default:
				all = append(all, r.Args[0].Symbol)
			}
		}
	}
	return all
}

// UsesSingles says whether the program computes with an array in single precision. It is No only if nothing at all
// has that precision, but for constants.
func (p *Program) UsesSingles() Answer {
	answer := No
	if p.Lacks() > len(p.missing) || slices.ContainsFunc(p.Units, func(u *syntax.Unit) bool { return u.Gaps != nil }) {
		answer = Unknown
	}
	for _, procedure := range p.procedures {
		syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) {
			if answer == No && (s.Doubt != nil || s.Hidden != nil) {
				answer = Unknown
			}
			s.WalkExprs(func(e *syntax.Expr) bool {
				switch {
				case e.Symbol != nil && isSingle(e.Symbol.Type) && e.Symbol.Rank() > 0:
					answer = Yes
				case answer == No && mayBeSingle(e):
					answer = Unknown
				}
				return true
			})
		})
	}
	return answer
}

func isSingle(t syntax.Type) bool { return t == syntax.Float || t == syntax.FloatComplex }

func mayBeSingle(e *syntax.Expr) bool {
	switch {
	case e.Kind == syntax.Call:
		return slices.Contains([]string{"real", "sngl", "float", "cmplx"}, e.Text)
	case e.Kind == syntax.Member, e.Kind == syntax.Cast && strings.Contains(e.Text, "float"):
		return true
	}
	return e.Symbol != nil && (e.Symbol.Doubt != nil || e.Symbol.Type == syntax.SomeReal || isSingle(e.Symbol.Type))
}
