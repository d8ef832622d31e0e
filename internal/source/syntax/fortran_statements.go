package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// block reads statements up to a sentence that ends a construct, or through the one with a label.
func (r *fortranReader) block(endLabel string) (all []*Stmt) {
	for r.hasMore() && !endsBlock(r.sentences[0]) {
		if s := r.statement(); s != nil {
			all = append(all, s)
		}
		if endLabel != "" && r.lastLabel == endLabel {
			break
		}
	}
	return all
}

func endsBlock(s sentence) bool {
	if s.isDirective {
		return s.code == "endregion"
	}
	isClosing := s.code == "contains" || keywordOf(s, "enddo", "endif", "else", "case", "endselect", "endwhere") != ""
	return isClosing && s.index("=") < 0 || isUnitEnd(s)
}

func (r *fortranReader) empty(s sentence) *Stmt {
	return &Stmt{Label: s.label, Scope: r.scope, Span: s.Span, Doubt: s.doubt}
}

// closing takes the sentence with which a construct goes on or ends, if that begins with a keyword.
func (r *fortranReader) closing(keyword string, body *[]*Stmt) (rest sentence, found bool) {
	if !r.hasMore() || !strings.HasPrefix(r.sentences[0].code, keyword) {
		return sentence{}, false
	}
	s := r.take()
	if s.doubt != nil && s.doubt.Cause == LongLine {
		r.unknown = cmp.Or(r.unknown, s.doubt)
	}
	if s.label != "" {
		*body = append(*body, r.empty(s))
	}
	return s.from(len(keyword)), true
}

func (r *fortranReader) mustClose(keyword string, body *[]*Stmt) {
	if _, found := r.closing(keyword, body); !found {
		r.obscure(r.lastSpan)
	}
}

// obscure notes a statement that leaves the paths or the names of the present procedure unknown.
func (r *fortranReader) obscure(at Span) { r.unknown = cmp.Or(r.unknown, NewGap(Unread, "", at)) }

// statement returns nil for a declaration.
func (r *fortranReader) statement() *Stmt {
	first := r.take()
	s := r.empty(first)
	r.descend()
	defer func() { r.nesting-- }()
	switch {
	case first.isDirective:
		if !r.directed(s, first) {
			return nil
		}
	case isAssignment(first) && r.statementFunction(first), !isAssignment(first) && !hasConstructName(first) &&
		r.declaration(first):
		if r.failed {
			r.obscure(first.Span)
		}
		if !strings.HasPrefix(first.code, "format") {
			r.unknown = cmp.Or(r.unknown, first.doubt)
		}
		return nil
	default:
		r.isRunning = true
		r.executable(s, first)
	}
	s.Span = first.through(r.lastSpan)
	return s
}

func isAssignment(s sentence) bool {
	name, rest := s.name()
	for isLonger := true; isLonger; {
		_, rest, isLonger = rest.bracketed()
		if member, isMember := rest.after("%"); isMember {
			_, rest = member.name()
			isLonger = true
		}
	}
	return name != "" && strings.HasPrefix(rest.code, "=") && rest.index(",") < 0
}

func hasConstructName(s sentence) bool {
	name, rest := s.name()
	return name != "" && strings.HasPrefix(rest.code, ":") && !strings.HasPrefix(rest.code, "::")
}

// check makes a statement doubtful, if its head could not be read. The statements within it stay known.
func (r *fortranReader) check(s *Stmt, code sentence) {
	if r.failed {
		s.Doubt, s.Exprs = cmp.Or(s.Doubt, NewGap(Unread, "", code.Span)), nil
	}
	r.failed = false
}

func (r *fortranReader) executable(s *Stmt, code sentence) {
	if hasConstructName(code) {
		s.Construct, code = code.name()
		code = code.from(1)
	}
	keyword := ""
	if !isAssignment(code) {
		keyword = keywordOf(code, "if", "where", "do", "selectcase")
	}
	switch rest := code.from(len(keyword)); keyword {
	case "if", "where":
		r.branch(s, rest, keyword)
	case "do":
		r.loop(s, rest)
	case "selectcase":
		r.selection(s, rest)
	default:
		r.action(s, code)
		if r.failed {
			s.Kind = Unknown
		}
		r.check(s, code)
	}
}

