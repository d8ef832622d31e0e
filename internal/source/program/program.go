// Package program is a DVM program as a whole: its files and procedures, how its arrays are
// distributed, what each statement reads and writes, and which shadow edges are fresh where.
// What was not understood is unknown, and unknown is never taken for safe.
package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Answer is to a question about a program.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	No
	Yes
)

// String returns the answer as a word.
func (a Answer) String() string { return [...]string{"unknown", "no", "yes"}[a] }

// Program is the units that are linked into one executable. It is for one goroutine.
type Program struct {
	Units      []*syntax.Unit
	Main       *syntax.Procedure // nil if it is not available
	Directives []*syntax.Directive

	procedures []*syntax.Procedure
	external   map[string]*syntax.Procedure // nil for a name that several have
	linked     map[string]*syntax.Symbol
	byFile     map[*syntax.File][]*syntax.Stmt // in the order of their beginnings
	clauses    map[string]bool                 // that its directives have
	files      map[*syntax.File]bool
	doubts     map[*syntax.Symbol]*syntax.Gap // of any declaration of a shared variable
	unitGaps   map[*syntax.Unit][]*syntax.Gap
	survey
	answers
}

// answers are worked out when they are first asked for.
type answers struct {
	statementGaps map[*syntax.Stmt][]*syntax.Gap
	symbolGaps    map[*syntax.Symbol][]*syntax.Gap
	graphs        map[*syntax.Procedure]*graph
	summaries     map[*syntax.Procedure]*effects
	scalarUses    map[*syntax.Procedure]*scalarUses
	shared        *sharedUses
	liveRanges    map[*syntax.Symbol]liveRange
	nests         map[*syntax.Directive]*Nest
	unallocated   map[allocation]map[*node]bool // the nodes that some path reaches without it
	released      map[allocation]map[*node]bool // and those that one reaches after its release
	paths         *flow
	edges         *edgeFlow
}

// Read returns the programs that some files make up: one for each main program, or else one of all.
func Read(files []*syntax.File, open syntax.Opener) (programs []*Program) {
	units, isIncluded := syntax.Read(files, open), map[*syntax.File]bool{}
	for _, u := range units {
		for _, f := range u.Includes {
			isIncluded[f] = isIncluded[f] || f != u.File
		}
	}
	var mains, others []*syntax.Unit
	for _, u := range units {
		switch {
		case isIncluded[u.File] && u.Refusal == nil:
		case hasMain(u):
			mains = append(mains, u)
		default:
			others = append(others, u)
		}
	}
	if len(mains) < 2 {
		return []*Program{link(append(mains, withoutTwins(others)...))}
	}
	libraries, isUsed := map[string]*Program{}, map[*syntax.Unit]bool{}
	for _, main := range mains {
		folder := path.Dir(main.File.Name)
		if libraries[folder] == nil {
			libraries[folder] = link(withoutTwins(nearest(others, folder)))
		}
		programs = append(programs, link(libraries[folder].neededBy(main)))
		for _, u := range programs[len(programs)-1].Units {
			isUsed[u] = true
		}
	}
	if unused := slices.DeleteFunc(others, func(u *syntax.Unit) bool { return isUsed[u] }); len(unused) > 0 {
		programs = append(programs, link(withoutTwins(unused)))
	}
	noteForeignCallers(programs)
	return programs
}

func hasMain(u *syntax.Unit) bool {
	return slices.ContainsFunc(u.Procedures, func(p *syntax.Procedure) bool { return p.IsMain })
}

// nearest returns the units within a folder, or all if it has none.
func nearest(units []*syntax.Unit, folder string) []*syntax.Unit {
	within := slices.DeleteFunc(slices.Clone(units), func(u *syntax.Unit) bool {
		return !strings.HasPrefix(u.File.Name, folder+"/")
	})
	if len(within) == 0 {
		return units
	}
	return within
}

