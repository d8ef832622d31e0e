package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

const (
	howToDirect    = "To share the work, distribute its main arrays and make their loops parallel."
	onlySequential = "The program has no DVM directives, so more processes cannot make it faster. " + howToDirect
)

func codePlace(code program.SerialCode) string {
	return fmt.Sprintf("%s:%d", text.Escape(code.File.Name), code.Line())
}

// runtimeCalls says which of some serial code calls the runtime for each element. It may be empty.
func runtimeCalls(all []program.SerialCode) string {
	var sentences []string
	for _, task := range []program.Task{program.Accessing, program.Printing, program.Scanning} {
		var places text.Distinct
		isFortran := false
		for _, code := range all {
			if code.Task != task {
				continue
			}
			place := codePlace(code)
			if code.IsOptional {
				place += " (unless a -D flag of your build leaves it out)"
			}
			places.Add(place)
			isFortran = code.File.Language != dvm.C
		}
		switch at := places.List(3); {
		case places.Names == nil:
		case task == program.Printing:
			sentences = append(sentences, "At "+at+" an array is written as text, one element after another.")
		case task == program.Scanning:
			sentences = append(sentences, "At "+at+" an array is read as text, one element after another.")
		case isFortran:
			sentences = append(sentences, "At "+at+" a serial loop assigns to a distributed array, and each such "+
				"assignment calls DVM's runtime.")
		default:
			sentences = append(sentences, "At "+at+" a serial loop uses a distributed array, and each such access "+
				"calls DVM's runtime.")
		}
	}
	return strings.Join(sentences, " ")
}

// undirected is a note for a program with no directives, where no item says that and others are shown.
func undirected(r *advice.Report) string {
	isSaid := slices.ContainsFunc(r.Items, func(it advice.Item) bool { return it.Finding == advice.NoDirectives })
	if isSaid || len(r.Items) == 0 || !r.IsSequential() {
		return ""
	}
	return onlySequential
}

// unmeasuredCode is a note, or empty.
func unmeasuredCode(r *advice.Report) string {
	code := r.UnmeasuredCode()
	if len(code) == 0 {
		return ""
	}
	return runtimeCalls(code) + " That can be slow, but this run counts it as useful work. To see what it costs, " +
		"compile with " + cmp.Or(missingFlags(r), "-e1") + ", or run on two processes."
}

// serialCodeFix words the fixes for code that calls the runtime.
func serialCodeFix(f advice.Fix, inC bool) string {
	const independent = "If the iterations over the elements of the array %s are independent, share them out with a "
	array := text.Escape(f.Name)
	verb, routine, others := "Write", "fwrite", "Whatever reads the file must then read binary data."
	if f.Action == advice.ReadUnformatted {
		verb, routine, others = "Read", "fread", "The file must first be converted to binary data."
	}
	how := fmt.Sprintf("open a file with FORM='UNFORMATTED', and use %s (unit) %s", strings.ToUpper(verb), array)
	switch {
	case f.Action == advice.ParallelizeAccesses && inC:
		return fmt.Sprintf(independent, array) + "parallel directive, with private and reduction for the scalars " +
			"that they assign. The accesses must stand in the loop itself, not in a function that it calls. If no " +
			"parallel loop needs the array, do not distribute it."
	case f.Action == advice.ParallelizeAccesses:
		return fmt.Sprintf(independent, array) + "PARALLEL directive, with PRIVATE and REDUCTION for the scalars " +
			"that they assign."
	case inC:
		how = "replace the loop with one call of " + routine + " for the whole array, and check its result"
	}
	return fmt.Sprintf("%s the array %s unformatted, which is usually several times faster: %s. %s", verb, array, how,
		others)
}
