package pa

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestFixedRoundsAsPrintfDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []float64{0, math.Copysign(0, -1), -1e-9, 0.03125, 0.99995, 9999999.99995, 1e300, math.NaN(), math.Inf(1)}
	for range 20000 {
		v := math.Pow(10, 15*random.Float64()-6)
		tie := (math.Floor(v*1e4) + 0.5) / 1e4
		values = append(values, v, tie, math.Nextafter(tie, 0), math.Nextafter(tie, 1e99))
	}
	for _, v := range values {
		if got, want := string(appendFixed(nil, v)), fmt.Sprintf("%.4f", v); got != want {
			t.Fatalf("%v gives %s, want %s", v, got, want)
		}
		if got, want := string(new(printer).fixed(v, 10).out), fmt.Sprintf("%10.4f", v); got != want {
			t.Fatalf("%v gives %q, want %q", v, got, want)
		}
	}
}
