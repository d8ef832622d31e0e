package random

// Trace runs the program in the abstract, and returns which version of an array each read of an edge gets.
// It leaves out the renewals that a test names, by the line of their loop and the name of their array.
func (p *Program) Trace(isDropped func(line int, name string) bool) []int {
	m := &machine{Program: p, isDropped: isDropped}
	m.run(p.Main, []int{0, 1, 2}, mainNames)
	return m.reads
}

type machine struct {
	*Program
	isDropped func(line int, name string) bool
	loops     int // that have run
	versions  [3]int
	edges     [3][3][3]int // by array, and by the offset in each dimension plus 1
	reads     []int
}

// run reports whether the steps were left.
func (m *machine) run(steps []*Step, arrays []int, names []string) bool {
	for _, s := range steps {
		switch holds := m.loops%3 == s.Number; s.Kind {
		case Loop:
			m.loop(s, arrays, names)
		case Poke:
			m.versions[arrays[s.Target]]++
		case Branch:
			if holds && m.run(s.Body, arrays, names) || !holds && m.run(s.Else, arrays, names) {
				return true
			}
		case Repeat:
			if !m.run(s.Body, arrays, names) {
				m.run(s.Body, arrays, names)
			}
		case Call:
			m.run(m.Procedures[s.Number], []int{arrays[s.Target], arrays[s.Source]}, dummyNames)
		case Leave:
			if holds {
				return true
			}
		}
	}
	return false
}

func (m *machine) loop(s *Step, arrays []int, names []string) {
	for _, r := range s.Renewals {
		for i := range 3 {
			for j := range 3 {
				fits := r.Widths == nil || (i == 1 || r.Widths[0][i/2] > 0) && (j == 1 || r.Widths[1][j/2] > 0)
				if fits && (r.HasCorner || i == 1 || j == 1) && !m.isDropped(s.Line, names[r.Array]) {
					m.edges[arrays[r.Array]][i][j] = m.versions[arrays[r.Array]]
				}
			}
		}
	}
	// A diagonal read takes a corner, and both edges beside it.
	i, j := s.Offset[0]+1, s.Offset[1]+1
	for _, at := range [][2]int{{i, 1}, {1, j}, {i, j}} {
		if at != [2]int{1, 1} {
			m.reads = append(m.reads, m.edges[arrays[s.Source]][at[0]][at[1]])
		}
	}
	m.versions[arrays[s.Target]]++
	m.loops++
}
