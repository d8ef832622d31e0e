package statfile

// MessageLayer is the library that the processes communicated through.
type MessageLayer int64

// The message layers.
const (
	LayerNone MessageLayer = iota
	LayerGNS
	LayerRouter
	LayerMPI
	LayerPVM
)

// String returns a name such as "MPI".
func (l MessageLayer) String() string {
	return nameOf([]string{"none", "GNS", "ROUTER", "MPI", "PVM"}, int64(l), "layer")
}

// Operation is a class of collective calls.
type Operation uint8

// The operations.
const (
	OpIO Operation = iota
	OpReduction
	OpShadow // renewal of shadow edges
	OpRemote // remote access
	OpRedistribution

	// Operations is their number, for use as "for op := range Operations".
	Operations
)

// String returns "io", "reduction", "shadow", "remote" or "redistribution".
func (op Operation) String() string {
	return nameOf([]string{"io", "reduction", "shadow", "remote", "redistribution"}, int64(op), "operation")
}

// Group returns the group that the operation's calls are counted in: their column
// in the row of [GroupUser]. It panics if op is not one of the five.
func (op Operation) Group() Group {
	return [...]Group{GroupIO, GroupWaitReduction, GroupWaitShadow, GroupRemoteAccess, GroupRedistribution}[op]
}

// Form tells a blocking call from the two halves of an asynchronous one.
type Form uint8

// The forms. The runtime has a number for the last, but never writes it.
const (
	FormBlocking Form = iota
	FormStart
	FormWait
	formUnused
)

// String returns "blocking", "start" or "wait".
func (f Form) String() string { return nameOf([]string{"blocking", "start", "wait"}, int64(f), "form") }

// Kind says what an [Event] marks (nitem). Its valid values are 1 to 40.
type Kind uint8

const (
	formsPerOperation = Kind(formUnused) + 1
	callKinds         = Kind(Operations) * formsPerOperation
)

// Enter returns the kind of the event for entering a call. The runtime records
// no such event for [FormStart].
func Enter(op Operation, f Form) Kind { return 1 + Kind(op)*formsPerOperation + Kind(f) }

// Return returns the kind of the event for returning from a call.
func Return(op Operation, f Form) Kind { return Enter(op, f) + callKinds }

// Operation returns the call's operation.
func (k Kind) Operation() Operation { return Operation((k - 1) % callKinds / formsPerOperation) }

// Form returns the call's form.
func (k Kind) Form() Form { return Form((k - 1) % formsPerOperation) }

// IsReturn reports whether the event marks the end of the call.
func (k Kind) IsReturn() bool { return k > callKinds }

func (k Kind) valid() bool { return 1 <= k && k <= 2*callKinds }

// String returns, for instance, "enter WREDUC" or "return SSHAD".
func (k Kind) String() string {
	switch {
	case !k.valid():
		return nameOf(nil, int64(k), "kind")
	case k.IsReturn():
		return "return " + k.callName()
	}
	return "enter " + k.callName()
}

func (k Kind) callName() string {
	return [...]string{"", "S", "W", "N"}[k.Form()] +
		[...]string{"INOUT", "REDUC", "SHAD", "RACC", "REDISTR"}[k.Operation()]
}

// IntervalType says what construct an interval covers. The values 1 to 19 stand
// for a collective call, and equal the [Kind] for entering it.
type IntervalType uint8

// The types of intervals other than collective calls.
const (
	TypePrefix     IntervalType = 20 + iota
	TypeSequential              // a sequential loop, and the root
	TypeParallel                // a parallel loop
	TypeUser                    // marked by the programmer
)

func (t IntervalType) valid() bool { return 1 <= t && t <= TypeUser }

// String returns DVM's name for the type, such as "PAR" or "WREDUC".
func (t IntervalType) String() string {
	switch {
	case !t.valid():
		return nameOf(nil, int64(t), "type")
	case t < TypePrefix:
		return Kind(t).callName()
	}
	return [...]string{"PREFIX", "SEQ", "PAR", "USER"}[t-TypePrefix]
}
