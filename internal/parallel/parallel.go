// Package parallel does work on several cores, and gives the results in order.
package parallel

import (
	"iter"
	"runtime"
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
		var queue Queue[Out]
		defer func() {
			for queue.Len() > 0 {
				queue.Next()
			}
		}()
		lanes, started := make([]Scratch, Workers()+1), 0
		for input := range inputs {
			scratch := &lanes[started%len(lanes)]
			queue.Go(func() Out { return work(scratch, input) })
			started++
			if queue.Len() == len(lanes) && !yield(queue.Next()) {
				return
			}
		}
		for queue.Len() > 0 {
			if !yield(queue.Next()) {
				return
			}
		}
	}
}
