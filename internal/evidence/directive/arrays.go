package directive

import (
	"slices"
	"strings"
)

// Uncut stands for the axis of a dimension that no axis of the grid cuts.
const Uncut = -1

// Distribution is how the grid cuts an array.
type Distribution struct {
	Axes    []int     // for each dimension as written: the grid's axis, from 0, or Uncut
	Extents []float64 // likewise; nil unless all are known
	// Plain reports whether every cut is BLOCK, which is what weights act on.
	Plain bool
}

// declaration is a DISTRIBUTE or an ALIGN of one array. With neither, the distribution is not fixed.
type declaration struct {
	line    int64
	formats []string
	indexes []string // of the array itself, in an ALIGN
	target  Reference
}

// shape is the bounds that an array is declared or allocated with.
type shape struct {
	line   int64
	bounds []string
}

func (p *Program) declare(name string, d declaration) { p.arrays[name] = append(p.arrays[name], &d) }

// declared returns the last declaration before a line, or else the first. It is nil if the
// array is ever given another distribution.
func (p *Program) declared(name string, line int64) (found *declaration) {
	for _, d := range p.arrays[name] {
		if d.formats == nil && d.indexes == nil {
			return nil
		}
		if found == nil || d.line <= line {
			found = d
		}
	}
	return found
}

// Distribution returns that of an array as a line sees it, or nil if it is unknown.
func (p *Program) Distribution(name string, line int64) *Distribution {
	const longestChain = 8
	d := p.follow(name, line, longestChain)
	if d != nil {
		d.Extents = p.extents(name, line, len(d.Axes))
	}
	return d
}

func (p *Program) follow(name string, line int64, links int) *Distribution {
	declared := p.declared(name, line)
	if declared == nil || links == 0 {
		return nil
	}
	if declared.formats != nil {
		return distributed(declared.formats)
	}
	target := p.follow(declared.target.Name, line, links-1)
	if target == nil || len(target.Axes) != len(declared.target.Subscripts) {
		return nil
	}
	d := &Distribution{Plain: target.Plain}
	for _, index := range declared.indexes {
		axis := Uncut
		i := slices.IndexFunc(declared.target.Subscripts, func(s string) bool { return Mentions(s, index) })
		if i >= 0 {
			axis = target.Axes[i]
		}
		d.Axes = append(d.Axes, axis)
	}
	return d
}

func distributed(formats []string) *Distribution {
	d, next := &Distribution{Plain: true}, 0
	for _, format := range formats {
		if format == "*" || format == "" {
			d.Axes = append(d.Axes, Uncut)
			continue
		}
		d.Axes = append(d.Axes, next)
		d.Plain = d.Plain && format == "block"
		next++
	}
	return d
}

func (p *Program) extents(name string, line int64, dimensions int) (extents []float64) {
	var bounds []string
	for _, s := range p.shapes[name] {
		if bounds == nil || s.line <= line {
			bounds = s.bounds
		}
	}
	if len(bounds) != dimensions {
		return nil
	}
	steps := 400
	for _, bound := range bounds {
		low, high, hasBoth := strings.Cut(bound, ":")
		if !hasBoth {
			low, high = "1", low
		}
		extent := p.value(high, &steps) - p.value(low, &steps) + 1
		if !(extent >= 1 && extent < 1e15) {
			return nil
		}
		extents = append(extents, extent)
	}
	return extents
}

// Mapping returns the distribution of the array that a parallel loop is mapped on, or nil.
func (p *Program) Mapping(d *Directive) *Distribution {
	target, _ := d.Clause("on")
	return p.Distribution(referenceOf(target).Name, d.Line)
}

// Dependences returns the axes of the grid along which a loop's ACROSS reads new values,
// so that ranks wait in turn. They are unknown if an array's distribution is.
func (p *Program) Dependences(d *Directive) (axes []int, known bool) {
	for _, array := range d.References("across") {
		cut := p.Distribution(array.Name, d.Line)
		if cut == nil || len(cut.Axes) != len(array.Subscripts) {
			return nil, false
		}
		for dimension, widths := range array.Subscripts {
			back, ahead, _ := strings.Cut(widths, ":")
			if p.falls(d, dimension) {
				back = ahead
			}
			if back != "0" && cut.Axes[dimension] != Uncut {
				axes = append(axes, cut.Axes[dimension])
			}
		}
	}
	slices.Sort(axes)
	return slices.Compact(axes), true
}

// falls reports whether the loop over a dimension of the mapped array counts down.
func (p *Program) falls(d *Directive, dimension int) bool {
	target, _ := d.Clause("on")
	subscripts := referenceOf(target).Subscripts
	return dimension < len(subscripts) && slices.ContainsFunc(p.Nest(d), func(loop *Loop) bool {
		bounds := split(loop.Bounds, ',')
		down := len(bounds) == 3 && strings.HasPrefix(bounds[2], "-")
		down = down || strings.Contains(loop.Bounds, "--") || strings.Contains(loop.Bounds, "-=")
		return down && Mentions(subscripts[dimension], loop.Index)
	})
}

// Axes returns how many axes the grid needs for the arrays of this file, or 0 if it has none.
func (p *Program) Axes() (most int) {
	for _, d := range p.Directives {
		for _, keyword := range []string{"distribute", "redistribute"} {
			if arguments, found := d.Clause(keyword); found {
				most = max(most, 1+slices.Max(append(distributed(referenceOf(arguments).Subscripts).Axes, Uncut)))
			}
		}
	}
	return most
}
