package edit

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// widening is the order in which arithmetic converts its operands.
var widening = []syntax.Type{syntax.Int, syntax.Long, syntax.Float, syntax.Double}

// typeOf returns that of an expression in a statement, or "" if it is not sure.
func typeOf(p *program.Program, s *syntax.Stmt, e *syntax.Expr) syntax.Type {
	switch e.Kind {
	case syntax.Name, syntax.Element:
		if e.Symbol != nil && e.Symbol.Rank() == len(e.Args) {
			return e.Symbol.Type
		}
	case syntax.Number:
		return literalType(e.Text)
	case syntax.Cast:
		return syntax.Type(e.Text)
	case syntax.Conditional:
		return widest(p, s, e.Args[1:])
	case syntax.Unary, syntax.Binary:
		if slices.Contains([]string{"<", ">", "<=", ">=", "==", "!=", "&&", "||", "!"}, e.Text) {
			return syntax.Int
		}
		if e.Kind == syntax.Binary && strings.Contains("+-*/%", e.Text) || e.Text == "-" || e.Text == "+" {
			return widest(p, s, e.Args)
		}
	case syntax.Call:
		return resultType(p, s, e)
	}
	return ""
}

func literalType(text string) syntax.Type {
	switch rest := strings.TrimLeft(text, "0123456789.eE+-"); {
	case strings.Trim(text, "0123456789") == "" && len(text) < len("2147483647"):
		return syntax.Int
	case !strings.ContainsAny(text[:len(text)-len(rest)], ".eE"):
	case rest == "":
		return syntax.Double
	case rest == "f" || rest == "F":
		return syntax.Float
	}
	return ""
}

func widest(p *program.Program, s *syntax.Stmt, all []*syntax.Expr) syntax.Type {
	most := 0
	for _, e := range all {
		width := slices.Index(widening, typeOf(p, s, e))
		if width < 0 {
			return ""
		}
		most = max(most, width)
	}
	return widening[most]
}

func resultType(p *program.Program, s *syntax.Stmt, call *syntax.Expr) syntax.Type {
	isOneOf := func(names string) bool { return slices.Contains(strings.Fields(names), call.Text) }
	switch callee, inC := p.Callee(s, call), call.File.Language == dvm.C; {
	case callee != nil:
		return callee.Type
	case inC && isOneOf("fabs sqrt pow exp log sin cos tan fmax fmin floor ceil"):
		return syntax.Double
	case inC && isOneOf("abs"), !inC && isOneOf("int nint"):
		return syntax.Int
	case !inC && isOneOf("abs max min mod"):
		return widest(p, s, call.Args)
	}
	return ""
}
