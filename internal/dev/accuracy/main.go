// Accuracy sets the advice, the comparison and the forecasts against the known truth of
// the simulated runs in testdata, and prints the tables of docs/accuracy.md.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/input"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func main() {
	log.SetFlags(0)
	if err := report(os.Stdout); err != nil {
		log.Fatal("accuracy: ", err)
	}
}

func report(w io.Writer) error {
	faults, err := judgeFaults()
	if err != nil {
		return err
	}
	forecasts, err := judgeForecasts()
	if err != nil {
		return err
	}
	faults.print(w)
	printGate(w, judgeGate())
	forecasts.print(w)
	return nil
}

func testdata(names ...string) string { return corpus.Testdata(filepath.Join(names...)) }

func readTruth[T any](folder string) (truth map[string]T, err error) {
	content, err := os.ReadFile(testdata(folder, "truth.json"))
	if err != nil {
		return nil, err
	}
	return truth, json.Unmarshal(content, &truth)
}

// advise returns the advice on every run at or below a path in testdata.
func advise(names ...string) (reports []*advice.Report, err error) {
	for s := range (input.Finder{}).Find(testdata(names...)) {
		var run *analysis.Run
		err = s.Err
		if err == nil {
			run, err = analysis.Read(s)
		}
		s.Close()
		if err != nil {
			return nil, err
		}
		reports = append(reports, advice.Of(repeats.New(account.Of(run))))
	}
	return reports, nil
}

func summarize(reports []*advice.Report) (runs []*account.Account) {
	for _, r := range reports {
		runs = append(runs, r.Account)
	}
	return runs
}
