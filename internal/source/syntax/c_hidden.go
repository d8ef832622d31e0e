package syntax

import "cmp"

// Text that only other flags of the compiler would keep is read too, so that it need not count as
// unknown. It declares nothing for the text that is kept, but casts doubt on every name that it declares.

// hiding is the state of reading such text.
type hiding struct {
	position int // among the tokens that are kept
	scope    *Scope
}

// position returns that of the next token among those that are kept.
func (r *cReader) position() int {
	if r.hiding != nil {
		return r.hiding.position
	}
	return r.at
}

// skipped reads some hidden text as statements.
func (r *cReader) skipped(text *hiddenText) *Stmt {
	s := &Stmt{Kind: Skipped, Scope: r.scope, Position: r.at, Span: text.Span}
	outer, waiting, b := r.cursor, r.declaring, text.tokens[0].branch
	cut := &Gap{Cause: Cut, Macro: b.macro, Span: b.Span}
	r.hiding, r.declaring = &hiding{position: r.at, scope: r.scope}, declaring{}
	r.cursor = cursor{tokens: text.tokens}
	s.Hidden = r.block()
	if r.cut != nil || !r.atEnd() {
		outer.cut = cmp.Or(outer.cut, cut)
	}
	if waiting.directives != nil || r.declaring.directives != nil { // they may be about another declaration
		waiting.doubt = cut
	}
	r.cursor, r.declaring, r.hiding = outer, waiting, nil
	return s
}

// find returns what a name means here, or nil. Only hidden text sees what hidden text declares.
func (r *cReader) find(name string) *Symbol {
	for scope := r.scope; scope != nil; scope = scope.outer {
		if s := scope.hidden[name]; s != nil && r.hiding != nil {
			return s
		}
		if s := scope.names[name]; s != nil {
			return s
		}
	}
	return nil
}

// add declares a name in the present scope. If the flags decide which of two declarations a name
// means, both are doubtful.
func (r *cReader) add(s *Symbol) {
	isHidden := r.hiding != nil && r.hiding.scope == r.scope
	rival, b := r.scope.hidden[s.Name], r.branch
	if rival != nil {
		b = rival.branch
	}
	if outer := r.scope.find(s.Name); outer != nil && outer != s && (isHidden || r.isOptional) {
		rival, b = outer, r.branch
	}
	if b != nil && (rival != nil || isHidden && s.IsFunction) {
		gap := &Gap{Cause: Chosen, Name: s.Name, Macro: b.macro, Span: s.Span}
		s.doubt(gap)
		cmp.Or(rival, s).doubt(gap)
	}
	if r.branch != nil && r.unit.tested[s.Name] { // it is a default, which -D replaces
		s.doubt(&Gap{Cause: Chosen, Name: s.Name, Macro: s.Name, Span: s.Span})
	}
	if !isHidden {
		r.scope.add(s.Name, s)
		return
	}
	if r.scope.hidden == nil {
		r.scope.hidden = map[string]*Symbol{}
	}
	r.scope.hidden[s.Name], s.branch = s, r.branch
}

// doubtReplaceable casts doubt on each function that other flags would replace with one of another file.
func doubtReplaceable(units []*Unit) {
	isHidden := map[string]bool{}
	for _, u := range units {
		for _, p := range u.Hidden {
			isHidden[p.Name] = isHidden[p.Name] || p.IsExternal
		}
	}
	for _, u := range units {
		for _, p := range u.Procedures {
			if p.branch != nil && p.IsExternal && isHidden[p.Name] {
				p.Result.doubt(&Gap{Cause: Chosen, Name: p.Name, Macro: p.branch.macro, Span: p.Span})
			}
		}
	}
}
