package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestResultsKeepTheirOrderAndScratch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inputs := []int{9, 1, 8, 2, 7, 3, 6, 4, 5, 0, 12, 11}
		var got []int
		for result := range Map(slices.Values(inputs), func(scratch *int, n int) *int {
			*scratch = n
			time.Sleep(time.Duration(n) * time.Second)
			return scratch
		}) {
			synctest.Wait() // a job that shared the scratch would have spoilt it by now
			got = append(got, *result)
		}
		if !slices.Equal(got, inputs) {
			t.Errorf("got %v", got)
		}
	})
}

func TestABreakWaitsForRunningJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Int32
		for range Map(slices.Values([]time.Duration{1, 50, 50, 50, 50, 50, 50, 50, 50}),
			func(_ *struct{}, d time.Duration) int32 {
				time.Sleep(d)
				return ended.Add(1)
			}) {
			break
		}
		if got := int(ended.Load()); got != Workers()+1 {
			t.Errorf("%d jobs had ended, want one for each of the %d lanes", got, Workers()+1)
		}
	})
}