func (r *fortranReader) branch(s *Stmt, code sentence, keyword string) {
	condition, rest, _ := code.bracketed()
	s.Kind, s.Form, s.Exprs = If, keyword, []*Expr{r.expressionOf(condition)}
	r.check(s, condition)
	if rest.code != "" && isDigit(rest.code[0]) {
		s.Kind, s.Form, s.Targets = Goto, "arithmetic if", labelsOf(rest)
		return
	}
	if isBlock := rest.code == "" || strings.HasPrefix(rest.code, "then") && !isAssignment(rest); !isBlock {
		action := r.empty(rest)
		action.Label, action.From = "", int(rest.offsets[0])
		r.descend()
		if r.unit.Refusal == nil {
			r.executable(action, rest)
		}
		r.nesting--
		s.Body = []*Stmt{action}
		return
	}
	s.Body = r.block("")
	rest, hasElse := r.closing("else", &s.Body)
	if next, isChained := rest.after(keyword + "("); hasElse && isChained && next.code != "" {
		chained := r.empty(rest)
		r.descend()
		r.branch(chained, rest.from(len(keyword)), keyword)
		r.nesting--
		chained.Label, chained.Span = "", rest.through(r.lastSpan)
		s.Else = []*Stmt{chained}
		return
	}
	if hasElse {
		s.Else = r.block("")
	}
	r.mustClose("end"+keyword, &s.Else)
	if keyword == "where" { // both parts are run
		s.Body, s.Else = append(s.Body, s.Else...), nil
	}
}

func labelsOf(list sentence) (labels []string) {
	for _, label := range list.split(",") {
		labels = append(labels, strings.TrimLeft(label.code, "0"))
	}
	return labels
}

// selection reads SELECT CASE as a switch, with a Break after each case.
func (r *fortranReader) selection(s *Stmt, code sentence) {
	s.Kind, s.Form, s.Exprs = Switch, "select case", []*Expr{r.expressionOf(code)}
	r.check(s, code)
	r.block("")
	for {
		head, isCase := r.closing("case", &s.Body)
		if !isCase {
			break
		}
		branch := &Stmt{Kind: Case, Scope: r.scope, Span: head.Span}
		if values, _, hasValues := head.bracketed(); hasValues {
			branch.Exprs = r.listOf(values)
			r.check(branch, head)
		}
		s.Body = append(append(s.Body, branch), r.block("")...)
		s.Body = append(s.Body, &Stmt{Kind: Break, Scope: r.scope, Span: head.Span})
	}
	r.mustClose("endselect", &s.Body)
}

func (r *fortranReader) loop(s *Stmt, code sentence) {
	label, control := code.leading(isDigit)
	label = strings.TrimLeft(label, "0")
	control, _ = control.after(",")
	s.Kind, s.Form, s.Loop = Repeat, "do", &Loop{}
	if condition, isWhile := control.after("while"); isWhile && control.index("=") < 0 {
		s.Form, s.Exprs = "do while", []*Expr{r.expressionOf(condition)}
	} else if control.code != "" {
		r.parse(control, func() { r.control(s.Loop) })
	}
	if r.failed {
		s.Loop = &Loop{}
	}
	r.check(s, control)
	s.Body = r.block(label)
	if label == "" || r.lastLabel != label {
		r.mustClose("enddo", &s.Body)
	}
}

// control reads i = first, last, step.
func (r *fortranReader) control(l *Loop) {
	start := r.assignment()
	r.expect(",")
	all := []*Expr{r.assignment()}
	l.Step = 1
	if r.accept(",") {
		all = append(all, r.assignment())
		l.Step, _ = all[1].Constant()
	}
	if r.failed || start.Kind != Assign || start.Args[0].Kind != Name {
		r.failed = true
		return
	}
	l.Index, l.First, l.Last, l.Head = start.Args[0].Symbol, start.Args[1], all[0], r.since(0)
	l.Start, l.Advance = r.node(List, ",", 0, append(all, start)...), r.node(Assign, "++", 0, start.Args[0])
}

