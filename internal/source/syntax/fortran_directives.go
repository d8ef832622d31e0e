package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// fortranKeywords begin a directive or a clause. Blanks mean nothing, so a name may follow
// one directly, and a keyword stands before any that begins it.
var fortranKeywords = []string{
	"parallel", "distribute", "redistribute", "align", "realign", "template", "dynamic", "inherit",
	"shadow_renew", "shadow_group", "shadow_start", "shadow_wait", "shadow_compute", "shadow_add", "shadow",
	"reduction_group", "reduction_start", "reduction_wait", "reduction", "remote_group", "remote_access", "prefetch",
	"across", "stage", "region", "get_actual", "actual", "private", "new_value", "new", "interval", "endinterval",
	"exitinterval", "tie", "cuda_block", "barrier", "inout", "inlocal", "in(", "out(", "local(", "targets",
	"hostsection", "endhostsection", "processors", "dimension", "common", "asyncid",
}

var declaringKeywords = []string{
	"distribute", "align", "template", "dynamic", "inherit", "shadow", "reduction_group", "remote_group",
	"processors", "dimension", "asyncid",
}

// directed reads a directive with what it governs, and reports whether that is a statement.
func (r *fortranReader) directed(s *Stmt, code sentence) bool {
	d := &Directive{Span: code.Span, Doubt: code.doubt, offsets: code.offsets}
	r.unit.Directives = append(r.unit.Directives, d)
	for _, t := range code.tokens(nil) {
		d.Words = append(d.Words, t.Span)
	}
	var names sentence
	if at := code.index("::"); at >= 0 {
		code, names = code.cut(0, at), code.from(at+len("::"))
	}
	r.inDirective, r.implied = true, nil
	for _, part := range code.split(",") {
		r.clause(d, part)
	}
	listed := r.listOf(names)
	r.inDirective = false
	if r.failed || d.Has("") {
		d.Doubt = NewGap(UnreadDirective, "", d.Span)
	}
	if slices.Contains(declaringKeywords, d.Keyword()) {
		declareWith(d, listed)
		r.unknown = cmp.Or(r.unknown, d.Doubt)
		for _, s := range r.implied { // the indexes of an ALIGN are no variables
			if !s.IsDistributed {
				delete(r.scope.names, s.Name)
			}
		}
		return false
	}
	if listed != nil { // REALIGN (i) WITH a(i) :: b, c
		d.Clauses = append(d.Clauses, Clause{Name: "::", Items: listed, Span: d.Span})
	}
	s.Kind, s.Directive, d.Stmt = Directed, d, s
	switch keyword := d.Keyword(); {
	case keyword == "region":
		s.Body = r.block("")
		r.mustClose("endregion", &s.Body)
	case (keyword == "parallel" || keyword == "remote_access") && r.hasMore() && !endsBlock(r.sentences[0]):
		if governed := r.statement(); governed != nil {
			s.Body = []*Stmt{governed}
		}
	case keyword == "" && keywordOf(code, "task_region", "on", "map") != "":
		r.unknown = cmp.Or(r.unknown, d.Doubt) // only some processes run a task
	}
	return true
}

// clause reads what stands between two commas: a clause, or one more item of the clause before it.
func (r *fortranReader) clause(d *Directive, code sentence) {
	keyword := strings.TrimSuffix(keywordOf(code, fortranKeywords...), "(")
	last := len(d.Clauses) - 1
	if last == 0 && d.Clauses[0].Items != nil && d.Clauses[0].Items[0].Kind != List &&
		slices.Contains(declaringKeywords, d.Keyword()) {
		d.Clauses[0].Items = append(d.Clauses[0].Items, r.listOf(code)...)
		return
	}
	c := Clause{Name: keyword, Span: code.Span}
	if code.code != "" {
		c.From, c.To = int(code.offsets[0]), int(code.offsets[len(code.code)-1])+1
	}
	rest := code.from(len(keyword))
	name, afterName := rest.name()
	_, following, isBracketed := afterName.bracketed()
	own := rest.cut(0, len(rest.code)-len(following.code))
	switch keyword {
	case "", "interval", "exitinterval", "processors":
		d.Clauses = append(d.Clauses, c)
		return
	case "region":
		d.Clauses = append(d.Clauses, c)
		if rest.code != "" {
			r.clause(d, rest)
		}
		return
	case "distribute", "redistribute", "align", "realign", "template", "shadow", "dimension", "inherit", "dynamic":
		c.Items = r.listOf(own)
	default:
		c.Group = name
		if isBracketed {
			r.parse(own.from(len(name)), func() {
				r.next()
				r.clauseItems(&c)
			})
		}
	}
	d.Clauses = append(d.Clauses, c)
	switch joint := keywordOf(following, "on", "with"); {
	case joint == "on" && keyword != "parallel": // ONTO names some of the processors
		d.Clauses = append(d.Clauses, Clause{Name: "onto", Span: c.Span})
	case joint != "":
		d.Clauses = append(d.Clauses, Clause{Name: joint, Items: r.listOf(following.from(len(joint))), Span: c.Span})
	case following.code != "":
		r.failed = true
	}
}

// declareWith applies a directive to the arrays that it lists after two colons, or else in its first clause.
func declareWith(d *Directive, listed []*Expr) {
	isCombined := listed != nil
	if !isCombined {
		listed = d.Clauses[0].Items
	}
	for _, array := range listed {
		if array.Symbol == nil {
			continue
		}
		d.place(array.Symbol)
		switch {
		case d.Has("template") && array.Args != nil:
			array.Symbol.Bounds = array.Args
		case d.Has("template") && d.Item("dimension") != nil:
			array.Symbol.Bounds = d.Item("dimension").Args
		case d.Has("shadow") && !isCombined:
			array.Symbol.Shadow = array.Args
		}
	}
}
