package job

import (
	"cmp"
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	slurmJob     = text.Pattern(`Submitted batch job (\d+)(?: on cluster ([\w.-]+))?`)
	runtimeError = text.Pattern(`\*\*\* (RTS (fatal )?err[^\r\n]*)`)
	endedRank    = text.Pattern(`(?:\bsignal:? |EXIT CODE: )(\d+)`)
	fullDisk     = text.Pattern(`(No space left on device|Disk quota exceeded)`)
)

// Excerpt returns a file or, of a long one, its beginning and its end.
func Excerpt(path string) string {
	const most = 512 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 2*most+1)) // what cannot be read is left out
	if len(head) <= 2*most {
		return string(head)
	}
	file.Seek(-most, io.SeekEnd)
	end, _ := io.ReadAll(io.LimitReader(file, most))
	return string(head[:most]) + "\n[...]\n" + string(end)
}

func search(path string, pattern *regexp.Regexp) string {
	if m := pattern.FindStringSubmatch(Excerpt(path)); m != nil {
		return m[1]
	}
	return ""
}

var bareJob = text.Pattern(`(?m)^(\d+)(?:;(\w+))?$`)

// SlurmNumber returns those of the jobs which some output says were submitted, such as "12" or "12,13;cluster", or "".
// A number may stand alone if sbatch was asked for that form.
func SlurmNumber(printed string, mayBeBare bool) string {
	var numbers []string
	cluster := ""
	if mayBeBare {
		printed = bareJob().ReplaceAllString(printed, "Submitted batch job $1 on cluster $2")
	}
	for _, m := range slurmJob().FindAllStringSubmatch(printed, -1) {
		numbers, cluster = append(numbers, m[1]), cmp.Or(m[2], cluster)
	}
	return strings.TrimSuffix(strings.Join(numbers, ",")+";"+cluster, ";")
}

// RuntimeError returns the message with which a log says DVM stopped, or "".
func RuntimeError(log string) string { return search(log, runtimeError()) }

// FullDisk returns the message with which a log tells of one, or "".
func FullDisk(log string) string { return search(log, fullDisk()) }

// TellsOfKill reports whether a log says that a process was ended from outside. MPI kills the others after any failure,
// so only the first such message counts.
func TellsOfKill(log string) bool {
	return slices.Contains([]string{"9", "15"}, search(log, endedRank()))
}

// LastLines returns the end of a log.
func LastLines(log string) []string {
	const mostBytes, mostLines = 4096, 10
	content := Excerpt(log)
	lines := strings.FieldsFunc(content[max(len(content)-mostBytes, 0):],
		func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(len(lines)-mostLines, 0):]
}

// AskSlurm returns the state of one of those jobs, or "" if all have left the queue. It needs a free path for the
// answer.
func AskSlurm(ctx context.Context, r Runner, numbers, scratch string) (state string, isKnown bool) {
	numbers, cluster, _ := strings.Cut(numbers, ";")
	for number := range strings.SplitSeq(numbers, ",") {
		state, isKnown := askAbout(ctx, r, number, cluster, "%T", scratch)
		if state == "PENDING" && number != numbers { // as a job for the case that another fails may be for ever
			if reason, _ := askAbout(ctx, r, number, cluster, "%r", scratch); reason == "DependencyNeverSatisfied" {
				continue
			}
		}
		if state != "" || !isKnown {
			return state, isKnown
		}
	}
	return "", true
}

// Cancel reports whether Slurm has ended those jobs.
func Cancel(ctx context.Context, r Runner, numbers string) bool {
	ctx, cancel := context.WithTimeout(ctx, slowestAnswer)
	defer cancel()
	numbers, cluster, _ := strings.Cut(numbers, ";")
	c := Command{Arguments: append([]string{"scancel"}, strings.Split(numbers, ",")...)}
	if cluster != "" {
		c.Arguments = append(c.Arguments, "--clusters="+cluster)
	}
	return numbers != "" && r.Run(ctx, c) == nil
}

const slowestAnswer = 30 * time.Second

func askAbout(ctx context.Context, r Runner, number, cluster, field, scratch string) (state string, isKnown bool) {
	if number == "" {
		return "", false
	}
	defer os.Remove(scratch)
	c := Command{Arguments: []string{"squeue", "--noheader", "--format=" + field, "--jobs=" + number}}
	if cluster != "" {
		c.Arguments = append(c.Arguments, "--clusters="+cluster)
	}
	err := Run(ctx, r, c, Streams{Output: scratch, Errors: scratch}, slowestAnswer)
	answer := Excerpt(scratch)
	if strings.Contains(answer, "Invalid job id") {
		return "", true
	}
	if err != nil {
		return "", false
	}
	state, _, _ = strings.Cut(strings.TrimSpace(strings.Replace(answer, "CLUSTER: "+cluster, "", 1)), "\n")
	return state, true
}