var transfers = []string{
	"read", "write", "print", "open", "close", "inquire", "rewind", "backspace", "endfile", "flush", "allocate",
	"deallocate", "nullify",
}

// action reads a statement that holds no other.
func (r *fortranReader) action(s *Stmt, code sentence) {
	if isAssignment(code) {
		s.Form, s.Exprs = "assignment", []*Expr{r.expressionOf(code)}
		return
	}
	keyword := keywordOf(code, "call", "continue", "goto", "exit", "cycle", "return", "stop", "errorstop", "pause")
	s.Form = cmp.Or(strings.TrimPrefix(keyword, "error"), keywordOf(code, transfers...))
	switch rest := code.from(len(keyword)); keyword {
	case "call":
		r.call(s, rest)
	case "continue", "pause":
	case "goto":
		r.jump(s, rest)
	case "exit":
		s.Kind, s.Construct = Break, rest.code
	case "cycle":
		s.Kind, s.Construct = Continue, rest.code
	case "return":
		s.Kind, s.Exprs = Return, r.listOf(rest)
	case "stop", "errorstop":
		s.Exprs = []*Expr{{Kind: Call, Text: "%stop", Args: r.listOf(rest), Span: code.Span}}
	default:
		if s.Form != "" {
			r.transfer(s, s.Form, code.from(len(s.Form)))
			return
		}
		r.failed = true
		if keywordOf(code, "forall", "endforall") == "" {
			r.obscure(code.Span)
		}
	}
}

func (r *fortranReader) call(s *Stmt, code sentence) {
	name, rest := code.name()
	arguments, rest, _ := rest.bracketed()
	e := &Expr{Kind: Call, Text: name, Span: code.Span}
	if known := r.scope.find(name); known != nil && (known.IsDummy || known.IsPointer) {
		e.Symbol = known
	}
	e.Args = r.listOf(arguments)
	s.Exprs, r.failed = []*Expr{e}, r.failed || rest.code != ""
	if r.failed && strings.ContainsAny(arguments.code, "*&") { // it may return to a label
		r.obscure(code.Span)
	}
}

func (r *fortranReader) jump(s *Stmt, code sentence) {
	labels, selector, isComputed := code.bracketed()
	switch {
	case isComputed:
		selector, _ = selector.after(",")
		s.Form, s.Targets, s.Exprs = "computed goto", labelsOf(labels), []*Expr{r.expressionOf(selector)}
	case code.code != "" && isDigit(code.code[0]):
		s.Kind, s.Targets = Goto, labelsOf(code)
	default:
		r.failed = true
		r.obscure(code.Span)
	}
}

// transfer reads input, output and allocation as calls of procedures that no program can name. The
// first is given the control list, which it may change, and the second the items.
func (r *fortranReader) transfer(s *Stmt, keyword string, code sentence) {
	control, items, _ := code.bracketed()
	items, _ = items.after(",")
	for _, part := range control.split(",") {
		if name, label, _ := strings.Cut(part.code, "="); slices.Contains([]string{"err", "end", "eor"}, name) {
			s.Targets = append(s.Targets, strings.TrimLeft(label, "0"))
		}
	}
	arguments := r.listOf(control)
	if strings.HasSuffix(keyword, "allocate") {
		for _, array := range arguments {
			if keyword == "allocate" && array.Symbol != nil && array.Symbol.Allocated == nil {
				array.Symbol.Allocated = array.Args
			}
		}
		s.Exprs = []*Expr{{Kind: Call, Text: "%" + keyword, Args: arguments, Span: code.Span}}
		return
	}
	name := "%write"
	if keyword == "read" {
		name = "%read"
	}
	s.Exprs = []*Expr{
		{Kind: Call, Text: "%read", Args: arguments, Span: code.Span},
		{Kind: Call, Text: name, Args: r.listOf(items), Span: code.Span},
	}
}
