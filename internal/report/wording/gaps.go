package wording

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// gapCauses has NAME for a gap's name, and FLAGS for the advice on the macro that decides it.
var gapCauses = map[syntax.Cause]string{
	syntax.Unread:           "the text here could not be read as LANGUAGE",
	syntax.UnreadDirective:  "this directive could not be read, or is of a kind that is not known",
	syntax.Dialect:          "the file is in NAME, which is not read",
	syntax.LineEnds:         "the lines end in CR alone; save the file with LF or CRLF line ends",
	syntax.LongLine:         "the code goes on past column 72, where only some flags let the compiler read",
	syntax.Preprocessor:     "this is a line for the preprocessor, which DVM does not run on Fortran",
	syntax.OtherPragma:      "this directive (NAME) is for another compiler, with unknown effects",
	syntax.MissingInclude:   "the included file NAME was not found, or may not be read; give its folder with -I",
	syntax.GuessedInclude:   "the compiler does not look for this include in NAME, where it lies; give that with -I",
	syntax.InactiveInclude:  "NAME is included only with other flags of the compiler; FLAGS",
	syntax.MissingModule:    "the module NAME is not among the sources, or is there twice",
	syntax.Chosen:           "the compiler's flags decide what NAME means; FLAGS",
	syntax.Cut:              "this #if chooses a part of a statement or a declaration; FLAGS",
	syntax.Overloaded:       "NAME has more than one definition",
	syntax.Unlisted:         "NAME is not among the known forms",
	syntax.Unmovable:        "DVM is not known to compile NAME in a parallel loop",
	syntax.Undeclared:       "NAME is not declared in the sources, and is not a known name of the library",
	syntax.MissingProcedure: "the procedure NAME is not among the sources",
	syntax.Recursion:        "NAME calls itself, directly or through other procedures",
	syntax.UnknownCaller:    "NAME may be called from code that is not among the sources, or through a pointer",
	syntax.Address:          "NAME may have a second name: its address is taken, or it is a pointer or a structure",
	syntax.Unallocated:      "NAME may not be allocated here, and DVM needs that of each array in a parallel loop",
	syntax.UnknownPlacement: "it is not known how NAME is distributed or aligned here",
	syntax.UnknownSubscript: "it is not known how far this element of NAME lies from the iteration's own",
	syntax.TooLarge:         "following NAME through all calls would take too long",
}

// Gap says what was not understood, and what may help, as a clause.
func Gap(g *syntax.Gap) string {
	language, flags := "C", "the condition of its #if could not be worked out"
	if g.File.Language.IsFortran() {
		language = "Fortran"
	}
	if macro := shortName(g.Macro); macro != "" {
		flags = fmt.Sprintf("give -D%s or -U%[1]s, as you compile it", macro)
	}
	words := strings.NewReplacer("NAME", shortName(g.Name), "LANGUAGE", language, "FLAGS", flags)
	return words.Replace(gapCauses[g.Cause])
}

func shortName(name string) string {
	return text.Escape(fmt.Sprintf("%.80s", strings.ToValidUTF8(name, "?")))
}

// GapPlace names its line.
func GapPlace(g *syntax.Gap) string { return fmt.Sprintf("%s:%d", text.Escape(g.File.Name), g.Line()) }

// Reading says how much of the sources was understood.
func Reading(r program.Reading) string {
	share := func(c program.Count, noun string) string {
		if c.Understood == c.All {
			return text.Count(c.All, noun)
		}
		return fmt.Sprintf("%d of %s", c.Understood, text.Count(c.All, noun))
	}
	return "understood " + list([]string{
		share(r.Files, "file"), share(r.Procedures, "procedure"), share(r.Loops, "parallel loop"),
	})
}

// NoEdit says that none is offered, and of how much of the sources that holds.
func NoEdit(r program.Reading) string {
	switch {
	case r.Procedures.Understood == 0 && r.Loops.Understood == 0:
		return "no procedure was understood, so it is not known whether an edit would pay"
	case r.Gaps != nil:
		return "no edit to offer in what was understood"
	}
	return "no edit to offer"
}
