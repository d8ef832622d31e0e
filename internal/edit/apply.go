package edit

import (
	"bytes"
	"cmp"
	"slices"
)

// Apply returns a source with the changes that are to it.
func Apply(source string, data []byte, changes []Change) []byte {
	var all []Replacement
	for _, c := range changes {
		if c.Source == source {
			all = append(all, c.Replacements...)
		}
	}
	return splice(data, all)
}

func splice(data []byte, all []Replacement) []byte {
	var out bytes.Buffer
	done := 0
	for _, r := range slices.SortedFunc(slices.Values(all),
		func(a, b Replacement) int { return cmp.Compare(a.From, b.From) }) {
		out.Write(data[done:r.From])
		out.Write(r.Text)
		done = r.To
	}
	out.Write(data[done:])
	return out.Bytes()
}
