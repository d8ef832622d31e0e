package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// inlines puts the expression of a C function that reads a distributed array in the place of its call in
// a parallel loop. That is safe if neither the function nor its arguments have side effects, every
// conversion is kept, and every name means at the call what it does in the function. One edit has the
// calls on one line.
func inlines(p *program.Program) (all []Proposal) {
	for _, d := range directives(p, "parallel") {
		loops, instances := program.Loops(d), p.Instances(d.Stmt)
		if d.File.Language != dvm.C || loops == nil || instances == nil {
			continue
		}
		n, seen := newNest(p, instances[0], loops), map[syntax.Span]bool{}
		syntax.Walk(n.body, func(s *syntax.Stmt) bool {
			site := &callSite{nest: n, directive: d, stmt: s}
			s.WalkExprs(func(e *syntax.Expr) bool {
				if !site.isWorthInlining(s, e) {
					return true
				}
				if !seen[e.Span] { // a macro may use its argument twice
					seen[e.Span], all = true, joinOnLine(all, site.propose(e))
				}
				return false
			})
			return true
		})
	}
	return all
}

func joinOnLine(all []Proposal, next Proposal) []Proposal {
	i := slices.IndexFunc(all, func(p Proposal) bool {
		return p.Directive == next.Directive && p.Line == next.Line && (p.Obstacle == nil) == (next.Obstacle == nil)
	})
	if i < 0 {
		return append(all, next)
	}
	all[i].Replacements = append(all[i].Replacements, next.Replacements...)
	if !slices.Contains(all[i].Names, next.Names[0]) {
		all[i].Names = append(all[i].Names, next.Names...)
	}
	return all
}

// callSite is a statement of a parallel loop, into which calls are being inlined.
type callSite struct {
	*nest
	directive *syntax.Directive
	stmt      *syntax.Stmt
	obstacle  *Obstacle
	length    int // of all text so far
}

// isWorthInlining reports whether an expression calls a function that reads a distributed array.
func (c *callSite) isWorthInlining(s *syntax.Stmt, e *syntax.Expr) bool {
	if e.Kind != syntax.Call {
		return false
	}
	callee := c.program.Callee(s, e)
	return callee != nil && slices.ContainsFunc(c.Effects(callee.Body).Accesses, isDistributed)
}

func (c *callSite) stop(reason Reason, name string) {
	c.obstacle = cmp.Or(c.obstacle, obstacle(reason, name, c.stmt.Span))
}

func (c *callSite) propose(call *syntax.Expr) Proposal {
	found := propose(Inline, c.directive, call.Text)
	found.Line, c.obstacle = int(call.Line()), doubtAbout(c.directive, c.stmt)
	effects := c.EffectsOf(c.stmt, call)
	if effects.Unknown != nil {
		c.stop(NotUnderstood, call.Text)
	}
	for _, a := range effects.Accesses {
		// In the loop, these names stand for its own copies.
		isOwn := slices.ContainsFunc(c.directive.Items("private", "reduction", "remote_access"),
			func(item *syntax.Expr) bool {
				return item.Has(func(e *syntax.Expr) bool { return c.Resolve(e.Symbol) == a.Symbol })
			}) || slices.Contains(c.indexes, a.Symbol) || a.Symbol.Rank() == 0 &&
			c.Writes(c.effects, a.Symbol) != program.No
		if a.IsWrite {
			c.stop(SideEffect, a.Symbol.Name)
		} else if a.IsInCall && isOwn {
			c.stop(NameChanges, a.Symbol.Name)
		}
	}
	if effects.Outside != nil {
		c.stop(SideEffect, call.Text)
	}
	if c.obstacle == nil {
		found.Replacements = []Replacement{replace(call.Span, c.inline(c.stmt, call, nil))}
	}
	found.Obstacle = c.obstacle
	return found
}

// inline returns the text for a call in a statement, in which some parameters have been replaced.
func (c *callSite) inline(s *syntax.Stmt, call *syntax.Expr, outer map[string]string) string {
	callee, words := c.program.Callee(s, call), syntax.Words(call.Span)
	returned := syntax.Only(callee.Body)
	if returned == nil || returned.Kind != syntax.Return || returned.Exprs == nil {
		c.stop(NoExpression, call.Text)
		return ""
	}
	body := syntax.Words(returned.Span)
	if !isCall(words, call.Text) || s.Macro(call.Text) != nil || call.File != s.File || len(body) < 3 ||
		body[0].Source() != "return" || body[len(body)-1].Source() != ";" {
		c.stop(Unwritable, "")
		return ""
	}
	arguments := splitArguments(words[2 : len(words)-1])
	if len(arguments) != len(callee.Dummies) || len(arguments) != len(call.Args) {
		c.stop(Unwritable, "")
		return ""
	}
	values := map[string]string{}
	for i, dummy := range callee.Dummies {
		text := c.rewrite(s, call.Args[i], arguments[i], outer)
		values[dummy.Name] = c.pass(s, call.Args[i], dummy, text)
	}
	body = body[1 : len(body)-1]
	c.checkNames(returned, body, values)
	text := c.rewrite(returned, returned.Exprs[0], body, values)
	return c.convert(text, typeOf(c.program, returned, returned.Exprs[0]), callee.Type, call.Text)
}

