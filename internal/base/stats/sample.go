// Package stats has estimates from a few noisy times.
package stats

import (
	"math"
	"slices"
)

// Sample is one figure in several repeats, in rising order.
type Sample []float64

// SampleOf takes one figure of each item.
func SampleOf[T any](items []T, figure func(T) float64) Sample {
	s := make(Sample, len(items))
	for i, item := range items {
		s[i] = figure(item)
	}
	slices.Sort(s)
	return s
}

// Median returns the middle value, or the mean of the two in the middle.
func (s Sample) Median() float64 {
	if len(s)%2 == 1 {
		return s[len(s)/2]
	}
	return (s[len(s)/2-1] + s[len(s)/2]) / 2
}

// Low returns the least value.
func (s Sample) Low() float64 { return s[0] }

// High returns the largest value.
func (s Sample) High() float64 { return s[len(s)-1] }

// Scaled returns the sample times a factor.
func (s Sample) Scaled(factor float64) Sample {
	return SampleOf(s, func(v float64) float64 { return v * factor })
}

// IsPositive reports whether the sample has values, and all have logarithms.
func (s Sample) IsPositive() bool { return len(s) > 0 && s.Low() > 0 && s.High() < math.Inf(1) }

// Median returns that of some values, of which there must be one at least.
func Median(values []float64) float64 { return Sample(slices.Sorted(slices.Values(values))).Median() }
