package program

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// widening is the order in which arithmetic converts its operands.
var widening = []syntax.Type{syntax.Int, syntax.Long, syntax.Float, syntax.Double}

// typesOf returns a table of some names by their type.
func typesOf(lists map[syntax.Type]string) map[string]syntax.Type {
	all := map[string]syntax.Type{}
	for t, names := range lists {
		for name := range strings.FieldsSeq(names) {
			all[name] = t
		}
	}
	return all
}

// cTypes has the library's constants, and its functions but for the mathematical ones of doubles and floats.
var cTypes = typesOf(map[syntax.Type]string{
	syntax.Int:    "abs isnan isinf isfinite atoi INT_MAX INT_MIN RAND_MAX true false",
	syntax.Long:   "labs lround lrint atol LONG_MAX",
	"long long":   "llabs",
	syntax.Float:  "FLT_MAX FLT_MIN FLT_EPSILON NAN INFINITY",
	syntax.Double: "erf atof M_PI M_PI_2 M_SQRT2 M_E DBL_MAX DBL_MIN DBL_EPSILON HUGE_VAL",
})

// sameType stands for that of a function's arguments.
const sameType syntax.Type = "same"

var fortranTypes = typesOf(map[syntax.Type]string{
	syntax.Int:   "int idint ifix nint idnint floor ceiling iabs isign max0 min0 idim size lbound ubound count",
	syntax.Float: "float sngl amax1 amin1 amod alog alog10 cabs",
	syntax.Double: `dble dfloat dabs dmax1 dmin1 dmod dsign dsqrt dexp dlog dlog10 dsin dcos dtan dasin dacos datan
		datan2 dsinh dcosh dtanh dint dnint dimag`,
	sameType: `abs max min mod modulo sign dim sqrt exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh erf
		erfc hypot iand ior ieor huge tiny epsilon`,
})

// TypeOf returns that of an expression in a statement, or "" if it is not sure.
func (p *Program) TypeOf(s *syntax.Stmt, e *syntax.Expr) syntax.Type {
	switch form := formOf(e); {
	case e.Kind == syntax.Name && e.Symbol != nil && e.Symbol.IsUndeclared:
		return cTypes[e.Text]
	case form == "element" || form == "" && e.Kind == syntax.Name:
		if e.Symbol != nil && e.Symbol.Rank() == len(e.Args) {
			return e.Symbol.Type
		}
	case e.Kind == syntax.Number:
		return e.LiteralType()
	case e.Kind == syntax.Cast:
		return syntax.Type(e.Text)
	case e.Kind == syntax.Conditional:
		return p.widest(s, e.Args[1:])
	case (form == "comparison" || form == "logic") && inC(e.Span):
		return syntax.Int
	case form == "comparison" || form == "logic":
		return syntax.Logical
	case e.Text == "<<" || e.Text == ">>":
		return p.widest(s, e.Args[:1])
	case form == "arithmetic" || form == "bits":
		return p.widest(s, e.Args)
	case e.Kind == syntax.Call:
		return p.resultType(s, e)
	}
	return ""
}

// widest returns the type to which arithmetic converts some operands.
func (p *Program) widest(s *syntax.Stmt, all []*syntax.Expr) syntax.Type {
	most, hasOtherInteger := 0, false
	for _, e := range all {
		t := p.TypeOf(s, e)
		width := slices.Index(widening, t)
		switch {
		case width >= 0:
			most = max(most, width)
		case !t.IsInteger():
			return ""
		case !isNarrow(t) || !inC(e.Span):
			hasOtherInteger = true
		}
	}
	if hasOtherInteger && widening[most].IsInteger() {
		return syntax.SomeInteger
	}
	return widening[most]
}

func isNarrow(t syntax.Type) bool {
	return t == "bool" || strings.HasSuffix(string(t), "char") || strings.HasSuffix(string(t), "short")
}

func (p *Program) resultType(s *syntax.Stmt, call *syntax.Expr) syntax.Type {
	t := p.targetOf(s, call)
	switch {
	case t.gap != nil:
	case t.callee != nil:
		if result := t.callee.Result; result != nil && result.Rank() == 0 {
			return result.Type
		}
	case !inC(call.Span):
		return p.intrinsicType(s, call)
	case cTypes[call.Text] != "":
		return cTypes[call.Text]
	case t.routine != forms.CheapFunction && t.routine != forms.CostlyFunction:
	case strings.HasSuffix(call.Text, "f"):
		return syntax.Float
	default:
		return syntax.Double
	}
	return ""
}

func (p *Program) intrinsicType(s *syntax.Stmt, call *syntax.Expr) syntax.Type {
	switch t := fortranTypes[call.Text]; {
	case call.Text == "merge" && len(call.Args) == 3:
		return p.widest(s, call.Args[:2])
	case t == sameType:
		return p.widest(s, call.Args)
	case t == syntax.Int && len(call.Args) > 1 &&
		slices.Contains([]string{"int", "nint", "floor", "ceiling"}, call.Text):
		return syntax.SomeInteger
	default:
		return t
	}
}
