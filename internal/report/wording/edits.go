package wording

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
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
	if c.Assumes == edit.SumOrder {
		return "This assumes that the sum may be taken in another order, which changes its last digits."
	}
	return ""
}

var editObstacles = map[edit.Reason]string{
	edit.NotUnderstood: "it has code that was not understood, an #if that the compiler's flags decide, or a call of " +
		"a procedure that is not among the sources",
	edit.UnknownPaths: "code that was not understood or is not among the sources, or a pointer, may read or change %s",
	edit.SideEffect:   "it does more than compute: it changes %s, or has input, output or a directive",
	edit.Jump:         "a jump leaves the loop",
	edit.Triangular:   "the bounds of the loop over %s are not the same in every pass",
	edit.Dependence:   "iterations may depend on each other along a diagonal, through %s",
	edit.Overlap:      "%s may share its memory with another variable",
	edit.CarriedScalar: "%s carries a value from one iteration to the next, and is not a plain sum, product, " +
		"maximum or minimum",
	edit.UsedLater:    "the last value of %s may be read after the loop",
	edit.NotLocal:     "the loop does not just read the elements of %s that one process owns",
	edit.NoExpression: "%s does more than return one expression",
	edit.NameChanges:  "%s has another meaning in the loop than in the function",
	edit.UnknownType:  "the type of %s is not known, so its conversion cannot be kept",
	edit.Unwritable:   "the text cannot be changed safely, for example because a macro writes it",
	edit.SharedFile:   "the file is included or linked in several ways, and the edit is not proved for all",
}

// Withheld says why an edit that would pay is not offered.
func Withheld(p edit.Proposal) string {
	name := text.Escape(p.Obstacle.Name)
	if name == "" {
		name = "a variable"
	}
	action := editAction(p.Change)
	return fmt.Sprintf("Not offered: %s%s. It is not proved safe, since %s (line %d).", strings.ToLower(action[:1]),
		action[1:], strings.ReplaceAll(editObstacles[p.Obstacle.Reason], "%s", name), p.Obstacle.Line)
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

// BugPlace names the line of the loop that reads edges which were never renewed.
func BugPlace(b program.StaleRead) string {
	return fmt.Sprintf("%s:%d", text.Escape(b.Directive.File.Name), b.Directive.Line())
}

// Bug says what is wrong there.
func Bug(b program.StaleRead) string {
	edge := "a shadow edge"
	if b.IsCorner {
		edge = "a corner of the shadow edges"
	}
	element := strings.Join(strings.Fields(strings.ToValidUTF8(b.Element.Source(), "?")), " ")
	return fmt.Sprintf("At line %d, %.60s reads %s that is never renewed before. So the result depends on the grid.",
		b.Element.Line(), text.Escape(element), edge)
}

// BugFix says how to correct it.
func BugFix(b program.StaleRead) string {
	clause := "SHADOW_RENEW(%s)"
	if b.IsCorner {
		clause = "SHADOW_RENEW(%s(CORNER))"
	}
	if b.Directive.File.Language == dvm.C {
		clause = strings.ToLower(clause)
	}
	return "Correct this first: the loop's directive needs " + fmt.Sprintf(clause, text.Escape(b.Element.Text)) +
		", with every width that the loop reads."
}
