package result

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

// stampedDifference returns that of two short runs, which begin at some moments.
func stampedDifference(t *testing.T, moments [2]time.Time, expected, found string) *Difference {
	runs := runsOf(t, expected, found)
	runs[1].Candidate = "another"
	for i, at := range moments {
		runs[i].Period = Period{Since: moments[0], Started: at, Ended: at.Add(5 * time.Second)}
	}
	return judged(t, Rules{}, runs).Differences[1]
}

func moment(day, hour, minute, second int) time.Time {
	return time.Date(2026, 12, day, hour, minute, second, second*7e6, time.Local)
}

func TestAStampOfAnyFormTellsWhenItsRunWasMade(t *testing.T) {
	forms := []func(at time.Time) string{
		func(at time.Time) string { // Fortran's values of date_and_time
			return fmt.Sprintf("%12d%12d%12d%12d%12d%12d%12d%12d", at.Year(), at.Month(), at.Day(), 180, at.Hour(),
				at.Minute(), at.Second(), at.Nanosecond()/1e6)
		},
		func(at time.Time) string { return fmt.Sprintf("at %2d:%2d:%2d", at.Hour(), at.Minute(), at.Second()) },
		func(at time.Time) string {
			return strings.NewReplacer("Dec", "дек", "Jan", "янв", "Thu", "Чт", "Fri", "Пт").Replace(
				at.Format("Mon 02 Jan 2006 15:04:05"))
		},
	}
	for _, layout := range []string{time.UnixDate, time.RFC3339Nano, time.RFC1123, time.Kitchen, time.StampMilli,
		"20060102 150405.000", "20060102150405", "060102_1504", "2.1.2006 15.04.05", "15h04m05s", "15 ч 4 мин 5 с",
		"01/02/06 3:04:05 PM", "15:04", "2006-01-02 15:04:05,000 INFO", "2006-01-02", "Monday, January 2"} {
		forms = append(forms, func(at time.Time) string { return at.Format(layout) })
	}
	for _, moments := range [][2]time.Time{
		{moment(30, 9, 59, 58), moment(30, 10, 0, 7)}, {moment(31, 23, 50, 10), moment(32, 13, 5, 3)},
	} {
		for _, form := range forms {
			first, second := form(moments[0]), form(moments[1])
			if d := stampedDifference(t, moments, first, second); d != nil {
				t.Errorf("%q against %q: %v", second, first, d)
			}
			for _, rest := range []string{" cells 1%d", ",10%d,5", ",10%d"} {
				if stampedDifference(t, moments, first+fmt.Sprintf(rest, 2), second+fmt.Sprintf(rest, 3)) == nil {
					t.Errorf("%q hides the number in %q", second, rest)
				}
			}
		}
	}
}

func TestTheTimesOfAModelAreResults(t *testing.T) {
	moments := [2]time.Time{moment(30, 9, 59, 58), moment(30, 10, 0, 7)}
	for _, pair := range [][2]string{
		{"front at 03:10:00", "front at 05:45:00"}, {"peak 2019-07-14 12:00", "peak 2019-07-15 12:00"},
		{"peak 2026-12-30 15:00", "peak 2026-12-30 18:00"}, {"count 95958", "count 100007"},
	} {
		d := stampedDifference(t, moments, pair[0], pair[1])
		clitest.Equal(t, &Difference{Line: 1, Expected: pair[0], Found: pair[1]}, d)
	}
	clitest.Equal(t, nil, stampedDifference(t, moments, "built Dec 30 2026 09:41:00", "built Dec 30 2026 10:00:01"))
}

func TestEachProcessMayPrintTheDate(t *testing.T) {
	date := func(minute int) string { return moment(1, 9, minute, 1).Format(time.UnixDate) + "\n" }
	expected := date(0) + "sum 1.5\nnode0\n"
	for found, agrees := range map[string]bool{
		date(2) + date(2) + "sum 1.5\nnode28\nnode28\n":             true,
		date(2) + date(2) + "sum 2.5\nnode28\n":                     false,
		date(2) + "diverged on " + date(2) + "sum 1.5\nnode28\n":    false,
		date(2) + "Fri Jan  1 17:30:00 UTC 2027\nsum 1.5\nnode28\n": false,
	} {
		if d := differenceOf(t, Rules{}, expected, found); (d == nil) != agrees {
			t.Errorf("%q: %v", found, d)
		}
	}
}

func TestNumbersThatLookLikeTodayKeepTheirSigns(t *testing.T) {
	if differenceOf(t, Rules{}, "-1 -1 1 -1", "-1 1 -1 -1") == nil {
		t.Error("they agree on the first of a month")
	}
}

func TestARowOfSmallNumbersIsNoDate(t *testing.T) {
	moments := [2]time.Time{moment(32, 23, 59, 50), moment(32, 23, 59, 58)}
	if stampedDifference(t, moments, "1 1 2 2 1 1 2", "1 1 1 2 1 1 2") == nil {
		t.Error("they agree at the end of the first of a month")
	}
}
