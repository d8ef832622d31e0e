package analysis_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func Example() {
	f, err := statfile.ReadFile("../../testdata/heat-s390x.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	run, err := analysis.Analyze(f)
	if err != nil {
		log.Fatal(err)
	}
	for _, iv := range run.Root().Children {
		fmt.Printf("%s:%d %.4f s, efficiency %.4f\n", iv.Source, iv.Line, iv.Times.Execution, iv.Efficiency())
	}
	// Output:
	// heat.fdv:10 0.0204 s, efficiency 0.2761
	// heat.fdv:25 1.3857 s, efficiency 0.8090
	// heat.fdv:49 0.0544 s, efficiency 0.1365
}

// An Analyzer lets go of each process's events as soon as it has seen them.
func ExampleAnalyzer() {
	file, err := os.Open("../../testdata/heat-s390x.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	r, err := statfile.NewReader(file)
	if err != nil {
		log.Fatal(err)
	}
	a := analysis.NewAnalyzer(r.Header())
	for p, err := range r.All() {
		if err == nil {
			err = a.Add(p)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	run, err := a.Finish(r.Missing(), r.Warnings())
	if err != nil {
		log.Fatal(err)
	}
	worst := run.Findings[0]
	fmt.Printf("line %d loses %.2f s to %v, most on rank %d\n", worst.Interval.Line, worst.Seconds, worst.Cause, worst.Worst[0].Process.Rank)
	// Output: line 38 loses 0.46 s to reduction, most on rank 0
}

func ExampleCompare() {
	var runs []*analysis.Run
	for _, name := range []string{"gzip-s390x.sts.gz", "heat-s390x.sts.gz+"} {
		f, err := statfile.ReadFile("../../testdata/" + name)
		if err != nil {
			log.Fatal(err)
		}
		run, err := analysis.Analyze(f)
		if err != nil {
			log.Fatal(err)
		}
		runs = append(runs, run)
	}
	whole := analysis.Compare(runs...)[0]
	fmt.Printf("%d to %d processes: speed-up %.2f\n", len(whole[0].Members), len(whole[1].Members), whole.Speedup(1))
	// Output: 2 to 4 processes: speed-up 0.90
}