func splitArguments(words []syntax.Span) (arguments [][]syntax.Span) {
	depth, first := 0, 0
	for i, w := range words {
		depth += nestingOf(w)
		if depth == 0 && w.Source() == "," {
			arguments, first = append(arguments, words[first:i]), i+1
		}
	}
	if len(words) > 0 {
		arguments = append(arguments, words[first:])
	}
	return arguments
}

// pass returns an argument as its parameter has it.
func (c *callSite) pass(s *syntax.Stmt, argument *syntax.Expr, dummy *syntax.Symbol, text string) string {
	if dummy.Rank() == 0 {
		return c.convert(text, typeOf(c.program, s, argument), dummy.Type, dummy.Name)
	}
	array := argument.Symbol
	if argument.Kind != syntax.Name || array == nil || array.Type != dummy.Type || array.Type == "" ||
		array.Rank() != dummy.Rank() ||
		!dummy.IsDistributed && dummy.Rank() > 1 {
		c.stop(UnknownType, dummy.Name)
	}
	return text
}

// convert returns some text as an operand of a type.
func (c *callSite) convert(text string, from, to syntax.Type, name string) string {
	isName := !strings.ContainsFunc(text, func(r rune) bool { return strings.ContainsRune(" +-*/%<>=!&|^?:,~(", r) })
	if !isName || c.stmt.Macro(text) != nil && len(c.stmt.Macro(text)) > 2 {
		text = "(" + text + ")"
	}
	switch to {
	case "":
		c.stop(UnknownType, name)
	case from:
	default:
		text = "((" + string(to) + ")" + text + ")"
	}
	return text
}

// rewrite returns the words of an expression on one line, with values for some names and with its own calls inlined.
func (c *callSite) rewrite(s *syntax.Stmt, e *syntax.Expr, words []syntax.Span, values map[string]string) string {
	const longest = 20_000
	calls := map[int]*syntax.Expr{}
	e.Walk(func(e *syntax.Expr) bool {
		if c.isWorthInlining(s, e) {
			calls[e.From] = e
		}
		return true
	})
	var text strings.Builder
	for i := 0; i < len(words) && c.obstacle == nil; i++ {
		word, before := words[i].Source(), ""
		if i > 0 {
			before = words[i-1].Source()
			if words[i-1].To != words[i].From {
				text.WriteByte(' ')
			}
		}
		if call := calls[words[i].From]; call != nil {
			word = c.inline(s, call, values)
			for i+1 < len(words) && words[i].To < call.To {
				i++
			}
		} else if value, isParameter := values[word]; isParameter && before != "." && before != "->" {
			word = value
		}
		text.WriteString(word)
		c.length += len(word)
		if c.length > longest {
			c.stop(Unwritable, "")
		}
	}
	return text.String()
}

// checkNames sees that each name in a function's expression, and in its macros, means the same at the call.
func (c *callSite) checkNames(returned *syntax.Stmt, words []syntax.Span, parameters map[string]string) {
	seen := map[string]bool{}
	var check func(name string, inMacro bool)
	check = func(name string, inMacro bool) {
		_, isParameter := parameters[name]
		if isParameter && !inMacro || seen[name] {
			return
		}
		seen[name] = true
		there, here := returned.Lookup(name), c.stmt.Lookup(name)
		isSame := there == here || there != nil && here != nil && there.Link != "" && there.Link == here.Link &&
			there.IsDistributed == here.IsDistributed && there.Rank() == here.Rank()
		definition := returned.Macro(name)
		if isParameter || !isSame || name == "sizeof" || name == "#" || name == "##" || strings.HasPrefix(name, "__") ||
			!slices.Equal(definition, c.stmt.Macro(name)) {
			c.stop(NameChanges, name)
		}
		for _, word := range definition {
			check(word, true)
		}
	}
	for _, w := range words {
		check(w.Source(), false)
	}
	usesSystem := returned.Exprs[0].Has(func(e *syntax.Expr) bool {
		return (e.Kind == syntax.Call || e.Kind == syntax.Name) && returned.Lookup(e.Text) == nil
	})
	for _, header := range returned.Procedure.Unit.SystemHeaders {
		isRelevant := header == "math.h" || header == "stdlib.h" || header == "float.h" || header == "limits.h"
		if usesSystem && isRelevant && !slices.Contains(c.stmt.Procedure.Unit.SystemHeaders, header) {
			c.stop(NameChanges, header)
		}
	}
}
