package document

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// recipe has all that it takes to get the winner of a search from the user's files. It takes the command that the
// summary ends with.
func (s *Section) recipe(c *ask.Course, command string) {
	if command == "" {
		return
	}
	s.say(Heading, "How to get it")
	if c.Patch != "" {
		s.say(Sentence, "Make these changes, in the folder in which stattune ran:")
		s.say(Diff, wording.Lines(c.Patch))
		s.say(Sentence, "Where that folder has the results, this command makes them:")
		s.say(Code, wording.ApplyCommand(path.Join(c.Name(), store.PatchName)))
	}
	if c.Winner != nil {
		s.flagsAndSettings(c.Winner.Variant)
	}
	s.offer("Build it:", buildLines(c))
	script, line, isDelivered := strings.Cut(command, "   # ")
	if !isDelivered {
		s.offer("Run it:", command)
		return
	}
	s.offer("Run it:", line)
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

// buildLines returns those of the script that built the winner, for the user's own folder. It is empty if they need
// the stand-in for the dvm script, which only the copy has.
func buildLines(c *ask.Course) string {
	const heading = 2 // lines, which enter the copy
	lines := strings.SplitN(wording.Lines(c.Script), "\n", heading+1)
	if len(lines) <= heading || strings.Contains(c.Script, ".stattune-dvm") {
		return ""
	}
	script := wording.Relative(c.Search, lines[heading])
	script = strings.ReplaceAll(script, c.Name()+"/"+store.BestName, `"$PWD"`)
	if strings.Contains(script, "\n") { // its variables must not stay in the user's shell
		return "(\n" + script + "\n)"
	}
	return script
}
