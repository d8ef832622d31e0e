package wording

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// EditPlace names the line of an edit.
func EditPlace(c edit.Change) string { return fmt.Sprintf("%s:%d", text.Escape(c.Source), c.Line) }

// Edit says what an edit does and why, and what it assumes.
func Edit(c edit.Change) string {
	return strings.TrimSpace(editAction(c) + ": " + editReason(c) + ". " + Assumption(c))
}

func editAction(c edit.Change) string {
	names := text.Escape(list(c.Names))
	switch c.Kind {
	case edit.Inline:
		return "Put the expression of " + names + " into the loop"
	case edit.Reduction:
		return "Make this serial loop a parallel reduction"
	case edit.Order:
		return "Reorder the loops to " + text.Escape(strings.Join(c.Names, ", "))
	}
	return "Do not renew the shadow edges of " + names + " here"
}

func editReason(c edit.Change) string {
	switch {
	case c.Kind == edit.Inline:
		return "inside a function, each read of a distributed array calls DVM's runtime"
	case c.Kind == edit.Reduction:
		return "now every process fetches " + text.Escape(list(c.Names)) + " and does all the work"
	case c.Kind == edit.Order:
		return "the innermost loop then reads neighbouring elements in memory"
	case c.Ground == edit.NeverRead:
		return "no loop reads them before they are renewed again"
	}
	return "they are already up to date on every path to this loop"
}

// Assumption says what an edit takes for granted, if anything.
func Assumption(c edit.Change) string {
	const order = "This assumes that the sum may be taken in another order. That changes its last digits, or " +
		"more of them if its terms nearly cancel."
	const numbers = "This assumes that no term of the maximum or minimum is NaN."
	return map[edit.Assumption]string{
		edit.SumOrder: order, edit.NoNaN: numbers, edit.SumOrderNoNaN: order + " " + numbers,
	}[c.Assumes]
}

var editObstacles = map[edit.Reason]string{
	edit.SideEffect:  "it does more than compute: it changes %s",
	edit.ActsOutside: "it has input, output, a directive or a call that does more than compute",
	edit.Jump:        "a jump leaves or enters the loop",
	edit.Triangular:  "the bounds or the step of the loop over %s may change from pass to pass",
	edit.Dependence:  "iterations may depend on each other along a diagonal, through %s",
	edit.Overlap:     "%s may share its memory with another variable",
	edit.CarriedScalar: "%s carries a value from one iteration to the next, and is not a plain sum, product, " +
		"maximum or minimum",
	edit.LacksClause: "the loop accumulates in %s, but its directive has no such reduction",
	edit.SinglePrecision: "%s may be in single precision, where another order of the terms can change a sum by " +
		"more than 1%",
	edit.TakesNaN:       "the comparison lets a NaN into %s, which DVM's reduction would drop",
	edit.Ties:           "the loop also finds the place of %s, and of equal values DVM may take another",
	edit.UsedLater:      "the last value of %s may be read after the loop",
	edit.NothingReduced: "the loop makes no sum, product, maximum or minimum",
	edit.NotLocal:       "the loop does not just read the elements of %s that one process owns",
	edit.MayNotExist:    "%s is read under a condition, and the element may not exist in other iterations",
	edit.NoExpression:   "%s does more than give values to its variables and return one expression",
	edit.NameChanges:    "%s may have another meaning in the loop than in the function",
	edit.UnknownType:    "the type of %s is not known, so its conversion cannot be kept",
	edit.RepeatsCall:    "it would repeat the call of %s",
	edit.MovesCall:      "it would move the call of %s into the innermost loop",
	edit.Unwritable:     "the text cannot be changed safely, for example because a macro writes it",
	edit.SharedFile:     "the file is included or linked in several ways, and the edit is not proved for all",
	edit.OutsideFolder:  "the file lies outside the folder in which the diff applies",
}

// Withheld says why an edit that would pay is not offered.
func Withheld(p edit.Proposal) string {
	o, verdict := p.Obstacle, "It is not proved safe"
	reason := strings.ReplaceAll(editObstacles[o.Reason], "%s", shortName(o.Name))
	if o.Gap != nil {
		reason = Gap(o.Gap)
	}
	if o.Reason == edit.RepeatsCall || o.Reason == edit.MovesCall {
		verdict = "It may make the program slower"
	}
	place := fmt.Sprint("line ", o.Line())
	if o.File != p.Directive.File {
		place = fmt.Sprintf("%s:%d", text.Escape(o.File.Name), o.Line())
	}
	action := editAction(p.Change)
	return fmt.Sprintf("Not offered: %s%s. %s, since %s (%s).", strings.ToLower(action[:1]), action[1:], verdict,
		reason, place)
}

// Lines returns some lines of a source or a diff so that they are safe to show.
func Lines(content string) string {
	var all []string
	for line := range strings.Lines(strings.ToValidUTF8(content, "\uFFFD")) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i := range cells {
			cells[i] = text.Escape(cells[i])
		}
		all = append(all, strings.Join(cells, "\t"))
	}
	return strings.Join(all, "\n")
}

// PatchCommand returns the one that prints the edits of the sources in a folder.
func PatchCommand(folder string) string { return "statdump patch " + inShell(folder) }

func inShell(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	return shellescape.Quote(text.Escape(word))
}

// BugPlace names the line of the loop that reads edges which are out of date.
func BugPlace(b program.StaleRead) string {
	return fmt.Sprintf("%s:%d", text.Escape(b.Directive.File.Name), b.Directive.Line())
}

// Bug says what is wrong there.
func Bug(b program.StaleRead) string {
	edge := "a shadow edge"
	if b.IsCorner {
		edge = "a corner of the shadow edges"
	}
	state := "is never renewed before"
	if b.WasRenewed {
		state = "has not been renewed since the array was last written"
	}
	element := strings.Join(strings.Fields(strings.ToValidUTF8(b.Element.Source(), "?")), " ")
	if rest := strings.TrimSpace(element[min(len(b.Element.Text), len(element)):]); strings.IndexAny(rest, "[(") != 0 {
		element = "a macro with " + b.Element.Text
	}
	return fmt.Sprintf("At line %d, %.60s reads %s that %s. So the result depends on the grid.",
		b.Element.Line(), text.Escape(element), edge, state)
}

// BugFix says how to correct it.
func BugFix(b program.StaleRead) string {
	clause := syntax.NewDraft(b.Directive.Stmt, nil, "shadow_renew", syntax.Item{Name: b.Array, HasCorner: b.IsCorner})
	return "Correct this first: the loop's directive needs " + text.Escape(clause.Clause("shadow_renew")) +
		", with every width that the loop reads."
}
