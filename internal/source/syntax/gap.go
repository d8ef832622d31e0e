package syntax

// Gap is one thing that was not understood, and where it stands.
type Gap struct {
	Cause Cause
	Name  string // of what it is about, if anything
	Macro string // that decides it, for Chosen and Cut
	Span
}

// Cause is why something was not understood.
type Cause string

// The causes that reading finds.
const (
	Unread          Cause = "unread" // a statement or a declaration
	UnreadDirective Cause = "unread_directive"
	Dialect         Cause = "dialect"      // the file is in the one that Name gives
	LineEnds        Cause = "line_ends"    // they are CR alone
	LongLine        Cause = "long_line"    // code goes on past the last column
	Preprocessor    Cause = "preprocessor" // its line stands in Fortran
	OtherPragma     Cause = "other_pragma" // it is not DVM's
	MissingInclude  Cause = "missing_include"
	GuessedInclude  Cause = "guessed_include" // it lies in the folder Name, which no flag gave
	InactiveInclude Cause = "inactive_include"
	MissingModule   Cause = "missing_module"
	Chosen          Cause = "chosen"     // an #if that flags decide defines Name
	Cut             Cause = "cut"        // such an #if begins or ends within a statement
	Overloaded      Cause = "overloaded" // Name has several definitions
)

// The causes that only the whole program shows.
const (
	Unlisted         Cause = "unlisted"  // Name is a form that is not in the closed list
	Unmovable        Cause = "unmovable" // Name is one that is not listed for the body of a parallel loop
	Undeclared       Cause = "undeclared"
	MissingProcedure Cause = "missing_procedure"
	Recursion        Cause = "recursion"
	UnknownCaller    Cause = "unknown_caller" // of the procedure Name
	Address          Cause = "address"        // other names may reach the variable Name
	Unallocated      Cause = "unallocated"    // the array Name may be
	UnknownPlacement Cause = "placement"      // of the array Name
	UnknownSubscript Cause = "subscript"      // of the array Name
	TooLarge         Cause = "too_large"      // following it would take too long
)

// NewGap returns one at some place.
func NewGap(cause Cause, name string, at Span) *Gap { return &Gap{Cause: cause, Name: name, Span: at} }
