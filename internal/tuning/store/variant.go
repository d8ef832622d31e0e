package store

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
)

// Candidate is one way to build and run the program. Trials of one candidate are repeats.
type Candidate struct {
	dvm.Choice
	Variant Variant `json:"changes,omitempty"`
}

// Key is equal for candidates that are the same.
func (c Candidate) Key() string { return c.Choice.Key() + c.Variant.Key() }

// Variant is what is changed in the user's program and its settings.
type Variant []edit.Change

// Names returns those of the changes, sorted.
func (v Variant) Names() (names []string) {
	for _, c := range v {
		names = append(names, c.Name())
	}
	slices.Sort(names)
	return names
}

// Key is equal for variants with the same changes, and empty for none.
func (v Variant) Key() string {
	if len(v) == 0 {
		return ""
	}
	return Digest(strings.Join(v.Names(), "\n"))
}

// Without returns the variant less its changes of some kinds.
func (v Variant) Without(kinds ...edit.Kind) Variant {
	return slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool { return slices.Contains(kinds, c.Kind) })
}

// Only returns its changes of some kinds.
func (v Variant) Only(kinds ...edit.Kind) Variant {
	return slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool { return !slices.Contains(kinds, c.Kind) })
}

// OfText returns the changes that alter what the compiler reads, but for probes.
func (v Variant) OfText() Variant {
	return v.Only(append([]edit.Kind{edit.UserPatch, edit.Correction, edit.Try}, edit.SourceKinds...)...)
}

// IsSerial reports whether it is built with its directives ignored.
func (v Variant) IsSerial() bool { return len(v.Only(edit.Serial)) > 0 }

// With returns the variant with more changes, which take the place of those that they exclude.
func (v Variant) With(more ...edit.Change) Variant {
	kept := slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool {
		return slices.ContainsFunc(more, c.Excludes)
	})
	return append(kept, more...)
}

// VariablesOver returns those that the changes set, with some defaults for the others.
func (v Variant) VariablesOver(defaults []dvm.Variable) []dvm.Variable {
	all := slices.Clone(defaults)
	for _, c := range v {
		for _, set := range c.Variables {
			all = append(slices.DeleteFunc(all, func(old dvm.Variable) bool { return old.Name == set.Name }), set)
		}
	}
	return all
}

// Settings returns what the changes set in usr.par.
func (v Variant) Settings() (all []dvm.Setting) {
	for _, c := range v {
		all = append(all, c.Settings...)
	}
	return all
}

// Built returns the changes that take a build.
func (v Variant) Built() Variant {
	return slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool { return !c.NeedsBuild() })
}

// Digest returns a short hash of some text.
func Digest(content string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(content))) }

// Title names the changes in a few words.
func (v Variant) Title() string {
	var names []string
	for _, c := range v.Without(edit.SourceKinds...).Without(edit.Probes) {
		names = append(names, titleOf(c))
	}
	slices.Sort(names)
	switch edits := len(v.Only(edit.SourceKinds...)); {
	case edits > 1:
		names = slices.Insert(names, 0, fmt.Sprint(edits, " edits"))
	case edits == 1:
		names = slices.Insert(names, 0, v.Only(edit.SourceKinds...)[0].Name())
	}
	return strings.Join(names, ", ")
}

func titleOf(c edit.Change) string {
	switch c.Kind {
	case edit.UserPatch:
		return c.Names[0]
	case edit.Correction:
		return fmt.Sprintf("a correction at %s:%d", c.Source, c.Line)
	case edit.Weights:
		return "weights"
	case edit.Compiler:
		words := strings.Fields(c.Name())
		return strings.Join(words[:min(len(words), 2)], " ")
	}
	return c.Name()
}
