package result

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// What DVM, MPI libraries, batch systems, the loader, the command time and Fortran's runtime print is no result.

// foreignError matches such a line of standard error.
var foreignError = text.Pattern(`^(srun: |slurmstepd: |\[\d{10}\.\d+\] \[.*\] .* (UCX|UCC|MXM) +[A-Z]|` +
	`\[[\w.-]+:\d{5,}\] .*(\bmca|MCA|PMIX?|pmix|OPAL|opal|ORTE|orte|PRTE|ompi|MPI|btl|pml|help message|\.c:\d)|` +
	`\*\*\* RTS (warning|info)|` +
	`[\d.]+user [\d.]+system |\d+inputs\+\d+outputs |(real|user|sys)\s+\d+m[\d.,]+s$|(user|sys) \d+[.,]\d\d$|` +
	`(\d+\(\d+\): *)*(Statistics:\w|.* wrote to the file$|$)|` + // its buffer is full
	`.*DVMH (WARNING|INFO|DEBUG)|Note: The following floating-point exceptions)`)

// foreignBeginnings are those of such lines that may be in any text.
var foreignBeginnings = strings.Split("Submitted batch job |<<Waiting for |<<Starting on |"+
	"ERROR: ld.so: object '|Command being timed: |User time (seconds): |System time (seconds): |"+
	"Percent of CPU this job got: |Elapsed (wall clock) time (h|Maximum resident set size (kbytes): |"+
	"Major (requiring I/O) page|Minor (reclaiming a frame) page|Voluntary context switches: |"+
	"Involuntary context switches: |File system inputs: |File system outputs: ", "|")

var ofLSF = text.Pattern(`^(Job <\d+> is submitted to |Read file <.*> for std(err|out) output of this job)`)

// Each process makes such a call, and all but one come too late.
var toolsComplaint = text.Pattern(`^(mkdir|rmdir|rm): [^\s\d.+-].*: `)

// A script may list its files, whose contents are compared themselves. DVM's own have another size in each run.
var (
	listedFile   = text.Pattern(`^[-dl]([-r][-w][-xsStT]){3}[.+]? +\d+ `)
	listingsHead = text.Pattern(`^(total|итого) [\d.,]+[KMGКМГ]?$`)
)

func (r *reader) isOfListing() bool {
	const longestMode = 16
	isListed := func(line []byte) bool {
		return len(line) > longestMode && (line[1] == 'r' || line[2] == '-') && listedFile().Match(line[:longestMode])
	}
	return isListed(r.text) || len(r.text) < 2*longestMode && isListed(r.ahead(0)) && listingsHead().Match(r.text)
}

// tracedSetting matches what set -x shows of a line that gives a script the value on trial.
var tracedSetting = text.Pattern(`^\++ (export )?[A-Za-z_]\w*=`)

// passMerged leaves out such a line of standard error where a script has sent that into another text. It is asked only
// about lines that differ, and reports whether it has.
func passMerged(a, b *reader) bool {
	const longest = 512
	isOfTool := func(r *reader) bool {
		mayBeTrace := !r.rules.Sources.printsPluses && bytes.HasPrefix(r.text, []byte("+"))
		return r.text != nil && len(r.text) < longest && (mayBeTrace && tracedSetting().Match(r.text) ||
			bytes.ContainsAny(r.text, "s:[") && foreignError().Match(r.text))
	}
	passesA, passesB := isOfTool(a), isOfTool(b)
	if passesA || passesB {
		a.isHeld, b.isHeld = !passesA, !passesB
	}
	return passesA || passesB
}

var checksumLine = text.Pattern(`^(?:[\da-f]{32,128} [ *]|\d+ \d+ )(\S*[^\s-])$`)

// passChecksums leaves out those of an executable, which changes with each build, and of a file that differs and is
// compared itself. It reports whether it has.
func (c *comparer) passChecksums(a, b *line) bool {
	const longest = 512
	if len(a.text) > longest || !slices.ContainsFunc(a.text, isLetter) {
		return false
	}
	first, second := checksumLine().FindSubmatch(a.text), checksumLine().FindSubmatch(b.text)
	if first == nil || second == nil || !bytes.Equal(first[1], second[1]) {
		return false
	}
	name := path.Base(string(first[1]))
	isOtherSum := !bytes.Equal(bytes.Fields(a.text)[0], bytes.Fields(b.text)[0])
	isPassed := isOtherSum && (c.unequal[name] || name == c.program)
	if isPassed && len(c.excused) < mostCells {
		c.excused = append(c.excused,
			Exception{Part: c.part.Name, Line: a.position, Text: clip(a.text), Reason: Checksum})
	}
	return isPassed
}

func (r *reader) isForeign() bool {
	if r.isInReport || bytes.HasPrefix(r.text, []byte("Sender: LSF System")) { // which LSF adds to a job's output
		r.isInReport = !bytes.HasPrefix(r.text, []byte("The output (if any)"))
		return true
	}
	for _, beginning := range foreignBeginnings {
		if len(r.text) > len(beginning) && r.text[0] == beginning[0] && string(r.text[:len(beginning)]) == beginning {
			return true
		}
	}
	if r.isOfListing() || (r.text[0] == 'J' || r.text[0] == 'R') && ofLSF().Match(r.text) {
		return true
	}
	if bytes.HasPrefix(r.text, []byte("real ")) && bytes.HasPrefix(r.ahead(0), []byte("user ")) {
		return true // of time -p
	}
	isOfTool := bytes.HasPrefix(r.text, []byte("rm")) || bytes.HasPrefix(r.text, []byte("mkdir"))
	return isOfTool && toolsComplaint().Match(r.text) || r.isErrors && foreignError().Match(r.text)
}
