package syntax

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Type is that of a value, in the same words for both languages: as C spells it, where C has it. It is
// empty for a structure, and where it is unknown.
type Type string

// The types that have names here.
const (
	Int           Type = "int"
	Long          Type = "long"
	Float         Type = "float"
	Double        Type = "double"
	LongDouble    Type = "long double"
	FloatComplex  Type = "float complex"
	DoubleComplex Type = "double complex"
	Logical       Type = "logical"
	Character     Type = "character"
	// Of these two, the kind is unknown.
	SomeInteger Type = "integer"
	SomeReal    Type = "real"
)

// IsReal reports whether the type is a floating-point one, and not complex.
func (t Type) IsReal() bool { return t == Float || t == Double || t == LongDouble || t == SomeReal }

// IsComplex reports whether the type is.
func (t Type) IsComplex() bool { return strings.HasSuffix(string(t), "complex") }

// IsInteger reports whether the type is an integer one.
func (t Type) IsInteger() bool {
	return t != "" && t != Logical && t != Character && !t.IsReal() && !t.IsComplex()
}

var standardNames = strings.NewReplacer("_Bool", "bool", "_Complex", "complex")

// basicType returns the one name of a C type that some keywords give, in whatever order.
func basicType(words []string) string {
	var named []string
	for _, word := range []string{"unsigned", "long", "void", "char", "short", "float", "double", "_Bool", "_Complex"} {
		for _, given := range words {
			if given == word {
				named = append(named, word)
			}
		}
	}
	return cmp.Or(standardNames.Replace(strings.Join(named, " ")), string(Int))
}

// literalType returns that of a number as it is written.
func literalType(text string, language dvm.Language) Type {
	if !isDigit(text[0]) && (text[0] != '.' || len(text) < 2 || !isDigit(text[1])) {
		return ""
	}
	if _, err := strconv.ParseInt(text, 0, 32); err == nil && !strings.Contains(text, "_") {
		return Int
	}
	text = strings.ToLower(text)
	suffix := strings.TrimLeft(text, "0123456789.e+-")
	isWhole := !strings.ContainsAny(text[:len(text)-len(suffix)], ".e")
	inC := language == dvm.C
	switch {
	case isWhole && (inC && suffix == "l" || !inC && suffix == "_8"):
		return Long
	case !inC && suffix != "" && suffix[0] == 'd', !isWhole && (inC && suffix == "" || !inC && suffix == "_8"):
		return Double
	case !isWhole && (inC && suffix == "f" || !inC && suffix == ""):
		return Float
	}
	return ""
}

// LiteralType returns that of a Number, or "" if it is of no usual type.
func (e *Expr) LiteralType() Type { return literalType(e.Text, e.File.Language) }
