package syntax

// Depth returns how many loops a PARALLEL directive shares out.
func (d *Directive) Depth() int {
	items := d.Items("parallel")
	if len(items) == 1 && items[0].Kind == Number {
		depth, _ := items[0].Constant()
		return int(depth)
	}
	return len(items)
}

// Nest returns up to so many counted loops, each of which is all that the one before it holds.
func Nest(body []*Stmt, most int) (loops []*Stmt) {
	for len(loops) < most {
		s := Only(body)
		if s == nil || s.Loop == nil || s.Loop.Index == nil {
			break
		}
		loops, body = append(loops, s), s.Body
	}
	return loops
}

// Only returns the one statement of a body that does something, within any braces, or nil.
func Only(body []*Stmt) (only *Stmt) {
	for _, s := range body {
		if s.IsEmpty() {
			continue
		}
		if only != nil {
			return nil
		}
		only = s
	}
	if only != nil && only.Kind == Block && only.Label == "" {
		return Only(only.Body)
	}
	return only
}
