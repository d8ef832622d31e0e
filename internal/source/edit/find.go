package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// Obstacle is why an edit is not proved safe, or may not pay.
type Obstacle struct {
	Reason Reason
	Name   string      // of what it is about, if any
	Gap    *syntax.Gap // for NotUnderstood
	syntax.Span
}

// Reason is the kind of an obstacle.
type Reason string

// The reasons.
const (
	NotUnderstood   Reason = "unknown"
	SideEffect      Reason = "side_effect" // it changes Name
	ActsOutside     Reason = "outside"     // it has input, output or a directive
	Jump            Reason = "jump"
	Triangular      Reason = "bounds"
	Dependence      Reason = "dependence"
	Overlap         Reason = "overlap"
	CarriedScalar   Reason = "carried"
	LacksClause     Reason = "lacks_clause" // the directive lacks the reduction of Name
	SinglePrecision Reason = "single_precision"
	TakesNaN        Reason = "nan"
	Ties            Reason = "ties" // it finds the place of an extreme
	UsedLater       Reason = "used_later"
	NothingReduced  Reason = "nothing_reduced"
	NotLocal        Reason = "not_local"
	MayNotExist     Reason = "may_not_exist" // the element of Name that the loop would be mapped on
	NoExpression    Reason = "no_expression"
	NameChanges     Reason = "name_changes"
	UnknownType     Reason = "unknown_type"
	RepeatsCall     Reason = "repeats_call"
	MovesCall       Reason = "moves_call"
	Unwritable      Reason = "layout" // it is written through a macro, or in a way that the edit cannot keep
	SharedFile      Reason = "shared"
	OutsideFolder   Reason = "outside_folder"
)

func obstacle(reason Reason, name string, at syntax.Span) *Obstacle {
	return &Obstacle{Reason: reason, Name: name, Span: at}
}

// unknown returns the obstacle for the first of some gaps, or nil if there is none.
func unknown(gaps ...*syntax.Gap) *Obstacle {
	if gap := cmp.Or(gaps...); gap != nil {
		return &Obstacle{Reason: NotUnderstood, Gap: gap, Span: gap.Span}
	}
	return nil
}

// Find returns the proposals for some programs, by file and line. An edit of a file that several
// programs share must be safe in all of them.
func Find(programs ...*program.Program) (all []Proposal) {
	votes, uses := map[string]int{}, map[place]int{}
	for _, p := range programs {
		for _, found := range slices.Concat(inlines(p), reductions(p), orders(p), renewals(p)) {
			key := found.key()
			if votes[key] == 0 {
				all = append(all, found)
			}
			votes[key]++
		}
		for _, d := range p.Directives {
			uses[placeOf(d)]++
		}
	}
	for i := range all {
		all[i].settle(votes[all[i].key()] >= uses[placeOf(all[i].Directive)])
	}
	slices.SortStableFunc(all, func(a, b Proposal) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), a.Line-b.Line)
	})
	return all
}

// place is that of a directive, under whatever name its file was read.
type place struct {
	source string
	from   int
}

func placeOf(d *syntax.Directive) place { return place{d.File.OwnName, d.From} }

func (p Proposal) key() string {
	if p.Obstacle != nil {
		return p.Name() + string(p.Obstacle.Reason)
	}
	return fmt.Sprint(p.Name(), p.Replacements)
}

// settle withholds an edit unless each use of its file, in every program, proposes the same.
func (p *Proposal) settle(isUnanimous bool) {
	d := p.Directive
	// Apply tells the language by the name.
	isForeign := dvm.LanguageOf(p.Source) == dvm.NoLanguage ||
		dvm.LanguageOf(p.Source).IsFortran() != d.File.Language.IsFortran()
	switch {
	case p.Obstacle != nil:
	case !isUnanimous || isForeign:
		p.Obstacle = obstacle(SharedFile, "", d.Span)
	case strings.HasPrefix(p.Source, "../"):
		p.Obstacle = obstacle(OutsideFolder, "", d.Span)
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
	return Proposal{Change: Change{Kind: kind, Source: d.File.OwnName, Line: int(d.Line()), Names: names}, Directive: d}
}

// directives returns those with a keyword that are statements.
func directives(p *program.Program, keyword string) []*syntax.Directive {
	return slices.DeleteFunc(slices.Clone(p.Directives), func(d *syntax.Directive) bool {
		return d.Keyword() != keyword || d.Stmt == nil || d.Stmt.Directive != d || d.Stmt.Procedure == nil
	})
}

func replace(at syntax.Span, text string) Replacement {
	return Replacement{From: at.From, To: at.To, Text: []byte(text)}
}
