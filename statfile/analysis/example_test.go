package analysis_test

import (
	"fmt"
	"iter"
	"log"
	"os"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func Example() {
	run, err := analysis.ReadFile("../../testdata/heat-s390x.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	for _, iv := range run.Root().Children {
		fmt.Printf("%v, to line %d: %.4f s, efficiency %.4f\n", iv, iv.EndLine, iv.Times.Execution, iv.Efficiency())
	}
	// Output:
	// heat.fdv:10 USER 1, to line 24: 0.0204 s, efficiency 0.2761
	// heat.fdv:25 USER 2, to line 48: 1.3857 s, efficiency 0.8090
	// heat.fdv:49 USER 3, to line 65: 0.0544 s, efficiency 0.1365
}

func ExampleRead() {
	file, err := os.Open("../../testdata/heat-s390x.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	run, err := analysis.Read(file)
	if err != nil {
		log.Fatal(err)
	}
	worst := run.Findings[0]
	fmt.Printf("%v loses %.2f s to %v, most on rank %d\n", worst.Interval, worst.Seconds, worst.Cause,
		worst.Worst[0].Process.Rank)
	// Output: heat.fdv:38 PAR loses 0.46 s to reduction, most on rank 0
}

func ExampleRun_Enclosing() {
	run, err := analysis.ReadFile("../../testdata/heat-s390x.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	for _, iv := range run.Enclosing("heat.fdv", 40) {
		fmt.Printf("%v within %v: %.3f s of its own on all ranks\n", iv, iv.Parent, iv.Own().Execution)
	}
	// Output:
	// heat.fdv:38 PAR within heat.fdv:27 USER 11: 0.512 s of its own on all ranks
	// heat.fdv:38 PAR within heat.fdv:27 USER 10: 0.336 s of its own on all ranks
}

func ExampleInterval_String() {
	fmt.Println(&analysis.Interval{Source: "red\x1b[31m.f", Line: 7, Expr: statfile.NoExpr})
	// Output: red\x1b[31m.f:7
}

func ExampleOptions() {
	options := analysis.Options{
		Input: statfile.ReadOptions{MaxMemory: 64 << 20},
		OnCalls: func(p *statfile.Process, calls iter.Seq[analysis.Call]) error {
			var longest analysis.Call
			for c := range calls {
				if c.End-c.Begin > longest.End-longest.Begin {
					longest = c
				}
			}
			fmt.Println("rank", p.Rank, "spent longest in", longest.Kind.Operation(), "at", longest.Interval)
			return nil
		},
	}
	if _, err := options.ReadFile("../../testdata/accel-amd64.sts.gz+"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// rank 0 spent longest in io at accel.fdv:6
	// rank 1 spent longest in io at accel.fdv:6
}

func ExampleCompare() {
	var runs []*analysis.Run
	for _, name := range []string{"gzip-s390x.sts.gz", "heat-s390x.sts.gz+"} {
		run, err := analysis.ReadFile("../../testdata/" + name)
		if err != nil {
			log.Fatal(err)
		}
		runs = append(runs, run)
	}
	whole := analysis.Compare(runs...)[0]
	fmt.Printf("%d to %d processes: speed-up %.2f\n", len(whole[0].Members), len(whole[1].Members), whole.Speedup(1))
	// Output: 2 to 4 processes: speed-up 0.90
}
