// Package parallel does work on several cores, and gives the results in order.
package parallel

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many jobs are worth running at once. It is capped so that
// memory does not grow with the host's cores.
func Workers() int { return min(runtime.GOMAXPROCS(0), 6) }

// Queue runs jobs at once, and hands out their results in the order of Go. Each
// job ends by itself, so a Queue may be dropped at any time.
type Queue[T any] struct{ results []chan T }

// Go starts a job.
func (q *Queue[T]) Go(job func() T) {
	result := make(chan T, 1)
	q.results = append(q.results, result)
	go func() { result <- job() }()
}

// Len returns the number of results that Next has yet to return.
func (q *Queue[T]) Len() int { return len(q.results) }

// Next waits for the oldest job, and returns its result.
func (q *Queue[T]) Next() T {
	oldest := q.results[0]
	q.results = q.results[1:]
	return <-oldest
}

// Map ranges over the results of work for each input, in order.
//
// There is one more lane than workers, so that they go on while the loop's body
// has a result. Each lane has a scratch value that its jobs use in turn: a result
// may point into it, and stays valid until the body returns. When the loop ends,
// even by a break, no job is running any more.
func Map[In, Scratch, Out any](inputs iter.Seq[In], work func(*Scratch, In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		lanes, started, ended := make([]lane[In, Out], Workers()+1), 0, 0
		oldest := func() Out {
			ended++
			return <-lanes[(ended-1)%len(lanes)].results
		}
		defer func() {
			for ended < started {
				oldest()
			}
			for _, l := range lanes[:min(started, len(lanes))] {
				close(l.inputs)
			}
		}()
		for input := range inputs {
			if started < len(lanes) {
				lanes[started] = openLane(work)
			}
			lanes[started%len(lanes)].inputs <- input
			started++
			if started-ended == len(lanes) && !yield(oldest()) {
				return
			}
		}
		for ended < started && yield(oldest()) {
		}
	}
}

// lane is one goroutine for many jobs, since growing a new stack for each costs a small job a fifth of its time.
type lane[In, Out any] struct {
	inputs  chan In
	results chan Out
}

func openLane[In, Scratch, Out any](work func(*Scratch, In) Out) lane[In, Out] {
	l := lane[In, Out]{inputs: make(chan In, 1), results: make(chan Out, 1)}
	go func() {
		var scratch Scratch
		for input := range l.inputs {
			l.results <- work(&scratch, input)
		}
	}()
	return l
}

// Each calls work for each number below count: on every worker if it is worth sharing, and otherwise in turn.
func Each(count int, isWorthSharing bool, work func(i int)) {
	var next atomic.Int64
	run := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; isWorthSharing && worker < min(Workers(), count); worker++ {
		others.Go(run)
	}
	run()
	others.Wait()
}
