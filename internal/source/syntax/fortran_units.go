package syntax

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// fortranLibrary is the Fortran units that are read together, since one may use another's modules.
type fortranLibrary struct {
	open    Opener
	readers []*fortranReader
	modules map[string][]*fortranReader // that define each
}

// fortranReader parses the sentences of one unit.
type fortranReader struct {
	parser
	library   *fortranLibrary
	unit      *Unit
	sentences []sentence // that are still to read
	modules   map[string]*programUnit
	isBegun   bool
	implied   []*Symbol // declared by their use, since the last directive began
	lastLabel string
	lastSpan  Span
	nesting   int
	*programUnit
}

// programUnit is a procedure or a module that is being read.
type programUnit struct {
	scope     *Scope
	procedure *Procedure // nil in a module
	implicit  [26]fortranType
	unknown   *Gap // why its paths or its names are not all known
	savesAll  bool
	isRunning bool // its declarations have ended
	commons   map[string][]*Symbol

	isPrivate bool            // by default
	isPublic  map[string]bool // for the names that are declared one way or the other
	uses      map[string]usage
}

// usage is what the USE statements of one module have said so far.
type usage struct{ takesAll, renames bool }

// exports reports whether a USE of the module gives a name.
func (u *programUnit) exports(name string) bool {
	if isPublic, isDeclared := u.isPublic[name]; isDeclared {
		return isPublic
	}
	return !u.isPrivate
}

func (l *fortranLibrary) add(u *Unit) {
	r := &fortranReader{library: l, unit: u, modules: map[string]*programUnit{}}
	r.symbolOf = r.lookUp
	r.gather(u.File, 0)
	for _, s := range r.sentences {
		if name := moduleName(s); name != "" {
			l.modules[name], u.HasModule = append(l.modules[name], r), true
		}
	}
	l.readers = append(l.readers, r)
}

func moduleName(s sentence) string {
	rest, isModule := s.after("module")
	name, rest := rest.name()
	if !isModule || s.isDirective || rest.code != "" || strings.HasPrefix(name, "procedure") {
		return ""
	}
	return name
}

// missingInclude stands in the place of one.
const missingInclude = "include"

func (r *fortranReader) gather(f *File, depth int) {
	sentences := r.unit.sentencesOf(f)
	if !r.unit.spend(Span{File: f}, len(f.Text)) {
		return
	}
	for _, s := range sentences {
		if s.code != "include''" || r.unit.Refusal != nil {
			r.sentences = append(r.sentences, s)
			continue
		}
		name := f.Text[s.offsets[len(s.code)-2]+1 : s.To-1]
		if included := r.unit.include(r.library.open, s.Span, name, true, depth); included != nil {
			r.gather(included, depth+1)
		} else if gap := r.unit.lack(MissingInclude, name, s.Span); gap != nil {
			s.doubt = gap
			r.sentences = append(r.sentences, s.cut(0, len(missingInclude)))
		}
	}
}

func (r *fortranReader) read() {
	if r.isBegun {
		return
	}
	r.isBegun = true
	top := &programUnit{}
	for letter := range top.implicit {
		top.implicit[letter] = fortranType{Float, "real"}
		if letter >= 'i'-'a' && letter <= 'n'-'a' {
			top.implicit[letter] = fortranType{Int, "integer"}
		}
	}
	for r.hasMore() {
		r.programUnitIn(top)
	}
}

func (r *fortranReader) hasMore() bool { return len(r.sentences) > 0 && r.unit.Refusal == nil }

func (r *fortranReader) take() sentence {
	s := r.sentences[0]
	r.sentences, r.lastLabel, r.lastSpan = r.sentences[1:], s.label, s.Span
	r.failed, r.nodes = false, 0
	return s
}

// descend counts one more level of nesting, which the caller takes back.
func (r *fortranReader) descend() {
	r.nesting++
	if r.nesting > deepestNesting {
		r.unit.refuse(r.lastSpan, fmt.Sprintf("statements are nested more than %d deep", deepestNesting))
	}
}

// programUnitIn reads one from its first sentence to its END.
func (r *fortranReader) programUnitIn(host *programUnit) {
	first := r.sentences[0]
	u := &programUnit{
		scope: &Scope{outer: host.scope}, implicit: host.implicit, unknown: host.unknown,
		commons: map[string][]*Symbol{}, isPublic: map[string]bool{}, uses: map[string]usage{},
	}
	r.programUnit = u
	p := &Procedure{Unit: r.unit, IsExternal: host.scope == nil}
	if name := moduleName(first); name != "" {
		r.take()
		r.modules[name] = u
		if r.unit.Gaps != nil { // other units use it
			u.unknown = r.unit.Gaps[0]
		}
	} else {
		u.procedure, p.IsInternal = p, host.procedure != nil
		r.heading(p)
		r.unit.Procedures = append(r.unit.Procedures, p)
		if host.scope != nil {
			host.scope.add(p.Name, &Symbol{Name: p.Name, Procedure: p, IsFunction: true, Span: first.Span})
		}
	}
	r.descend()
	for p.Body = r.block(""); r.hasMore(); p.Body = append(p.Body, r.block("")...) {
		last := r.take()
		p.Body = append(p.Body, r.empty(last))
		if last.code == "contains" {
			p.IsHost = true
			r.contained(u)
		} else if !isUnitEnd(last) {
			r.obscure(last.Span) // it ends a construct that is not open
		} else {
			break
		}
	}
	r.nesting--
	p.Doubt = u.unknown
	r.unit.Shared = append(r.unit.Shared, u.finish()...)
	p.Span = first.through(r.lastSpan)
	p.finishEntry(u.scope)
	p.adopt(p.Body, nil)
}

