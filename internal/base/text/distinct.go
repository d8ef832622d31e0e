package text

import (
	"fmt"
	"strings"
)

// Distinct gathers names without repeats, in order of first appearance.
type Distinct struct {
	Names []string
	index map[string]int
}

// Add returns the name's index in Names.
func (d *Distinct) Add(name string) int {
	i, seen := d.index[name]
	if !seen {
		if d.index == nil {
			d.index = map[string]int{}
		}
		i = len(d.Names)
		d.index[name], d.Names = i, append(d.Names, name)
	}
	return i
}

// List names the first few, and counts the rest.
func (d *Distinct) List(most int) string {
	list := Escape(strings.Join(d.Names[:min(most, len(d.Names))], ", "))
	if len(d.Names) > most {
		list += fmt.Sprintf(" and %d more", len(d.Names)-most)
	}
	return list
}
