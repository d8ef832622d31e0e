package syntax

import (
	"fmt"
	"strings"
)

// fortranType is a type with its name in the closed list. DVM takes a kind only as a number, or a name for one.
type fortranType struct {
	Type
	name string
}

func (t fortranType) give(s *Symbol) { s.Type, s.TypeName = t.Type, t.name }

func (r *fortranReader) implicitType(name string) fortranType {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return fortranType{}
	}
	return r.implicit[name[0]-'a']
}

var fortranTypes = []struct {
	keyword string
	fortranType
}{
	{"doubleprecision", fortranType{Double, "double precision"}}, {"real", fortranType{Float, "real"}},
	{"integer", fortranType{Int, "integer"}}, {"doublecomplex", fortranType{DoubleComplex, "double complex"}},
	{"complex", fortranType{FloatComplex, "complex"}}, {"logical", fortranType{Logical, "logical"}},
	{"character", fortranType{Character, "character"}}, {"type(", fortranType{"", "type"}},
	{"class(", fortranType{"", "class"}}, {"byte", fortranType{"char", "byte"}},
}

var sizedTypes = map[string]Type{
	"integer*1": "char", "integer*2": "short", "integer*4": Int, "integer*8": Long, "real*4": Float, "real*8": Double,
	"real*16": LongDouble, "complex*8": FloatComplex, "complex*16": DoubleComplex,
}

// typeOf reads the type with which a sentence begins.
func (r *fortranReader) typeOf(s sentence) (t fortranType, rest sentence, found bool) {
	for _, known := range fortranTypes {
		if !strings.HasPrefix(s.code, known.keyword) {
			continue
		}
		rest, hasStar := s.from(len(strings.TrimSuffix(known.keyword, "("))).after("*")
		size, afterSize := rest.leading(isDigit)
		if hasStar && size != "" {
			return known.ofSize(size), afterSize, true
		}
		if kind, afterKind, hasKind := rest.bracketed(); hasKind {
			kind, _ = kind.after("kind=")
			return r.ofKind(known.fortranType, kind), afterKind, true
		}
		return known.fortranType, rest, true
	}
	return fortranType{}, s, false
}

func (t fortranType) hasSizes() bool {
	return t.Type == Int || t.Type == Float || t.Type == FloatComplex
}

func (t fortranType) ofSize(bytes string) fortranType {
	if !t.hasSizes() {
		return t
	}
	return fortranType{sizedTypes[t.name+"*"+bytes], t.name + "*" + bytes}
}

func (r *fortranReader) ofKind(t fortranType, written sentence) fortranType {
	const longestChain = 8
	if !t.hasSizes() {
		return t
	}
	failed := r.failed // this may be the list of letters of an IMPLICIT, or no type at all
	kind := r.expressionOf(written)
	r.failed = failed
	for range longestChain {
		if kind.Kind == Name && kind.Symbol != nil && kind.Symbol.Value != nil {
			kind = kind.Symbol.Value
		}
	}
	bytes, isKnown := kind.Constant()
	isLiteral := isKnown && kind.Kind == Number
	if !isKnown {
		bytes = computedKind(kind)
	}
	if t.Type == FloatComplex {
		bytes *= 2
	}
	sized := t.ofSize(fmt.Sprint(bytes))
	if !isLiteral {
		sized.name = t.name + " of a computed kind"
	}
	if sized.Type == "" {
		sized.Type = map[Type]Type{Int: SomeInteger, Float: SomeReal, FloatComplex: "complex"}[t.Type]
	}
	return sized
}

// computedKind returns the value that the usual ways to name a kind have with the usual compilers, or 0.
func computedKind(e *Expr) int64 {
	if e.Kind == Name {
		return map[string]int64{"real32": 4, "real64": 8, "int32": 4, "int64": 8, "c_float": 4, "c_double": 8}[e.Text]
	}
	if e.Kind != Call || len(e.Args) == 0 {
		return 0
	}
	first := e.Args[0]
	if first.Kind == Keyword && first.Text == "p" {
		first = first.Args[0]
	}
	digits, isKnown := first.Constant()
	switch {
	case e.Text == "kind" && first.Kind == Number:
		return map[Type]int64{Int: 4, Long: 8, Float: 4, Double: 8}[first.LiteralType()]
	case e.Text == "selected_real_kind" && isKnown && digits > 6 && digits <= 15:
		return 8
	}
	return 0
}
