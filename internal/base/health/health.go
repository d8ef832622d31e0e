// Package health has the states that monitoring commands report, and their exit codes.
package health

// State is the health of a process or a slot. A worse state is greater.
type State uint8

// The states.
const (
	Running State = iota
	Warning
	Error
)

// UnknownExitCode is the exit code of a monitoring command that has no verdict.
const UnknownExitCode = 3

// Of returns the state of a value that should not pass the two limits.
func Of[N ~int64 | float64](value, warnLimit, errorLimit N) State {
	switch {
	case value > errorLimit:
		return Error
	case value > warnLimit:
		return Warning
	}
	return Running
}

// String returns "R", "W" or "E".
func (s State) String() string { return [...]string{"R", "W", "E"}[min(s, Error)] }

// Verdict returns "OK", "WARNING" or "ERROR", for when s is the worst state.
func (s State) Verdict() string { return [...]string{"OK", "WARNING", "ERROR"}[min(s, Error)] }

// ExitCode returns 0, 1 or 2, as monitoring tools expect.
func (s State) ExitCode() int { return int(min(s, Error)) }
