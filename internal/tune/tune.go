// Package tune searches for a program's best configuration: it plans, makes the next run
// in the working folder, files it, and plans again.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/load"
)

// Search is what to do. Only Timeout and Wait may be zero.
type Search struct {
	Folder   string
	Command  predict.Command
	Question predict.Question
	Runs     int // in all, with the failures and those of earlier calls
	Timeout  time.Duration
	Wait     bool // the command returns before its statistics exist

	Loader *load.Loader
	Say    func(message string)

	state   *folder
	guessed int // the axes that are being tried, where nothing says how many the program needs
}

// Outcome is how a search ended.
type Outcome struct {
	*predict.Plan
	First *account.Account // the earliest run with a time
}

// firstFew is how many runs may fail before any succeeds.
const firstFew = 3

// Do searches until the runs are used up or are unlikely to pay, or the context ends.
func (s *Search) Do(ctx context.Context) (*Outcome, error) {
	release, err := s.open()
	if err != nil {
		return nil, err
	}
	defer release()
	for {
		outcome, err := s.plan()
		if err != nil {
			return nil, err
		}
		if outcome.Reason == predict.Repeat && outcome.Runs < s.state.results { // repeats came out as copies
			outcome.Next, outcome.Reason = nil, predict.Done
		}
		done := max(outcome.Runs, s.state.results) + len(s.state.failures)
		if len(outcome.Next) == 0 || done >= s.Runs {
			if outcome.First == nil {
				return nil, cmp.Or(s.state.forget(), errors.New("no run gave a time; their logs are in "+s.Folder))
			}
			return outcome, nil
		}
		batch := outcome.Next[:min(len(outcome.Next), s.Runs-done)]
		if outcome.First == nil {
			batch = batch[:1]
		}
		for i, next := range batch {
			if err := s.try(ctx, next, done+i+1, outcome.First != nil); err != nil {
				return nil, err
			}
		}
	}
}

// open takes the working folder for this search alone, and reads or begins its state.
func (s *Search) open() (release func(), err error) {
	here, err := os.Open(".")
	if err != nil {
		return nil, err
	}
	release = func() { here.Close() }
	if lock(here) {
		err = s.resume()
	} else {
		err = errors.New(
			"another stattune is running in this working folder, and they would take each other's statistics")
	}
	if err != nil {
		release()
	}
	return release, err
}

func (s *Search) resume() (err error) {
	here, _ := os.Stat(".")
	if there, err := os.Stat(s.Folder); err == nil && os.SameFile(here, there) {
		return errors.New("the folder for the results must not be the working folder")
	}
	renamed, err := recoverKept()
	for _, name := range renamed {
		s.Say("a search was killed here; its earlier statistics are back, and the newer file is now " + name)
	}
	if err != nil {
		return err
	}
	s.state, err = readFolder(s.Folder)
	if err != nil {
		return err
	}
	if s.state.Command != nil && !slices.Equal(s.state.Command, s.Command) {
		s.Say("warning: the runs in " + s.Folder + " were made with another command: " +
			strings.Join(s.state.Command, " "))
	}
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return err
	}
	return writeJSON(filepath.Join(s.Folder, manifestName), manifest{Version: formatVersion, Command: s.Command})
}

func (s *Search) plan() (*Outcome, error) {
	s.Loader.MayBeEmpty = true
	runs, err := s.Loader.Accounts([]string{s.Folder}, load.KeepAccounts)
	if err != nil {
		return nil, err
	}
	evidence, err := s.Loader.Knowledge(runs)
	if err != nil {
		return nil, err
	}
	s.state.inform(&evidence)
	outcome := &Outcome{}
	if all := runs.All(); len(all) > 0 {
		outcome.First = slices.MinFunc(all, func(a, b *account.Account) int {
			return numberOf(a.Name) - numberOf(b.Name)
		})
	}
	question := s.Question
	outcome.Plan, err = evidence.Plan(question)
	if errors.Is(err, predict.ErrNoAxes) { // too few stop the program at once, so begin with the fewest
		s.guessed = max(s.guessed, 1)
		question.Axes = s.guessed
		outcome.Plan, err = evidence.Plan(question)
	}
	return outcome, err
}

// try makes one run, and remembers its failure.
func (s *Search) try(ctx context.Context, next predict.Estimate, number int, anySucceeded bool) (err error) {
	a := &attempt{Search: s, Choice: next.Choice}
	a.stem, err = s.state.nextStem(a.Choice)
	if err != nil {
		return err
	}
	s.Say(fmt.Sprintf("run %d of %d: %s", number, s.Runs, s.Command.Line(a.Choice)))
	if err := a.run(ctx); err != nil {
		return err
	}
	if a.failure == "" {
		s.state.results++
		s.Say("  took " + text.Seconds(a.seconds))
		return nil
	}
	s.Say("  failed: " + a.failure)
	lines := a.lastLines()
	if !anySucceeded && s.tryMoreAxes(a, lines) {
		return nil
	}
	if err := s.state.remember(a.stem, a.Choice, a.failure); err != nil {
		return err
	}
	if anySucceeded || len(s.state.failures) < min(firstFew, s.Runs) && s.guessed < firstFew {
		return nil
	}
	for _, line := range lines {
		s.Say("  | " + line)
	}
	// The fault is more likely in the command than in the configurations, so none is held against them.
	return cmp.Or(s.state.forget(),
		fmt.Errorf("the first runs all failed, the last because %s; its output is in %s", a.failure, a.stem+logEnding))
}

// tryMoreAxes reports whether a failure may come of a guess at the axes, and then raises that.
func (s *Search) tryMoreAxes(a *attempt, lines []string) bool {
	const tooFewAxes = "036.020" // DVM's error
	saysSo := slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, tooFewAxes) })
	if s.guessed == 0 || s.guessed == predict.MostAxes || !saysSo && (s.guessed >= firstFew || a.timedOut) {
		return false
	}
	s.guessed++
	s.Say(fmt.Sprintf("  the program may need more axes, so trying %d; --axes or --source would say", s.guessed))
	return true
}
