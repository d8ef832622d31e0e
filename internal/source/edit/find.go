package edit

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Proposal is an edit that would pay. With an obstacle it has no replacements.
type Proposal struct {
	Change
	Obstacle  *Obstacle
	Directive *syntax.Directive // of its loop
}

// Obstacle is why an edit is not proved safe.
type Obstacle struct {
	Reason Reason
	Name   string // of what it is about, if any
	Line   int64
}

// Reason is the kind of an obstacle.
type Reason string

// The reasons.
const (
	NotUnderstood Reason = "unknown"     // a statement, or a call of what is not available
	UnknownPaths  Reason = "unknown_use" // what is not available may use the edges
	SideEffect    Reason = "side_effect"
	Jump          Reason = "jump"
	Triangular    Reason = "bounds"
	Dependence    Reason = "dependence"
	Overlap       Reason = "overlap"
	CarriedScalar Reason = "carried"
	UsedLater     Reason = "used_later"
	NotLocal      Reason = "not_local"
	NoExpression  Reason = "no_expression"
	NameChanges   Reason = "name_changes"
	UnknownType   Reason = "unknown_type"
	Unwritable    Reason = "layout" // it is written through a macro, or in a way that the edit cannot keep
	SharedFile    Reason = "shared"
)

func obstacle(reason Reason, name string, at syntax.Span) *Obstacle {
	return &Obstacle{Reason: reason, Name: name, Line: at.Line()}
}

// Find returns the proposals for some programs, by file and line. An edit of a file that several
// programs share must be safe in all of them.
func Find(programs ...*program.Program) (all []Proposal) {
	votes := map[string][]Proposal{}
	for _, p := range programs {
		for _, found := range slices.Concat(inlines(p), reductions(p), orders(p), renewals(p)) {
			key := found.key()
			if votes[key] == nil {
				all = append(all, found)
			}
			votes[key] = append(votes[key], found)
		}
	}
	for i := range all {
		all[i].settle(votes[all[i].key()], programs)
	}
	slices.SortStableFunc(all, func(a, b Proposal) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), a.Line-b.Line)
	})
	return all
}

func (p Proposal) key() string {
	if p.Obstacle != nil {
		return p.Name() + string(p.Obstacle.Reason)
	}
	return p.Name()
}

// settle withholds an edit unless each use of its file, in every program, proposes the same.
func (p *Proposal) settle(votes []Proposal, programs []*program.Program) {
	uses, d := 0, p.Directive
	for _, each := range programs {
		for _, other := range each.Directives {
			if other.Span == d.Span {
				uses++
			}
		}
	}
	// Apply tells the language by the name.
	isForeign := dvm.LanguageOf(p.Source) == dvm.NoLanguage ||
		dvm.LanguageOf(p.Source).IsFortran() != d.File.Language.IsFortran()
	if p.Obstacle == nil && (len(votes) < uses || isForeign) {
		p.Obstacle = obstacle(SharedFile, "", d.Span)
	}
	if p.Obstacle != nil {
		p.Replacements = nil
	}
}

// Safe returns the changes of the proposals that have no obstacle.
func Safe(proposals []Proposal) (changes []Change) {
	for _, p := range proposals {
		if p.Obstacle == nil {
			changes = append(changes, p.Change)
		}
	}
	return changes
}

func propose(kind Kind, d *syntax.Directive, names ...string) Proposal {
	return Proposal{Change: Change{Kind: kind, Source: d.File.Name, Line: int(d.Line()), Names: names}, Directive: d}
}

// directives returns those with a keyword that are statements.
func directives(p *program.Program, keyword string) []*syntax.Directive {
	return slices.DeleteFunc(slices.Clone(p.Directives), func(d *syntax.Directive) bool {
		return d.Keyword() != keyword || d.Stmt == nil || d.Stmt.Directive != d || d.Stmt.Procedure == nil
	})
}

// doubtAbout returns an obstacle if a directive, or one of its loops, may not be what it seems.
func doubtAbout(d *syntax.Directive, loops ...*syntax.Stmt) *Obstacle {
	if d.IsBroken || d.Stmt.IsDoubtful || slices.ContainsFunc(loops, func(s *syntax.Stmt) bool {
		return s.IsDoubtful || s.File != d.File
	}) {
		return obstacle(NotUnderstood, "", d.Span)
	}
	return nil
}

func replace(at syntax.Span, text string) Replacement {
	return Replacement{From: at.From, To: at.To, Text: []byte(text)}
}
