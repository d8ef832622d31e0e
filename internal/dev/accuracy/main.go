// Accuracy sets the advice, the weights, the gate, the histories, the plans and the forecasts against the known
// truth of the simulated runs in testdata, and prints the tables of docs/accuracy.md.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/statfile"
)

func main() {
	log.SetFlags(0)
	var err error
	if folders := os.Args[1:]; len(folders) > 0 {
		err = reportOthers(os.Stdout, folders)
	} else {
		err = reportAll(os.Stdout)
	}
	if err != nil {
		log.Fatal("accuracy: ", err)
	}
}

// reportOthers judges plans and forecasts, with the usual settings, on studies that are not in testdata.
// Each folder has a source, and repeats of every grid.
func reportOthers(w io.Writer, folders []string) error {
	var studies []study
	for _, path := range folders {
		f, err := read(path, path)
		if err != nil {
			return err
		}
		studies = append(studies, study{name: filepath.Base(path), Program: repeats.NewProgram(f.runs),
			sources: f.sources})
	}
	sets, err := judgePlans(studies, []predict.Settings{predict.Usual})
	if err == nil {
		printPlans(w, sets)
		forecastStudies(studies).print(w)
	}
	return err
}

func reportAll(w io.Writer) error {
	if err := report(w); err != nil {
		return err
	}
	return reportPlans(w)
}

func report(w io.Writer) error {
	faults, err := judgeFaults()
	if err != nil {
		return err
	}
	studies, err := readStudies()
	if err != nil {
		return err
	}
	weights, err := judgeWeights()
	if err != nil {
		return err
	}
	forecasts, err := judgeForecasts()
	if err != nil {
		return err
	}
	faults.print(w)
	printAdvice(w, studies)
	printWeights(w, weights)
	printGate(w, judgeGate())
	printHistories(w, judgeHistories())
	forecasts.print(w)
	forecastStudies(studies).print(w)
	return nil
}

// reportPlans takes most of the time, since it replays each study with every variant of the settings.
func reportPlans(w io.Writer) error {
	studies, err := readStudies()
	if err != nil {
		return err
	}
	sets, err := judgePlans(studies, variants())
	if err == nil {
		printPlans(w, sets)
	}
	return err
}

func testdata(names ...string) string { return corpus.Testdata(filepath.Join(names...)) }

func readTruth[T any](folder string) (truth map[string]T, err error) {
	content, err := os.ReadFile(testdata(folder, "truth.json"))
	if err != nil {
		return nil, err
	}
	return truth, json.Unmarshal(content, &truth)
}

// folder is the runs at or below a path in testdata.
type folder struct {
	runs    []*account.Account
	sources *source.Set // of the first, from the path or from the folders given
}

func read(path string, sourceFolders ...string) (folder, error) {
	l := &load.Loader{MaxMemory: statfile.DefaultMaxMemory}
	l.Observer, l.Sources = &load.Quiet{}, &source.Library{Given: sourceFolders, MaxMemory: l.MaxMemory}
	set, err := l.Accounts([]string{path}, load.KeepAccounts)
	if err != nil {
		return folder{}, err
	}
	return folder{runs: set.All(), sources: l.SourcesOf(set, set.All()[0])}, nil
}

// advise returns the advice on each run at or below a path in testdata.
func advise(names ...string) (reports []*advice.Report, err error) {
	f, err := read(testdata(names...))
	for _, run := range f.runs {
		reports = append(reports, advice.Of(advice.Evidence{Repeats: repeats.New(run), Sources: f.sources}))
	}
	return reports, err
}

func summarize(reports []*advice.Report) (runs []*account.Account) {
	for _, r := range reports {
		runs = append(runs, r.Repeats.Typical)
	}
	return runs
}
