package text

import (
	"math"
	"testing"
)

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Escape("расчёт <b>.c"), "расчёт <b>.c"},
		{Escape("a\nb\x1b[31m\xf0\u009b\u202e"), `a\nb\x1b[31m\xf0\u009b\u202e`},
		{Count(1, "process") + ", " + Count(2, "process") + ", " + Count(0, "host"), "1 process, 2 processes, 0 hosts"},
		{Bytes(1023) + ", " + Bytes(484176) + ", " + Bytes(1<<27), "1023 B, 472.8 KiB, 128 MiB"},
		{
			Seconds(314.57) + ", " + Seconds(0.99999) + ", " + Seconds(-0.0204) + ", " + Seconds(2.9e-5),
			"315 s, 1.00 s, -20.4 ms, 29.0 µs",
		},
		{Seconds(math.NaN()) + Percent(math.Inf(1)) + Percent(-1e-17) + Percent(0.7676), "n/an/a0.0%76.8%"},
		{Ranks([]int{3}) + "; " + Ranks([]int{0, 2, 3, 4, 5}), "rank 3; ranks 0,2-5"},
		{Ranks([]int{0, 2, 4, 6, 8, 10, 12, 14, 16, 18}), "ranks 0,2,4,6,8,10,12,14 and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestParseBytes(t *testing.T) {
	for s, want := range map[string]int64{
		"500000": 500000, "64M": 64 << 20, "8GiB": 8 << 30, "2kb": 2048, "7B": 7, "1.5G": 3 << 29,
		"": 0, "0": 0, "-1": 0, "1.5": 0, "5i": 0, "99999999999T": 0,
	} {
		if got, err := ParseBytes(s); got != want || (err == nil) != (want > 0) {
			t.Errorf("ParseBytes(%q) = %d, %v; want %d", s, got, err, want)
		}
	}
}

func TestParseRanges(t *testing.T) {
	r, err := ParseRanges("7,0,2-5")
	if err != nil || !r.Has(0) || r.Has(1) || !r.Has(5) || r.Has(6) || r.Last() != 7 {
		t.Errorf("got %v, %v", r, err)
	}
	for _, bad := range []string{"", "-1", "5-2", "1,", "a", "1-2-3", "99999999999"} {
		if _, err := ParseRanges(bad); err == nil {
			t.Errorf("ParseRanges(%q) succeeded", bad)
		}
	}
}