// neededBy returns a unit with those of the program that it calls or uses, through further calls.
func (p *Program) neededBy(main *syntax.Unit) []*syntax.Unit {
	units, own, isNeeded := []*syntax.Unit{main}, map[string]bool{}, map[*syntax.Unit]bool{main: true}
	for _, procedure := range main.Procedures {
		own[procedure.Name] = true
	}
	for i := 0; i < len(units); i++ {
		for _, used := range units[i].Used {
			if !isNeeded[used] && !hasMain(used) {
				units, isNeeded[used] = append(units, used), true
			}
		}
		for _, procedure := range units[i].Procedures {
			eachCall(procedure.Body, func(s *syntax.Stmt, call *syntax.Expr) {
				if callee := p.Callee(s, call); callee != nil && !own[call.Text] && !isNeeded[callee.Unit] {
					units, isNeeded[callee.Unit] = append(units, callee.Unit), true
				}
			})
		}
	}
	return units
}

func eachCall(body []*syntax.Stmt, visit func(s *syntax.Stmt, call *syntax.Expr)) {
	syntax.WalkAll(body, func(s *syntax.Stmt) {
		s.WalkExprs(func(e *syntax.Expr) bool {
			if e.Kind == syntax.Call {
				visit(s, e)
			}
			return true
		})
	})
}

func link(units []*syntax.Unit) *Program {
	p := &Program{
		Units: units, external: map[string]*syntax.Procedure{}, linked: map[string]*syntax.Symbol{},
		byFile: map[*syntax.File][]*syntax.Stmt{}, files: map[*syntax.File]bool{}, clauses: map[string]bool{},
		doubts: map[*syntax.Symbol]*syntax.Gap{}, unitGaps: map[*syntax.Unit][]*syntax.Gap{}, survey: newSurvey(),
		answers: answers{
			statementGaps: map[*syntax.Stmt][]*syntax.Gap{}, symbolGaps: map[*syntax.Symbol][]*syntax.Gap{},
			graphs: map[*syntax.Procedure]*graph{}, summaries: map[*syntax.Procedure]*effects{},
			scalarUses: map[*syntax.Procedure]*scalarUses{}, liveRanges: map[*syntax.Symbol]liveRange{},
			unallocated: map[allocation]map[*node]bool{}, released: map[allocation]map[*node]bool{},
			nests: map[*syntax.Directive]*Nest{},
		},
	}
	for _, u := range units {
		in := inspector{Program: p}
		in.unit(u)
		p.unitGaps[u], p.files[u.File] = in.gaps, true
		for _, f := range u.Includes {
			p.files[f] = true
		}
		p.Directives, p.procedures = append(p.Directives, u.Directives...), append(p.procedures, u.Procedures...)
	}
	for _, d := range p.Directives {
		for _, c := range d.Clauses {
			p.clauses[c.Name] = true
		}
	}
	for _, procedure := range p.procedures {
		if procedure.IsMain {
			p.Main = cmp.Or(p.Main, procedure)
		}
		if _, isTaken := p.external[procedure.Name]; isTaken && procedure.IsExternal {
			p.external[procedure.Name] = nil
		} else if procedure.IsExternal {
			p.external[procedure.Name] = procedure
		}
		syntax.Walk(procedure.Body, func(s *syntax.Stmt) bool {
			p.byFile[s.File] = append(p.byFile[s.File], s)
			return true
		})
	}
	for _, all := range p.byFile {
		slices.SortStableFunc(all, func(a, b *syntax.Stmt) int { return a.From - b.From })
	}
	p.linkSymbols()
	p.surveyAll()
	return p
}

// linkSymbols finds one symbol for each shared variable. Where its declarations disagree, nothing is sure of it.
func (p *Program) linkSymbols() {
	blockOf := func(s *syntax.Symbol) string { return strings.TrimRight(s.Link, "0123456789") }
	var all []*syntax.Symbol
	for _, u := range p.Units {
		all = append(all, u.Shared...)
	}
	for _, s := range all {
		if known := p.linked[s.Link]; known == nil || weightOf(s) > weightOf(known) {
			p.linked[s.Link] = s
		}
	}
	isUneven := map[string]bool{}
	for _, s := range all {
		chosen := p.linked[s.Link]
		p.doubts[chosen] = cmp.Or(p.doubts[chosen], s.Doubt)
		if s.IsAliased || s.IsDistributed != chosen.IsDistributed || s.Rank() != chosen.Rank() {
			p.escaped[chosen] = true
		}
		if s.Placement != nil && !sameWords(s.Placement, chosen.Placement) {
			p.doubts[chosen] = syntax.NewGap(syntax.UnknownPlacement, s.Name, s.Placement.Span)
		}
		if strings.HasPrefix(s.Link, "/") && (s.Type != chosen.Type || s.Type == "" || !p.sameShape(s, chosen)) {
			isUneven[blockOf(s)] = true
		}
	}
	for _, s := range p.linked {
		p.escaped[s] = p.escaped[s] || isUneven[blockOf(s)]
	}
}

