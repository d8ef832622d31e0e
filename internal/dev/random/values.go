package random

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

type value struct {
	number  float64
	isWhole bool
}

func (v value) as(t syntax.Type) value {
	switch {
	case t.IsInteger():
		return value{math.Trunc(v.number), true}
	case t == syntax.Float:
		return value{number: float64(float32(v.number))}
	}
	return value{number: v.number}
}

func truth(holds bool) value {
	if holds {
		return value{1, true}
	}
	return value{0, true}
}

// variable is a scalar, in its first element, or an array.
type variable struct {
	elements [size * size]element
	edges    *[processes][size * size]element // the copies that each process has of the others' elements
}

type element struct {
	number float64
	writes int
}

func (m *machine) variable(s *syntax.Symbol) *variable {
	all := m.locals
	if s.Owner == nil {
		all = m.globals
	}
	if all[s] == nil {
		all[s] = &variable{}
	}
	return all[s]
}

// position returns that of an element in its variable.
func (m *machine) position(e *syntax.Expr) (at int) {
	for _, subscript := range e.Args {
		i := int(m.evaluate(subscript).number)
		if i < 0 || i >= size {
			panic(fmt.Sprintf("line %d: %s is out of bounds", e.Line(), e.Source()))
		}
		at = at*size + i
	}
	return at
}

func (m *machine) evaluate(e *syntax.Expr) (v value) {
	switch e.Kind {
	case syntax.Number:
		v.number, _ = strconv.ParseFloat(strings.ReplaceAll(e.Text, "d", "e"), 64) // a string is 0
		return v.as(e.LiteralType())
	case syntax.Name, syntax.Element:
		if constant, isConstant := e.Constant(); isConstant && e.Symbol.Value != nil {
			return value{float64(constant), true}
		}
		return value{number: m.read(e)}.as(e.Symbol.Type)
	case syntax.Assign:
		return m.assign(e)
	case syntax.Conditional:
		return m.evaluate(e.Args[2-int(m.evaluate(e.Args[0]).number)])
	case syntax.Cast:
		return m.evaluate(e.Args[0]).as(syntax.Type(e.Text))
	case syntax.Call:
		return m.function(e)
	case syntax.Unary:
		return operate(e.Text, value{isWhole: true}, m.evaluate(e.Args[0]))
	case syntax.Binary:
		return operate(e.Text, m.evaluate(e.Args[0]), m.evaluate(e.Args[1]))
	}
	for _, item := range e.Args {
		v = m.evaluate(item)
	}
	return v
}

func (m *machine) assign(e *syntax.Expr) value {
	target, v := e.Args[0], value{1, true}
	if target.Kind == syntax.Name && target.Symbol.Rank() > 0 { // it is allocated
		return v
	}
	if len(e.Args) > 1 {
		v = m.evaluate(e.Args[1])
	}
	if e.Text != "=" {
		v = operate(e.Text[:1], m.evaluate(target), v)
	}
	v = v.as(target.Symbol.Type)
	m.write(target, v.number)
	return v
}

func operate(operator string, a, b value) value {
	v := value{isWhole: a.isWhole && b.isWhole}
	switch x, y := a.number, b.number; operator {
	case "+":
		v.number = x + y
	case "-":
		v.number = x - y
	case "*":
		v.number = x * y
	case "/":
		v.number = x / y
	case "%", "mod", "fmod":
		v.number = math.Mod(x, y)
	case "max":
		v.number = max(x, y)
	case "<", ">=":
		return truth(x < y == (operator == "<"))
	case ">", "<=":
		return truth(x > y == (operator == ">"))
	case "==":
		return truth(x == y)
	case "&&":
		return truth(x != 0 && y != 0)
	default:
		panic(operator + " cannot be run")
	}
	if v.isWhole {
		v.number = math.Trunc(v.number)
	}
	return v
}

func (m *machine) function(call *syntax.Expr) value {
	switch call.Text {
	case "printf", "%write":
		for _, argument := range call.Args[1:] {
			m.Printed = append(m.Printed, m.evaluate(argument).number)
		}
		return value{}
	case "fflush", "free", "%read", "%allocate", "%deallocate":
		return value{}
	}
	if callee := m.procedures[call.Text]; callee != nil {
		return m.call(callee, call.Args)
	}
	return operate(call.Text, m.evaluate(call.Args[0]), m.evaluate(call.Args[1]))
}
