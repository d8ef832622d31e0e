package layout

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Arch is the architecture that wrote a file.
type Arch struct {
	Order   ByteOrder
	Short   int // bytes in a C short: 2, 4 or 8
	Long    int // bytes in a C long: 4 or 8
	Pointer int // bytes in a pointer: 4 or 8
	Double  int // bytes in a C double: 4 (binary32) or 8
}

var presets = []struct {
	name string
	arch Arch
}{
	{"amd64", Arch{LittleEndian, 2, 8, 8, 8}},
	{"i386", Arch{LittleEndian, 2, 4, 4, 8}},
	{"s390x", Arch{BigEndian, 2, 8, 8, 8}},
	{"ppc32", Arch{BigEndian, 2, 4, 4, 8}},
	{"llp64", Arch{LittleEndian, 2, 4, 8, 8}},
}

// Presets returns the architecture names that [ParseArch] knows.
func Presets() []string {
	names := make([]string, len(presets))
	for i, p := range presets {
		names[i] = p.name
	}
	return names
}

// ParseArch reads a preset name, such as "s390x", or a full description, such as
// "big,short=2,long=4,pointer=8,double=8".
//
// It also knows what uname and Go call machines with those layouts, such as "x86_64" and "arm64".
func ParseArch(s string) (Arch, error) {
	name := strings.ToLower(s)
	switch name {
	case "x86_64", "x86-64", "x64", "arm64", "aarch64", "ppc64le", "ppc64el", "riscv64":
		name = "amd64"
	case "386", "i686", "x86":
		name = "i386"
	case "ppc64":
		name = "s390x"
	}
	for _, p := range presets {
		if p.name == name {
			return p.arch, nil
		}
	}
	a, err := parseDescription(s)
	if err != nil {
		return Arch{},
			fmt.Errorf("architecture %q: %w; use one of %s, or a form like big,short=2,long=4,pointer=8,double=8",
				s, err, strings.Join(Presets(), ", "))
	}
	return a, nil
}

func parseDescription(s string) (Arch, error) {
	const orderKey = "the byte order"
	var a Arch
	widths := map[string]*int{"short": &a.Short, "long": &a.Long, "pointer": &a.Pointer, "double": &a.Double}
	missing := []string{orderKey, "short", "long", "pointer", "double"}
	for item := range strings.SplitSeq(s, ",") {
		key, value, isWidth := strings.Cut(strings.TrimSpace(item), "=")
		switch {
		case isWidth && widths[key] != nil:
			n, err := strconv.Atoi(value)
			if err != nil {
				return a, fmt.Errorf("the width of %s is not a number", key)
			}
			*widths[key] = n
		case !isWidth && key == "big":
			a.Order, key = BigEndian, orderKey
		case !isWidth && key == "little":
			a.Order, key = LittleEndian, orderKey
		default:
			return a, fmt.Errorf("%q is not known", item)
		}
		i := slices.Index(missing, key)
		if i < 0 {
			return a, fmt.Errorf("%s is given twice", key)
		}
		missing = slices.Delete(missing, i, i+1)
	}
	if len(missing) > 0 {
		return a, fmt.Errorf("%s is missing", missing[0])
	}
	return a, a.Validate()
}

// Validate reports a byte order or a width that this package cannot handle.
func (a Arch) Validate() error {
	wide := func(n int) bool { return n == 4 || n == 8 }
	switch {
	case a.Order != LittleEndian && a.Order != BigEndian:
		return fmt.Errorf("unsupported byte order %d", a.Order)
	case a.Short != 2 && !wide(a.Short):
		return fmt.Errorf("unsupported width of short: %d bytes, not 2, 4 or 8", a.Short)
	case !wide(a.Long):
		return fmt.Errorf("unsupported width of long: %d bytes, not 4 or 8", a.Long)
	case !wide(a.Pointer):
		return fmt.Errorf("unsupported width of pointer: %d bytes, not 4 or 8", a.Pointer)
	case !wide(a.Double):
		return fmt.Errorf("unsupported width of double: %d bytes, not 4 or 8", a.Double)
	}
	return nil
}

// String returns the preset's name if a is one, and the full description
// otherwise. [ParseArch] reads both.
func (a Arch) String() string {
	for _, p := range presets {
		if p.arch == a {
			return p.name
		}
	}
	return fmt.Sprintf("%s,short=%d,long=%d,pointer=%d,double=%d", a.Order, a.Short, a.Long, a.Pointer, a.Double)
}

// SignatureSize is the number of bytes at the start of every buffer that declare
// its architecture: five 16-bit numbers, whatever the width of short.
const SignatureSize = 10

// ParseSignature reads the architecture from the first [SignatureSize] bytes of a buffer.
func ParseSignature(b []byte) (Arch, error) {
	if len(b) < SignatureSize {
		return Arch{}, errors.New("the architecture signature is incomplete")
	}
	var o ByteOrder
	if b[0] == 0 {
		o = BigEndian
	}
	if o.Uint(b[:2]) != 1 {
		return Arch{}, fmt.Errorf("the byte-order mark is % x, not 01 00 or 00 01", b[:2])
	}
	a := Arch{o, int(o.Uint(b[2:4])), int(o.Uint(b[4:6])), int(o.Uint(b[6:8])), int(o.Uint(b[8:10]))}
	if err := a.Validate(); err != nil {
		return Arch{}, err
	}
	return a, nil
}

// Signature returns the [SignatureSize] bytes that declare a.
func (a Arch) Signature() []byte {
	b := make([]byte, SignatureSize)
	for i, v := range []int{1, a.Short, a.Long, a.Pointer, a.Double} {
		a.Order.store(b[2*i:2*i+2], uint64(v))
	}
	return b
}
