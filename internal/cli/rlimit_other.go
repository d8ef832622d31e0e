//go:build !linux

package cli

import "math"

func addressSpaceLimit() int64 { return math.MaxInt64 }
