package layout_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/layout"
)

func TestArchSurvivesItsNameAndSignature(t *testing.T) {
	for _, name := range append(layout.Presets(), "big,short=8,long=4,pointer=8,double=4") {
		a, err := layout.ParseArch(name)
		if err != nil || a.String() != name {
			t.Errorf("ParseArch(%q) = %v, %v", name, a, err)
		}
		if got, err := layout.ParseSignature(a.Signature()); err != nil || got != a {
			t.Errorf("signature of %v reads as %v, %v", a, got, err)
		}
	}
}

func TestParseArchNamesTheMistake(t *testing.T) {
	for spec, want := range map[string]string{
		"vax":                                   `"vax" is not known`,
		"big,short=2,long=4,pointer=8":          "double is missing",
		"short=2,long=4,pointer=8,double=8":     "the byte order is missing",
		"big,little":                            "given twice",
		"big,long=x":                            "not a number",
		"big,short=2,long=2,pointer=8,double=8": "unsupported width of long",
	} {
		if _, err := layout.ParseArch(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseArch(%q): %v, want %q", spec, err, want)
		}
	}
}

func TestCopiesExtendAndReverse(t *testing.T) {
	for _, big := range [][]byte{
		{0xff, 0xf9}, {0xff, 0xff, 0xff, 0xf9}, {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xf9},
	} {
		little := slices.Clone(big)
		slices.Reverse(little)
		for order, stored := range map[layout.ByteOrder][]byte{layout.BigEndian: big, layout.LittleEndian: little} {
			if got := order.Int(stored); got != -7 {
				t.Errorf("%v Int(% x) = %d", order, stored, got)
			}
			if got, want := order.Uint(stored), uint64(math.MaxUint64)>>(64-8*len(stored))-6; got != want {
				t.Errorf("%v Uint(% x) = %d, want %d", order, stored, got, want)
			}
			b := make([]byte, len(stored))
			if err := order.PutInt(b, -7); err != nil || !bytes.Equal(b, stored) {
				t.Errorf("%v PutInt(-7) = % x, %v", order, b, err)
			}
		}
	}
}

func TestNarrowingSaturatesAndReports(t *testing.T) {
	o, b := layout.BigEndian, make([]byte, 4)
	check := func(what string, err error, fits, right bool) {
		t.Helper()
		if errors.Is(err, layout.ErrDoesNotFit) == fits || !right {
			t.Errorf("%s: stored % x, error %v", what, b, err)
		}
	}
	check("largest count", o.PutUint(b, math.MaxUint32), true, o.Uint(b) == math.MaxUint32)
	check("count too large", o.PutUint(b, 1<<32), false, o.Uint(b) == math.MaxUint32)
	check("smallest int", o.PutInt(b, math.MinInt32), true, o.Int(b) == math.MinInt32)
	check("int too small", o.PutInt(b, math.MinInt32-1), false, o.Int(b) == math.MinInt32)
	check("int too large", o.PutInt(b, 1<<31), false, o.Int(b) == math.MaxInt32)
	check("exact float", o.PutFloat(b, 0.5), true, bytes.Equal(b, []byte{0x3f, 0, 0, 0}))
	check("rounded float", o.PutFloat(b, 0.1), false, o.Float(b) == float64(float32(0.1)))
	check("huge float", o.PutFloat(b, -1e300), false, o.Float(b) == -math.MaxFloat32)
	check("infinity", o.PutFloat(b, math.Inf(1)), true, math.IsInf(o.Float(b), 1))
	check("NaN", o.PutFloat(b, math.NaN()), true, math.IsNaN(o.Float(b)))
}

func TestSizesAreTheRuntimes(t *testing.T) {
	for name, want := range map[string][3]int{
		"amd64": {664, 11272, 26}, "s390x": {664, 11272, 26}, "i386": {588, 9860, 18}, "ppc32": {588, 9868, 18},
	} {
		a, _ := layout.ParseArch(name)
		if got := [3]int{a.DVMHHeaderSize(), a.DVMHBlockSize(22), a.Sync().Size()}; got != want {
			t.Errorf("%s: sizes %v, want %v", name, got, want)
		}
		if got := a.MetricSlots(want[1]); got != 22 {
			t.Errorf("%s: %d slots, want 22", name, got)
		}
	}
}
