package wording

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verify"
)

// agreeing returns the report on a program whose two loops have some bodies, if all runs agree.
func agreeing(bodies ...string) *verify.Report {
	source := "#pragma dvm array distribute[block]\ndouble a[64];\n#pragma dvm array align([i] with a[i])\n" +
		"double b[64];\nint main() {\ndouble w[64];\n#pragma dvm region\n{\n"
	for _, body := range bodies {
		source += "#pragma dvm parallel([i] on a[i])\nfor (int i = 1; i < 63; i++) { " + body + " }\n"
	}
	file := syntax.NewFile("a.c", source+"}\n}\n")
	p := program.Read([]*syntax.File{file}, func(string) *syntax.File { return nil })[0]
	return &verify.Report{
		Verdict: store.Same, Entries: 2, Loops: probe.New(p, true).Loops, Stale: p.StaleReads(),
		Computed: p.ComputedReads(),
	}
}

func TestAMistakeInTheSourceIsNeverABareSame(t *testing.T) {
	for body, want := range map[string]string{
		"b[i] = a[i-1];":         "The loop at a.c:11 lacks a renewal",
		"w[0] = i; b[i] = w[0];": "The threads of the loop at a.c:11 all write w",
	} {
		r := agreeing("a[i] = i;", body)
		clitest.Contains(t, Verified(r), "Same in these runs only")
		clitest.Contains(t, strings.Join(InSource(r), " "), want)
	}
	clitest.Contains(t, Verified(agreeing("a[i] = i;", "w[i] = i; b[i] = w[i];")), "Same: ")
}

func TestOnlySeveralProcessesLoseWritesToACopy(t *testing.T) {
	r := agreeing("w[i] = 1;", "w[i] = 2;")
	r.Verdict, r.First = store.Different, &verify.Finding{Kind: verify.InOutput}
	for processes, want := range map[int]int{1: 0, 2: 1} {
		r.Runs = []verify.Run{{Choice: dvm.Choice{Grid: []int{processes}, Threads: 2}, Verdict: store.Different}}
		clitest.Equal(t, want, len(Unseen(r)))
	}
}

func TestAComputedSubscriptIsADoubtEvenBesideACorrection(t *testing.T) {
	r := agreeing("b[i] = a[(i+63)%64];")
	r.Stale = nil
	clitest.Contains(t, Verified(r), "Same in these runs only", "may read")
	r.First, r.Correction = &verify.Finding{Loop: r.Loops[0]}, &verify.Correction{}
	clitest.Contains(t, strings.Join(InSource(r), " "), "Check a[(i+63)%64] at a.c:10")
}

func TestASerialReadIsNamedIfItCanExplainTheDifference(t *testing.T) {
	file := syntax.NewFile("a.c", "#pragma dvm array distribute[block]\ndouble a[64];\nint main() {\n"+
		"double c = a[5];\n#pragma dvm parallel([i] on a[i])\nfor (int i = 0; i < 64; i++) a[i] = c;\n"+
		"return a[6];\n}\n")
	p := program.Read([]*syntax.File{file}, func(string) *syntax.File { return nil })[0]
	r := &verify.Report{Verdict: store.Different, Loops: probe.New(p, true).Loops, Serial: p.SerialReads()}
	r.First = &verify.Finding{Kind: verify.InValues, Loop: r.Loops[0], Pass: 1, Difference: &probe.Difference{}}
	clitest.Contains(t, strings.Join(Unseen(r), " "), "reads a[5] at a.c:4 without")
	r.First.Kind = verify.InOutput
	clitest.Contains(t, strings.Join(Unseen(r), " "), "a[5] at a.c:4", "a[6] at a.c:7")
	r.Runs = []verify.Run{{Choice: dvm.Choice{Grid: []int{1}}, Verdict: store.Different}}
	clitest.Equal(t, 0, len(Unseen(r)))
}

func TestAReductionWithAnotherOperationIsNotCalledMissing(t *testing.T) {
	for clause, want := range map[string]string{
		"": "has no such reduction clause", "reduction(max(s))": "the operation max for s, but the loop needs sum",
	} {
		file := syntax.NewFile("a.c", "#pragma dvm array distribute[block]\ndouble a[64];\nint main() {\n"+
			"double s = 0;\n#pragma dvm parallel([i] on a[i]) "+clause+"\nfor (int i = 0; i < 64; i++) s += a[i];\n"+
			"return s;\n}\n")
		p := program.Read([]*syntax.File{file}, func(string) *syntax.File { return nil })[0]
		c := probe.New(p, true).Loops[0].Corrections(nil, nil)[0]
		clitest.Contains(t, Mistake(&verify.Correction{Correction: c}), want)
	}
}

func TestRegionsAreNotCheckedOnAGPU(t *testing.T) {
	for _, hasRegions := range []bool{false, true} {
		said := strings.Join(Checked(&verify.Report{HasRegions: hasRegions}), " ")
		clitest.Equal(t, hasRegions, strings.Contains(said, "No run used a GPU"))
	}
}
