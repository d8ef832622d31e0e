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
// conversion is kept, and every name means at the call what it does in the function. It pays unless it
// repeats a call. One edit has the calls on one line.
func inlines(p *program.Program) (all []Proposal) {
	for _, d := range directives(p, "parallel") {
		if d.File.Language != dvm.C {
			continue
		}
		n := p.Nest(d)
		var found, joined []Proposal
		places := map[syntax.Span]int{} // a macro may use its argument twice, and the edit must suit each use
		syntax.Walk(n.Body, func(s *syntax.Stmt) bool {
			site := &callSite{program: p, nest: n, stmt: s}
			s.WalkExprs(func(e *syntax.Expr) bool {
				if !site.isWorthInlining(s, e) {
					return true
				}
				next := site.propose(e)
				if place, isSeen := places[e.Span]; !isSeen {
					places[e.Span], found = len(found), append(found, next)
				} else if next.Obstacle != nil {
					found[place] = next
				}
				return false
			})
			return true
		})
		for _, next := range found {
			joined = joinOnLine(joined, next)
		}
		all = append(all, joined...)
	}
	return all
}

func joinOnLine(all []Proposal, next Proposal) []Proposal {
	i := slices.IndexFunc(all, func(p Proposal) bool {
		return p.Line == next.Line && (p.Obstacle == nil) == (next.Obstacle == nil)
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
	program  *program.Program
	nest     *program.Nest
	stmt     *syntax.Stmt
	obstacle *Obstacle
	length   int // of all text so far
}

// value is the text that stands for a parameter, or for a variable of the function.
type value struct {
	text string
	call string // the name of one that it has, if any
	uses int
}

type values map[string]*value

// isWorthInlining reports whether an expression calls a function that reads a distributed array.
func (c *callSite) isWorthInlining(s *syntax.Stmt, e *syntax.Expr) bool {
	if e.Kind != syntax.Call {
		return false
	}
	callee := c.program.Callee(s, e)
	return callee != nil && c.program.UsesDistributedArray(callee)
}

func (c *callSite) stop(reason Reason, name string) {
	c.obstacle = cmp.Or(c.obstacle, obstacle(reason, name, c.stmt.Span))
}

func (c *callSite) propose(call *syntax.Expr) Proposal {
	found := propose(Inline, c.nest.Directive, call.Text)
	found.Line, c.obstacle = int(call.Line()), unknown(c.nest.Gaps...)
	accesses, actsOutside := c.program.AccessesOf(c.stmt, call)
	for _, a := range accesses {
		if a.IsWrite {
			c.stop(SideEffect, a.Symbol.Name)
		}
	}
	for _, a := range accesses {
		if a.IsInCall && c.hasOwnCopy(a.Symbol) || c.isAssignedBeside(call, a.Symbol) {
			c.stop(NameChanges, a.Symbol.Name)
		}
	}
	if actsOutside {
		c.stop(ActsOutside, "")
	}
	if call.File != c.nest.Directive.File || c.stmt.Procedure.Unit.IsQuoted(call.Span) {
		c.stop(Unwritable, "")
	}
	if c.obstacle == nil {
		found.Replacements = []Replacement{replace(call.Span, c.inline(c.stmt, call, nil))}
	}
	found.Obstacle = cmp.Or(c.obstacle, unknown(c.nest.Unfit(accesses)))
	return found
}

// hasOwnCopy reports whether a name stands for something else in the loop than in a function that it calls.
func (c *callSite) hasOwnCopy(s *syntax.Symbol) bool {
	isIt := func(e *syntax.Expr) bool { return c.program.Identity(e.Symbol) == s }
	isListed := c.stmt.Around(func(outer *syntax.Stmt) bool {
		return outer.Directive != nil &&
			slices.ContainsFunc(outer.Directive.Items("private", "reduction", "remote_access"),
				func(item *syntax.Expr) bool { return item.Has(isIt) })
	}) != nil
	return isListed || c.nest.Position(s) >= 0 || s.Rank() == 0 && !c.nest.IsSteady(s)
}

// isAssignedBeside reports whether the statement assigns a variable in no fixed order with a call.
func (c *callSite) isAssignedBeside(call *syntax.Expr, s *syntax.Symbol) (found bool) {
	c.stmt.WalkExprs(func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Assign && c.program.Identity(e.Args[0].Symbol) == s &&
			c.stmt.Declared == nil && !e.Has(func(e *syntax.Expr) bool { return e.Span == call.Span })
		return true
	})
	return found
}

// inline returns the text for a call in a statement, in which some names have been replaced.
func (c *callSite) inline(s *syntax.Stmt, call *syntax.Expr, outer values) string {
	callee, words := c.program.Callee(s, call), syntax.Words(call.Span)
	if !isCall(words, call.Text) || s.Macro(call.Text) != nil || call.File != s.File {
		c.stop(Unwritable, "")
		return ""
	}
	arguments := splitAtCommas(words[2 : len(words)-1])
	if len(arguments) != len(callee.Dummies) || len(arguments) != len(call.Args) {
		c.stop(Unwritable, "")
		return ""
	}
	own := values{}
	for i, dummy := range callee.Dummies {
		own[dummy.Name] = c.valueOf(s, call.Args[i], arguments[i], outer, dummy)
	}
	for i, s := range callee.Body {
		if s.Kind == syntax.Return && s.Exprs != nil && i == len(callee.Body)-1 {
			return c.result(s, own)
		}
		c.assign(s, own)
	}
	c.stop(NoExpression, call.Text)
	return ""
}

// assign notes the values that a statement of the function gives to its variables.
func (c *callSite) assign(s *syntax.Stmt, own values) {
	if s.Kind != syntax.Simple || s.IsOptional {
		c.stop(NoExpression, s.Procedure.Name)
		return
	}
	words := syntax.Words(s.Span)
	parts := slices.DeleteFunc(splitAtCommas(words[:max(len(words)-1, 0)]), func(part []syntax.Span) bool {
		return !slices.ContainsFunc(part, isEqualsSign)
	})
	if len(parts) != len(s.Exprs) || words[len(words)-1].Source() != ";" {
		c.stop(Unwritable, "")
		return
	}
	for i, e := range s.Exprs {
		if e.Text != "=" || e.Args[0].Kind != syntax.Name || e.Args[0].Symbol.Owner != s.Procedure ||
			e.Args[0].Symbol.IsSaved || e.Args[0].Symbol.Rank() > 0 {
			c.stop(NoExpression, s.Procedure.Name)
			return
		}
		written := parts[i][slices.IndexFunc(parts[i], isEqualsSign)+1:]
		c.check(s, e.Args[1], written, own)
		own[e.Args[0].Text] = c.valueOf(s, e.Args[1], written, own, e.Args[0].Symbol)
	}
}

func isEqualsSign(word syntax.Span) bool { return word.Source() == "=" }

func (c *callSite) result(returned *syntax.Stmt, own values) string {
	words := syntax.Words(returned.Span)
	if len(words) < 3 || words[0].Source() != "return" || words[len(words)-1].Source() != ";" || returned.IsOptional {
		c.stop(Unwritable, "")
		return ""
	}
	e, words := returned.Exprs[0], words[1:len(words)-1]
	c.check(returned, e, words, own)
	if returned.Procedure.Result.Rank() > 0 {
		c.stop(UnknownType, returned.Procedure.Name)
	}
	return c.valueOf(returned, e, words, own, returned.Procedure.Result).text
}

// check sees that an expression of the function may stand in the loop, and repeats no call through its names.
func (c *callSite) check(s *syntax.Stmt, e *syntax.Expr, words []syntax.Span, own values) {
	c.checkNames(s, e, words, own)
	e.Walk(func(e *syntax.Expr) bool {
		if e.Kind == syntax.Assign {
			c.stop(NoExpression, s.Procedure.Name)
		}
		if v := own[e.Text]; v != nil && e.Kind == syntax.Name {
			v.uses++
			if v.uses > 1 && v.call != "" {
				c.stop(RepeatsCall, v.call)
			}
		}
		return true
	})
	c.obstacle = cmp.Or(c.obstacle, unknown(c.program.Unmovable(s, e)))
}

// valueOf returns an expression as a variable or a function has it that it is given to.
func (c *callSite) valueOf(
	s *syntax.Stmt, e *syntax.Expr, words []syntax.Span, known values, to *syntax.Symbol,
) *value {
	v := &value{text: c.rewrite(s, e, words, known)}
	e.Walk(func(e *syntax.Expr) bool {
		if other := known[e.Text]; other != nil && e.Kind == syntax.Name {
			v.call = cmp.Or(v.call, other.call)
		} else if e.Kind == syntax.Call {
			v.call = cmp.Or(v.call, e.Text)
		}
		return true
	})
	if to.Rank() > 0 {
		if array := e.Symbol; e.Kind != syntax.Name || array == nil || array.Type != to.Type || array.Type == "" ||
			array.Rank() != to.Rank() || array.IsDistributed != to.IsDistributed || !to.IsDistributed && to.Rank() > 1 {
			c.stop(UnknownType, to.Name)
		}
		return v
	}
	// A macro may stand for any text, so only one word that is itself an operand goes without parentheses.
	isOperand := len(words) == 1 && (known[words[0].Source()] != nil || e.Args == nil && e.Kind != syntax.Call &&
		(s.Macro(words[0].Source()) == nil || e.Kind == syntax.Number))
	if !isOperand || e.Kind == syntax.Number && strings.ContainsAny(e.Text[len(e.Text)-1:], "eE") { // 0xE+1 is one word
		v.text = "(" + v.text + ")"
	}
	if to.Type == "" {
		c.stop(UnknownType, to.Name)
	} else if to.Type != c.program.TypeOf(s, e) || e.Has(isRealSetting) {
		c.obstacle = cmp.Or(c.obstacle, unknown(c.program.UnmovableType(to)))
		v.text = "((" + string(to.Type) + ")" + v.text + ")"
	}
	return v
}

// isRealSetting reports whether an expression is a fraction that flags may set, perhaps to a whole number.
func isRealSetting(e *syntax.Expr) bool {
	return e.Symbol != nil && e.Symbol.IsSetting && e.Symbol.Type.IsReal()
}

// rewrite returns the words of an expression on one line, with values for some names and with its own calls inlined.
func (c *callSite) rewrite(s *syntax.Stmt, e *syntax.Expr, words []syntax.Span, known values) string {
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
		word := words[i].Source()
		if i > 0 && words[i-1].To != words[i].From {
			text.WriteByte(' ')
		}
		if call := calls[words[i].From]; call != nil {
			word = c.inline(s, call, known)
			for i+1 < len(words) && words[i].To < call.To {
				i++
			}
		} else if v := known[word]; v != nil {
			word = v.text
		}
		text.WriteString(word)
		c.length += len(word)
		if c.length > longest || word == "#" {
			c.stop(Unwritable, "")
		}
	}
	return text.String()
}
