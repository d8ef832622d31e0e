// Package analysis turns the records of a statistics file into figures: where
// the time of a run went, interval by interval and rank by rank.
//
// [ReadFile] and [Read] take a stored file, [Analyze] a decoded one, and an
// [Analyzer] one process at a time. All give a [Run]: one tree of [Interval] values for all processes, with the figures
// that DVM's own analyzer defines, the POP efficiency factors, and a ranked list
// of [Finding] values. [Compare] matches the intervals of several runs.
//
// The work is linear in the number of intervals and events.
// All times are in seconds. Odd data, such as NaN or negative times, shows
// in the figures it touches and adds to [Run.Warnings]; it is never patched up.
package analysis
