package study_test

import (
	"fmt"
	"log"

	"github.com/dvmstat/dvmstat/study"
)

func load(path string) *study.Runs {
	runs, err := study.Load("../testdata/" + path)
	if err != nil {
		log.Fatal(err)
	}
	return runs
}

func ExampleLoad() {
	runs, err := study.Load("../testdata/cases/history/v1", "../testdata/cases/history/v1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(runs.Warnings) > 0, "- copies are not repeats")
	// Output: true - copies are not repeats
}

func ExampleOptions_Load() {
	runs, err := study.Options{Sources: []string{"../testdata/studies/seidel"}}.Load("../testdata/studies/seidel/8x2")
	if err != nil {
		log.Fatal(err)
	}
	advice, err := runs.Advise()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(advice[0].Cause, advice[0].Fixes[0].Grid)
	// Output: pipeline [16 1]
}

func ExampleRuns_Advise() {
	advice, err := load("faults/uneven-loop/before").Advise()
	if err != nil {
		log.Fatal(err)
	}
	first := advice[0]
	fmt.Printf("%s:%d loses %.0f ms to %s; try %s\n", first.Source, first.Line, 1000*first.Seconds, first.Cause,
		first.Fixes[0].Kind)
	// Output: plate.f:15 loses 51 ms to imbalance; try weights
}

func ExampleRuns_Balance() {
	balance, err := load("balance/hill/before").Balance(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f saves %.0f ms\n", balance.Weights[0], 1000*balance.Gain)
	// Output: [1.7 1.0 1.0 1.7] saves 50 ms
}

func ExampleCompare() {
	c, err := study.Compare(load("cases/history/v1"), load("cases/history/v3"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, through %s:%d\n", c.Verdict, c.Source, c.Line)
	// Output: slower, through heat.f:16
}

func ExampleRuns_Plan() {
	plan, err := load("studies/wave/4x4").Plan(study.Search{Cores: 16})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("best", plan.Best.Grid, "next", plan.Next[0].Grid)
	// Output: best [4 4] next [1 16]
}
