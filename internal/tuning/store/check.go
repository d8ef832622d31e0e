package store

// Check is what probes show of a candidate's arrays against those of the baseline.
type Check struct {
	Verdict Agreement `json:"verdict"`
	Reason  string    `json:"reason,omitempty"` // where they differ, or why that is unknown
	// Of the program's parallel loops, so many had probes.
	Loops  int `json:"loops"`
	Probed int `json:"probed"`
	// ByLastValues says that the loops did not match one for one.
	ByLastValues bool `json:"by_last_values,omitempty"`
	// IsOfGrid says that the unchanged program differs there too, so the changes are not to blame.
	IsOfGrid bool `json:"of_grid,omitempty"`
}

// Runner makes a trial, and returns it when it has ended. It returns nil if no runs are left.
type Runner func(r Request) (*Trial, error)

// Agreement is whether runs computed the same.
type Agreement string

// The answers.
const (
	Same      Agreement = "same"
	Different Agreement = "differs"
	Unknown   Agreement = "unknown"
)