// weightOf ranks the declarations of a variable by how much they say.
func weightOf(s *syntax.Symbol) int64 { return 2*number(s.Placement != nil) + number(!s.Has("extern")) }

// sameWords reports whether two declarations of an array place it alike. Their names may differ.
func sameWords(a, b *syntax.Directive) bool {
	var same func(a, b *syntax.Expr) bool
	same = func(a, b *syntax.Expr) bool { return a.Text == b.Text && slices.EqualFunc(a.Args, b.Args, same) }
	return slices.EqualFunc(a.Items("distribute", "align", "with"), b.Items("distribute", "align", "with"),
		func(a, b *syntax.Expr) bool { return slices.EqualFunc(a.Args, b.Args, same) })
}

// Identity returns the one symbol that stands for a variable in all files, and in every Access. It may be nil.
func (p *Program) Identity(s *syntax.Symbol) *syntax.Symbol {
	if s == nil || s.Link == "" {
		return s
	}
	return cmp.Or(p.linked[s.Link], s)
}

// Language returns that of the main program, or of the first file.
func (p *Program) Language() dvm.Language {
	if len(p.Units) == 0 {
		return dvm.NoLanguage
	}
	return p.Units[0].File.Language
}

// Has reports whether a file is part of the program.
func (p *Program) Has(f *syntax.File) bool { return p.files[f] }

// IsWhole reports whether the main program, all that it calls and all that they include are available.
func (p *Program) IsWhole() bool { return p.Lacks() == 0 }

// Lacks returns how many things keep the program from being whole.
func (p *Program) Lacks() int {
	count := len(p.missing) + int(number(p.Main == nil))
	for _, u := range p.Units {
		count += int(number(u.LacksFiles || u.Refusal != nil))
	}
	return count
}

// Uses reports whether any directive has a clause with one of the names.
func (p *Program) Uses(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.clauses[name] })
}

// DistributesNothing reports whether the program has parallel loops but surely no distributed array.
// Every process then does all the work.
func (p *Program) DistributesNothing() bool {
	return p.Main != nil && p.Uses("parallel") && !p.Uses("array", "template", "distribute", "align", "inherit",
		"on") &&
		!slices.ContainsFunc(p.Units, func(u *syntax.Unit) bool {
			return u.Refusal != nil || slices.ContainsFunc(u.Headers,
				func(h string) bool { return strings.HasPrefix(h, "mpi") })
		}) && !p.callsMPI
}

// Statements returns those of a file, in the order of their beginnings.
func (p *Program) Statements(f *syntax.File) []*syntax.Stmt { return p.byFile[f] }

// At returns the statements that begin on a line of a file, the outermost first.
func (p *Program) At(f *syntax.File, line int64) []*syntax.Stmt {
	all := p.byFile[f]
	find := func(line int64) int {
		i, _ := slices.BinarySearchFunc(all, line, func(s *syntax.Stmt, line int64) int {
			return cmp.Compare(s.Line(), line)
		})
		return i
	}
	return all[find(line):find(line+1)]
}

// Parallel returns the PARALLEL directive that holds a line, or stands just before it, or nil.
func (p *Program) Parallel(f *syntax.File, line int64) *syntax.Directive {
	const longest = 50 // lines of a directive
	for first := line; first > max(line-longest, 0); first-- {
		for _, s := range p.At(f, first) {
			if s.IsDirective("parallel") && line <= s.Directive.EndLine()+1 {
				return s.Directive
			}
		}
	}
	return nil
}

// Procedures returns those of all its units.
func (p *Program) Procedures() []*syntax.Procedure { return p.procedures }
