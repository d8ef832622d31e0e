package guard

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// NoteLookups keeps what the commands in a copy's folder have looked for around it. A file that they have then written
// was not an input.
func (g *Guard) NoteLookups(folder string) {
	if g == nil {
		return
	}
	const toList, toSee = 'L', 'S'
	content, _ := os.ReadFile(g.logOf(folder) + ".lookups") // most commands leave none
	for record := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == 0 }) {
		name, err := filepath.Rel(folder, record[1:])
		if err == nil && (record[0] != toSee || workspace.StampAt(record[1:]).Size == 0) {
			g.lookups = append(g.lookups, workspace.Lookup{Name: name, IsListing: record[0] == toList})
		}
	}
}

// TakeLookups returns those since the last call. They may name what the user has, and the copies lack.
func (g *Guard) TakeLookups() (all []workspace.Lookup) {
	if g != nil {
		all, g.lookups = g.lookups, nil
	}
	return all
}