func (r *fortranReader) contained(host *programUnit) {
	for r.hasMore() && !isUnitEnd(r.sentences[0]) {
		r.programUnitIn(host)
	}
	r.programUnit = host
}

func isUnitEnd(s sentence) bool {
	rest, isEnd := s.after("end")
	return isEnd && !s.isDirective && s.index("=") < 0 && (rest.code == "" || slices.ContainsFunc(
		[]string{"program", "subroutine", "function", "module", "blockdata"},
		func(kind string) bool { return strings.HasPrefix(rest.code, kind) }))
}

// heading reads the first sentence of a procedure. A main program need not have one.
func (r *fortranReader) heading(p *Procedure) {
	s, resultType, isTyped := r.sentences[0], fortranType{}, false
	if s.isDirective || s.index("=") >= 0 || s.index("::") >= 0 {
		p.IsMain = true
		return
	}
	for range 3 {
		for _, prefix := range []string{"recursive", "pure", "elemental"} {
			s, _ = s.after(prefix)
		}
		if t, rest, found := r.typeOf(s); found {
			resultType, s, isTyped = t, rest, true
		}
	}
	rest, isFunction := s.after("function")
	rest, isSubroutine := rest.after("subroutine")
	if !isFunction && !isSubroutine {
		p.IsMain = !strings.HasPrefix(s.code, "blockdata")
		if !p.IsMain || strings.HasPrefix(s.code, "program") {
			r.take()
		}
		return
	}
	r.unknown = cmp.Or(r.unknown, r.take().doubt)
	p.Name, rest = rest.name()
	dummies, rest, _ := rest.bracketed()
	for _, dummy := range dummies.split(",") {
		if dummy.code != "" {
			p.Dummies = append(p.Dummies, r.declare(dummy.code, dummy.Span))
			p.Dummies[len(p.Dummies)-1].IsDummy = true
		}
	}
	if isFunction {
		name := p.Name
		if named, hasResult := rest.after("result("); hasResult {
			name, _ = named.name()
		}
		p.Result = r.declare(name, s.Span)
		p.Result.IsDummy = true // the caller reads it
		if isTyped {
			resultType.give(p.Result)
			p.Result.isTyped = true
		}
	}
}

// finish links the variables of COMMON blocks by their positions, and returns them.
func (u *programUnit) finish() (shared []*Symbol) {
	for block, members := range u.commons {
		for i, s := range members {
			s.Link = fmt.Sprintf("/%s/%d", block, i)
		}
		shared = append(shared, members...)
	}
	for _, s := range u.scope.names {
		s.IsSaved = s.IsSaved || u.savesAll && s.Owner == u.procedure
	}
	return shared
}

// use reads what follows that keyword.
func (r *fortranReader) use(s sentence) {
	if at := s.index("::"); at >= 0 {
		s = s.from(at + len("::"))
	}
	name, list := s.name()
	module := r.module(name)
	if module == nil {
		r.unknown = cmp.Or(r.unknown, r.unit.lack(MissingModule, name, s.Span))
		return
	}
	list, _ = list.after(",")
	list, isOnly := list.after("only:")
	earlier, renames := r.uses[name], list.index("=>") >= 0
	if earlier.takesAll && renames || earlier.renames && !isOnly { // the rename also holds for the other USE
		r.unknown = cmp.Or(r.unknown, NewGap(Unlisted, "a rename beside another USE of all of "+name, s.Span))
	}
	r.uses[name] = usage{takesAll: earlier.takesAll || !isOnly, renames: earlier.renames || renames}
	renamed := map[string]bool{}
	for _, item := range list.split(",") {
		local, original, isRenamed := strings.Cut(item.code, "=>")
		if !isRenamed {
			original = local
		}
		if symbol := module.scope.names[original]; symbol != nil {
			renamed[original] = true
			r.scope.add(local, symbol)
		}
	}
	r.unknown = cmp.Or(r.unknown, module.unknown)
	if isOnly || !r.unit.spend(s.Span, len(module.scope.names)/8) {
		return
	}
	for name, symbol := range module.scope.names {
		if !renamed[name] && module.exports(name) {
			r.scope.add(name, symbol)
		}
	}
}

// module returns the one with a name: of this unit, or else of the only other, or the only one beside it. It may be
// nil.
func (r *fortranReader) module(name string) *programUnit {
	if own := r.modules[name]; own != nil {
		return own
	}
	definers := r.library.modules[name]
	if len(definers) > 1 {
		definers = slices.DeleteFunc(slices.Clone(definers), func(other *fortranReader) bool {
			return path.Dir(other.unit.File.Name) != path.Dir(r.unit.File.Name)
		})
	}
	if len(definers) == 1 {
		definers[0].read()
		r.unit.Used = append(r.unit.Used, definers[0].unit)
		return definers[0].modules[name]
	}
	return nil
}
