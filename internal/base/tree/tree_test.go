package tree

import (
	"slices"
	"testing"
)

func TestNodesMatchByParentKeyAndOrder(t *testing.T) {
	var m Matcher[byte]
	for _, c := range []struct {
		keys          string
		parents, want []int
	}{
		{"rabb", []int{None, 0, 1, 0}, []int{0, 1, 2, 3}},
		{"xbbab", []int{None, 0, 0, 0, 3}, []int{0, 3, 4, 1, 2}},
	} {
		got := m.Match(len(c.keys), func(i int) (int, byte) { return c.parents[i], c.keys[i] })
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.keys, got, c.want)
		}
	}
}

func TestFirstOrphan(t *testing.T) {
	for want, parents := range map[int][]int{None: {7, 0, 1, 0}, 1: {None, 1}, 2: {None, 0, None}} {
		if got := FirstOrphan(len(parents), func(i int) int { return parents[i] }); got != want {
			t.Errorf("%v: got %d, want %d", parents, got, want)
		}
	}
}
