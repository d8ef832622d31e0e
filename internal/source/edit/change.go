// Package edit finds changes to a program's source that are proved safe, applies them, and shows
// them as a diff. Each kind of edit has a file of its own.
package edit

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Change is one way to make a program faster. It is only data: package wording describes it.
type Change struct {
	Kind Kind `json:"kind"`

	// Where an edit is, and what it is about.
	Source  string     `json:"source,omitempty"`
	Line    int        `json:"line,omitempty"`
	Names   []string   `json:"names,omitempty"`
	Ground  Ground     `json:"ground,omitempty"`
	Assumes Assumption `json:"assumes,omitempty"`

	Replacements []Replacement     `json:"replacements,omitempty"`
	Flags        []string          `json:"flags,omitempty"`    // of DVM's compiler
	Settings     []dvm.Setting     `json:"settings,omitempty"` // in usr.par
	Variables    []dvm.Variable    `json:"variables,omitempty"`
	Additions    []dvm.Variable    `json:"additions,omitempty"` // to the end of DVM's variables, such as PCC
	Diff         []byte            `json:"diff,omitempty"`      // of a patch
	Folder       string            `json:"folder,omitempty"`    // the working one in the diff's names, or ""
	Files        map[string]string `json:"-"`                   // whole, with their probes; Names has their hash
}

// Replacement puts text in place of some bytes of the change's source.
type Replacement struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Text []byte `json:"text"` // in the file's own encoding
}

// Kind is a kind of change.
type Kind string

// The kinds. The first four edit the source.
const (
	Inline     Kind = "inline"
	Reduction  Kind = "reduction"
	Order      Kind = "order"
	Renewal    Kind = "renewal"
	Stage      Kind = "stage"
	Weights    Kind = "weights"
	Flag       Kind = "flag"
	Try        Kind = "try"      // a value that the user gave
	UserPatch  Kind = "patch"    // that the user gave
	Compiler   Kind = "compiler" // flags of the compiler that DVM starts
	Serial     Kind = "serial"   // the build that ignores all directives
	Fill       Kind = "fill"     // of new distributed arrays with zeros
	Probes     Kind = "probes"
	Correction Kind = "correction" // of a directive
)

// SourceKinds are those that edit the source.
var SourceKinds = []Kind{Inline, Reduction, Order, Renewal}

// Ground is why a renewal is needless.
type Ground string

// The grounds.
const (
	AlreadyFresh Ground = "fresh"
	NeverRead    Ground = "unread"
)

// Assumption is what an edit takes for granted.
type Assumption string

// The assumptions.
const (
	SumOrder      Assumption = "sum_order" // numbers in double precision may be added or multiplied in another order
	NoNaN         Assumption = "no_nan"    // no term of a maximum or a minimum is NaN
	SumOrderNoNaN Assumption = "sum_order_no_nan"
)

// assume adds an assumption to the change's.
func (c *Change) assume(more Assumption) {
	if c.Assumes != "" && c.Assumes != more {
		more = SumOrderNoNaN
	}
	c.Assumes = more
}

// Name is short, and differs for changes that differ.
func (c Change) Name() string {
	switch c.Kind {
	case Flag:
		return strings.Join(c.Flags, " ")
	case Compiler:
		return c.Additions[0].Value
	case Probes:
		return "probes " + strings.Join(c.Names, "")
	case Serial:
		return "the serial build"
	case UserPatch:
		return fmt.Sprintf("%s (%.3x)", c.Names[0], sha256.Sum256(c.Diff))
	case Try:
		return c.Variables[0].String()
	case Stage, Fill:
		return c.Settings[0].Name + "=" + c.Settings[0].List()
	case Weights:
		return fmt.Sprintf("weights %.3x", sha256.Sum256(fmt.Append(nil, c.Settings)))
	}
	return fmt.Sprintf("%s of %s at %s:%d", c.Kind, strings.Join(c.Names, ", "), c.Source, c.Line)
}

// Excludes reports whether two changes set the same thing.
func (c Change) Excludes(other Change) bool {
	switch {
	case c.Kind != other.Kind:
		return false
	case c.Kind == Try:
		return c.Variables[0].Name == other.Variables[0].Name
	}
	return c.Source == "" && c.Kind != UserPatch || c.Name() == other.Name()
}

// NeedsBuild reports whether the change has no effect until the program is compiled again.
func (c Change) NeedsBuild() bool { return c.Settings == nil }

// SerialBuild returns the change that makes DVM's compiler ignore all directives.
func SerialBuild(language dvm.Language) Change {
	if language != dvm.C {
		return Change{Kind: Serial, Flags: []string{"-s"}}
	}
	const keepsNames = "-D_DEFAULT_SOURCE" // such as M_PI, which only the parallel build has without it
	return Change{Kind: Serial, Flags: []string{"-s", keepsNames},
		Additions: []dvm.Variable{{Name: "PCC", Value: keepsNames}}}
}
