package main

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestAdviceNamesSerialCodeThatCallsTheRuntime(t *testing.T) {
	const access, text = "a serial loop uses a distributed array", "an array is written as text"
	for _, c := range []struct{ run, says, lacks string }{
		{"two-files/1x1", "1. sweep.c:4: serial work|(100%)|" + access + "|sweep.c:4: for (int t", "fgetc|ranks"},
		{"two-files/2x1", "1. sweep.c:4: serial work|the array a are independent", "fgetc"},
		{"calls/1x1", "Note: At start.c:6 " + access + "|compile with -e1", "serial work"},
		{"calls/2x1", "1. start.c:6: serial work|not in a function that it calls", "table[k]|That can be slow"},
		{"assigns/1x1", "1. Runtime overhead|At s.f90:5 a serial loop assigns|PARALLEL", "No safe fix"},
		{"text-c/1x1", "Note: At out.c:9 " + text, access},
		{"text-c/2x1", "out.c:9: serial work|" + text + "|one call of fwrite", "parallel directive"},
		{"text-fortran/2x1", "1. out.f90:14: input and output|" + text + "|WRITE (unit) u", "close (3)"},
		{"no-directives/1x1", "The program has no DVM directives", "No loss"},
		{"no-directives/2x1", "1. The program has no DVM directives|run it on one process", "weights|2. "},
	} {
		t.Run(c.run, func(t *testing.T) {
			output := statdump.OK(t, corpus.Testdata("serial-code/"+c.run+".gz+"), "--all")
			clitest.Contains(t, output, strings.Split(c.says, "|")...)
			clitest.Lacks(t, output, strings.Split(c.lacks, "|")...)
		})
	}
	clitest.Contains(t, statdump.OK(t, corpus.Testdata("serial-code/two-files/2x1.gz+"), "--json"),
		`"source":"sweep.c","line":4,"seconds"`, `{"source":"sweep.c","line":4,"text"`)
}

// withEdit returns a run of serial-code beside a source in which some words are replaced.
func withEdit(t *testing.T, folder, source string, replacements ...string) string {
	folder = "serial-code/" + folder + "/"
	edited := strings.NewReplacer(replacements...).Replace(string(corpus.Read(t, folder+source)))
	return corpus.Folder(t, map[string][]byte{"sts.gz+": corpus.Read(t, folder+"2x1.gz+"), source: []byte(edited)})
}

func TestSerialCodeIsBlamedOnlyWhereItFits(t *testing.T) {
	for words, folder := range map[string]string{
		"FORM=":             withEdit(t, "text-fortran", "out.f90", "(3, *)", "(3)"),
		"as text":           withEdit(t, "text-fortran", "out.f90", "*) u", "*) u(1:200, 1)"),
		"calls DVM's":       withEdit(t, "two-files", "main.c"),
		"no DVM directives": withEdit(t, "no-directives", "heat.c", "return 0", "return elsewhere()"),
	} {
		output := statdump.OK(t, folder, "--all")
		clitest.Contains(t, output, "1. ")
		clitest.Lacks(t, output, words, "no source was found", "do not fit")
	}
}
