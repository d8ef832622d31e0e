package document

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// recipe has all that it takes to get the winner of a search from the user's files. It takes the command that the
// summary ends with.
func (s *Section) recipe(c *ask.Course, command string) {
	if command == "" {
		return
	}
	s.say(Heading, "How to get it")
	if c.Patch != "" && c.IsApplied {
		s.say(Sentence, "The files in the folder in which stattune ran already have these changes:")
		s.say(Diff, wording.Lines(c.Patch))
	} else if c.Patch != "" {
		s.say(Sentence, "Make these changes, in the folder in which stattune ran:")
		s.say(Diff, wording.Lines(c.Patch))
		s.say(Sentence, "Where that folder has the results, this command makes them:")
		s.say(Code, wording.ApplyCommand(path.Join(c.Name(), store.PatchName)))
	}
	if c.Winner != nil {
		s.flagsAndSettings(c.Winner.Variant)
	}
	s.build(c)
	script, line, isDelivered := strings.Cut(command, "   # ")
	if !isDelivered {
		s.offer("Run it:", command)
		return
	}
	if c.Input == "" {
		s.offer("Run it:", line)
	} else {
		s.offer("Run it, with the standard input that the search had:", line+wording.FromFile(c.Search, c.Input))
	}
	s.offer("Or run the copy that stattune left, which has all of this:", script)
}

// offer adds lines to copy with the sentence that leads to them, unless there are none.
func (s *Section) offer(lead, lines string) {
	if lines != "" {
		s.say(Sentence, lead)
		s.say(Code, lines)
	}
}

func (s *Section) flagsAndSettings(v store.Variant) {
	var flags, settings []string
	additions := map[string][]string{}
	for _, change := range v {
		flags = append(flags, change.Flags...)
		for _, added := range change.Additions {
			additions[added.Name] = append(additions[added.Name], added.Value)
		}
	}
	s.offer("The flags for DVM's compiler, dvm c or dvm f:", wording.Lines(strings.Join(flags, " ")))
	for _, name := range slices.Sorted(maps.Keys(additions)) {
		s.offer("The flags for the end of "+wording.Lines(name)+", the command of the compiler that DVM starts:",
			wording.Lines(strings.Join(additions[name], " ")))
	}
	for _, setting := range v.Settings() {
		settings = append(settings, setting.Name+"="+setting.List()+";")
	}
	s.offer("The lines for usr.par ("+dvm.WhereParametersAre+"):", wording.Lines(strings.Join(settings, "\n")))
}

// build has the lines of the script that built the winner, for the user's own folder.
func (s *Section) build(c *ask.Course) {
	const heading, standIn = 2, ".stattune-dvm" // lines that enter the copy; the folder of its stand-in for dvm
	script := wording.Relative(c.Search, wording.Lines(c.Script))
	script = strings.ReplaceAll(script, c.FormerName()+"/"+store.BestName, `"$PWD"`)
	lines := strings.Split(wording.Renamed(c.Search, script), "\n")
	if len(lines) <= heading {
		return
	}
	lead, own := "Build it:", slices.DeleteFunc(slices.Clone(lines[heading:]), func(line string) bool {
		return strings.Contains(line, standIn)
	})
	if len(own) < len(lines)-heading {
		lead = "Your dvm script or your build sets some of these variables itself, and would override them. " +
			"Put the winner's flags and values there. Then build it:"
	}
	if len(own) > 1 { // its variables must not stay in the user's shell
		own = slices.Concat([]string{"("}, own, []string{")"})
	}
	if stale := staleSources(c); stale != nil {
		own = slices.Insert(own, 0, wording.TouchCommand(stale))
	}
	s.offer(lead, strings.Join(own, "\n"))
}

// staleSources returns those that a tool such as make would not compile again, though the winner needs other flags.
func staleSources(c *ask.Course) (stale []string) {
	if c.Winner == nil || len(c.Winner.Variant.Built().Without(edit.SourceKinds...).Without(edit.UserPatch)) == 0 {
		return nil
	}
	for _, name := range ask.Compiled(c.Search) {
		if !strings.Contains(c.Script, path.Base(name)) {
			stale = append(stale, name)
		}
	}
	return stale
}
