package predict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/cost"
)

// What the prior misses is modelled as a Gaussian process over the logarithm of the time.
// Its kernel adds a line and a parabola in the logarithm of each axis, of the threads and
// of the cores, a step for whether each is cut at all, and a smooth remainder.

// Settings are the method's constants. The spreads are of the logarithm of the time.
type Settings struct {
	Crowding      float64 // see cost.Crowding
	Slope, Step   float64 // the spreads of the trends, and of the steps
	Saturation    float64 // the spread of the trend in the cores
	Rough, Length float64 // the spread of the remainder, and how far it reaches
}

// Usual are the settings that the commands use.
var Usual = Settings{Crowding: cost.Crowding, Slope: 0.3, Step: 0.1, Saturation: 0.6, Rough: 0.08, Length: 0.9}

// observation is a measured logarithm of a time.
type observation struct {
	dvm.Choice
	value, variance float64
}

// features place a choice for the kernel.
type features struct {
	trends []float64 // their products add up
	place  []float64 // their distance counts
}

// gaussianModel is the model after some observations.
type gaussianModel struct {
	*prior
	axes     int
	span     float64 // the logarithm of the most cores
	observed []features
	factor   mat.TriDense  // the inverse of the Cholesky factor of their covariance
	whitened *mat.VecDense // their residuals under it
	level    float64
}

func (p *gaussianModel) featuresOf(c dvm.Choice) (f features) {
	const levelSpread = 1 // the prior's own level is only a guess
	sizes := append(slices.Clone(c.Padded(p.axes).Grid[:p.axes]), c.Threads, c.DevicesEach+1)
	cutAxes := 0
	for i, size := range sizes {
		u, isCut := math.Log(float64(size))/p.span, min(size-1, 1)
		f.trends = append(f.trends, p.Slope*u, p.Slope*u*u, p.Step*float64(isCut))
		f.place = append(f.place, u/p.Length)
		if i < p.axes {
			cutAxes += isCut
		}
	}
	fewer := p.span - math.Log(float64(c.Cores())) // from the most, where the search begins
	f.trends = append(f.trends, levelSpread, p.Saturation*fewer, p.Saturation*fewer*fewer/p.span)
	for _, count := range []int{1, 2, p.axes} { // pipelines go by how many axes are cut
		f.trends = append(f.trends, p.Step*float64(min(cutAxes/max(count, 1), 1)))
	}
	return f
}

// ownSpread is the spread of what is peculiar to one configuration.
const ownSpread = 0.04

func (p *gaussianModel) covariance(a, b features) float64 {
	var squares float64
	for i, u := range a.place {
		squares += (u - b.place[i]) * (u - b.place[i])
	}
	r := math.Sqrt(3 * squares)
	covariance := floats.Dot(a.trends, b.trends) + p.Rough*p.Rough*(1+r)*math.Exp(-r)
	if squares == 0 {
		covariance += ownSpread * ownSpread
	}
	return covariance
}

func newGaussianModel(prior *prior, axes, mostCores int, observations []observation) *gaussianModel {
	p := &gaussianModel{prior: prior, axes: axes, span: math.Log(float64(max(mostCores, 4)))}
	n := len(observations)
	if n == 0 {
		return p
	}
	covariances, residuals := mat.NewSymDense(n, nil), make([]float64, n)
	for i, o := range observations {
		p.observed, residuals[i] = append(p.observed, p.featuresOf(o.Choice)), o.value-prior.at(o.Choice)
		for k := range i + 1 {
			covariances.SetSym(i, k, p.covariance(p.observed[i], p.observed[k]))
		}
		covariances.SetSym(i, i, covariances.At(i, i)+o.variance)
	}
	p.level = stats.Median(residuals)
	floats.AddConst(-p.level, residuals)
	var cholesky mat.Cholesky
	var lower mat.TriDense
	cholesky.Factorize(covariances) // the variances make it definite
	cholesky.LTo(&lower)
	p.factor.InverseTri(&lower)
	p.whitened = mat.NewVecDense(n, nil)
	p.whitened.MulVec(&p.factor, mat.NewVecDense(n, residuals))
	return p
}

// prediction is the model's logarithm of a choice's time.
type prediction struct {
	dvm.Choice
	features
	mean, variance float64
	doubt          float64   // the variance before anything was assumed
	explained      []float64 // its covariances with what is known, whitened
}

func (p *gaussianModel) predict(c dvm.Choice) *prediction {
	b := &prediction{Choice: c, features: p.featuresOf(c), mean: p.at(c) + p.level}
	b.variance = p.covariance(b.features, b.features)
	if len(p.observed) == 0 {
		return b
	}
	b.explained = make([]float64, len(p.observed))
	for i, o := range p.observed {
		b.explained[i] = p.covariance(b.features, o)
	}
	blas64.Trmv(blas.NoTrans, p.factor.RawTriangular(), blas64.Vector{N: len(b.explained), Inc: 1, Data: b.explained})
	b.mean += floats.Dot(b.explained, p.whitened.RawVector().Data)
	b.variance = max(b.variance-floats.Dot(b.explained, b.explained), 0)
	b.doubt = b.variance
	return b
}

// assumeRun narrows all predictions as a run of one of them would, if it came out as expected.
func (p *gaussianModel) assumeRun(run prediction, noise float64, all []*prediction) {
	deviation := math.Sqrt(run.variance + noise*noise)
	for _, b := range all {
		share := (p.covariance(b.features, run.features) - floats.Dot(b.explained, run.explained)) / deviation
		b.explained = append(b.explained, share)
		b.variance = max(b.variance-share*share, 0)
	}
}

// improvement returns by how much the logarithm is expected to fall below a best, counting
// only outcomes within a bound.
func (b *prediction) improvement(best, bound float64) float64 {
	deviation := max(math.Sqrt(b.variance), 1e-9)
	z := (min(best, bound) - b.mean) / deviation
	return (best-b.mean)*distuv.UnitNormal.CDF(z) + deviation*distuv.UnitNormal.Prob(z)
}
