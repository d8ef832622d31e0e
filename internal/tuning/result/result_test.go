package result

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// The runs of a search: the baseline twice, and three other grids.
var (
	grids   = [][]int{{4, 4}, {4, 4}, {8, 1}, {2, 8}, {16, 1}}
	seconds = []float64{4, 4.04, 6.1, 3.4, 2}
)

func runsOf(t testing.TB, outputs ...string) (runs []*Run) {
	for i, output := range outputs {
		runs = append(runs, &Run{
			ID: i, Candidate: fmt.Sprint(grids[i]), Choice: dvm.Choice{Grid: grids[i], Threads: 1}, Seconds: seconds[i],
			Elapsed: seconds[i] + 3, Hosts: []string{fmt.Sprint("node", i*i*7)},
			Period: Period{Since: moment(1, 9, 0, 0), Started: moment(1, 9, i, 0), Ended: moment(1, 9, i, 9)},
			Parts:  []Part{{Name: Output, Path: corpus.Stored(t, "out", []byte(output))}},
		})
	}
	return runs
}

func judged(t testing.TB, rules Rules, runs []*Run) *Report {
	reference := *runs[0]
	return corpus.Must(NewJudge(&reference, rules).Review(runs))(t)
}

// differenceOf returns that of a run on another grid, after the baseline has repeated exactly.
func differenceOf(t *testing.T, rules Rules, expected, found string) *Difference {
	return judged(t, rules, runsOf(t, expected, expected, found)).Differences[2]
}

func TestWhichOutputsAgree(t *testing.T) {
	singly := func(code string) Rules { return Rules{Sums: SingleSums, Sources: ReadSources([]string{code})} }
	for _, c := range []struct {
		expected, found string
		Rules
		agree bool
	}{
		{"sum = 1.234567890123", "sum = 1.234567890124", Rules{}, true},
		{"sum = 1.234567890123", "sum = 1.234568890123", Rules{}, false},
		{"sum = 0.1234567E+04", "sum =  0.1234601E+04", Rules{}, true},
		{"sum = 0.1234567E+04", "sum = 0.1234601E+04", Rules{Sums: DoubleSums}, false},
		{"sum = 0.1234567D+04", "sum = 0.1244567D+04", Rules{}, false},
		{"sum = 0.1234567-101", "sum = 0.1234568-101", Rules{}, true},
		{"norm 595.042593", "norm 595.048475", Rules{Sums: SingleSums}, true},
		{"norm 595.042593", "norm 595.048475", Rules{}, false},
		{"sum 354077", "sum 354083", Rules{Sums: SingleSums, Sources: ReadSources([]string{`"sum %g"`})}, true},
		{"sum 354077", "sum 354083", Rules{Sums: SingleSums, Sources: ReadSources([]string{`"sum %d\nh %g"`})}, false},
		{"residual 8.698873421e-09", "residual 8.698861734e-09", Rules{Sums: DoubleSums}, true},
		{"r 1e+3\nr 1e+0\nr 1e-3\nr 1e-6\nlast 8.692e-09", "r 1e+3\nr 1e+0\nr 1e-3\nr 1e-6\nlast 8.721e-09",
			Rules{Sums: DoubleSums}, true},
		{"t 3.0\nt 300.0\nt 86400.0\nmax 2.50e-03", "t 3.0\nt 300.0\nt 86400.0\nmax 2.45e-03", Rules{}, false},
		{"r 1e+0\nr 1e-4\nr 1e-8\nr 1e-12\nerror 7.0e-14", "r 1e+0\nr 1e-4\nr 1e-8\nr 1e-12\nerror 4.3e-17",
			Rules{Sums: DoubleSums}, false},
		{"r 1e+3\nlast 8.692e-09", "r 1e+3\nlast 8.721e-09", Rules{Sums: DoubleSums}, false},
		{"norm 500.809376", "norm 500.808659", Rules{Sources: ReadSources([]string{"typedef float real;"})}, true},
		{"mass 9999.9997178", "mass 9999.9996972", Rules{Sums: DoubleSums, Sources: ReadSources([]string{"real a(n)"})},
			true},
		{"mass 9999.9997178", "mass 9999.9996972",
			Rules{Sums: DoubleSums, Sources: ReadSources([]string{"real*8 a(n)"})}, false},
		{"max 9.673935327 min 0.9 sum 5.5", "max 9.673935327 min 22.9 sum 5.5", Rules{}, false},
		{"s 358247.27721", "s 358247.34053",
			Rules{Sums: DoubleSums, Sources: ReadSources([]string{"a = float(i)\nb = 2*a"})}, false},
		{"sum 0x1.3c0ca428c59fbp+0", "sum 0x1.3c0ca428c5a1dp+0", Rules{}, true},
		{"sum 0x1.3c0ca428c59fbp+0", "sum 0x1.3c0cb428c59fbp+0", Rules{}, false},
		{"sum 0x1p+0", "sum 0x1p+1", Rules{}, false},
		{"g 1 0.61\ng 2 1.2e-03\ng 3 4.1e-06\ng 4 2.47e-10", "g 1 0.61\ng 2 1.2e-03\ng 3 4.1e-06\ng 4 1.10e-07",
			Rules{Sums: DoubleSums, Sources: ReadSources([]string{"float plot[16];\n"})}, false},
		{"l 3.98765 e 1.1E-03\nl 3.99123 e 1.58371E-05", "l 3.98765 e 1.1E-03\nl 3.99123 e 1.58162E-05",
			Rules{Sums: SingleSums}, true},
		{"in /a/proj/r/.work/run/in.dat", "in /a/heat/r/.work/run-002/in.dat", Rules{}, true},
		{"q 15482170119289122", "q 15482170119289126", Rules{Sources: ReadSources([]string{`"q %.17g"`})}, true},
		{"Read file <mesh>: volume 959.25", "Read file <mesh>: volume 2.5", Rules{}, false},
		{"sum 1.5\n1.65user 0.34system 0:01.02elapsed", "srun: queued\nsum 1.5\n3.10user 0.02system 0:00.52elapsed",
			Rules{}, true},
		{"pi 3.1415926535902221 error 4.290e-13", "pi 3.1415926535900880 error 2.949e-13", Rules{}, true},
		{"pi 3.1415926535902221 error 4.290e-13", "pi 3.1415926535900880 error 9.949e-13", Rules{}, false},
		{"pi 3.1415926535902221 error 4.290e-13", "pi 3.1415926535902221 error 2.949e-13", Rules{}, false},
		{"n 2.6000e12\nn 2.1000e8\nn 1.7000e4\nn 1.4000e0\nn 1.1200e-4",
			"n 2.6000e12\nn 2.1000e8\nn 1.7000e4\nn 1.4000e0\nn 8.7200e-4", Rules{Sums: DoubleSums}, false},
		{"+++ sum=1.5", "+++ sum=2.5", Rules{Sources: ReadSources([]string{`"+++ sum=%f"`})}, false},
		{"hot 324119 mean 354077", "hot 324239 mean 354077", singly(`"hot %d mean %g"`), false},
		{"hot 324119 mean 354077", "hot 324119 mean 354083", singly(`"hot %d mean %g"`), true},
		{"200,324119", "200,324239", singly("float dt, dc, dx;\n"), false},
		{"200,324119", "200,324239", singly(`setlocale(LC_ALL, ""); "%d,%d\n%f"`), false},
		{"sum 200,324119", "sum 200,324239", singly(`setlocale(LC_ALL, ""); "sum %f"`), true},
		{"+ export B=8\nsum 1.5", "+ export B=8\n+ export B=16\n+ B=16\nsum 1.5", Rules{}, true},
		{"sum = 100.0", "sum = 101.0", Rules{Tolerance: 0.05}, true},
		{"error 3e-17", "error -7e-13", Rules{}, false},
		{"x(1) = 10.5\nx(2) = 3.0e-17", "x(1) = 10.5\nx(2) = -7.0e-13", Rules{}, false},
		{"E 2.1\nE 2.5\nE 3.0\nE 0.4\nE 0.2", "E 2.0\nE 2.4\nE 2.9\nE 0.2\nE 0.0", Rules{}, false},
		{"sum 1.5", "mkdir: cannot create directory 'out': File exists\nsum 1.5", Rules{}, true},
		{"error 3e-17", "error -7e-13", Rules{Tolerance: 1e-6}, true},
		{"error 0.000000e+00", "error 3.000000e-07", Rules{}, false},
		{"eps 1.0e+02\neps 1.50e-15", "eps 1.0e+02\neps 7.50e-15", Rules{}, true},
		{"1e20\n285.125\n1e20", "1e20\n3.125\n1e20", Rules{}, false},
		{"9e9\n9e9\n285.125", "9e9\n9e9\n283.125", Rules{}, false},
		{"eps 3.0e+04\neps 1.2e-09", "eps 3.0e+04\neps 2.6e-03", Rules{}, false},
		{"eps 0.5", "eps 0.547213", Rules{}, false},
		{"sum 1e+06", "sum 1.93421e+06", Rules{}, false},
		{"4000000\n0.251234", "4000000\n0.551234", Rules{}, false},
		{"101325.0\n0.0125", "101325.0\n0.0085", Rules{}, false},
		{"r 2.0e+03\nr 9.0e+00\nr 1.0e-02\nr 2.5e-05", "r 2.0e+03\nr 9.0e+00\nr 1.0e-02\nr 2.9e-05", Rules{}, true},
		{"1,2.0e8\n2,2.1e8\n3,20.0", "1,2.0e8\n2,2.1e8\n3,15.0", Rules{}, false},
		{"2.0e+13\n1.9e+13\n1.103", "2.0e+13\n1.9e+13\n0.064", Rules{}, false},
		{"checksum a91e7734", "checksum a25e9911", Rules{}, false},
		{"hash 7f3e21bc", "hash 7f4e21bc", Rules{}, false},
		{"hash 18446744073709551557", "hash 18446744073709551558", Rules{}, false},
		{"particles 1e+06", "particles 2e+06", Rules{}, false},
		{"volume 0.1", "volume 0.2", Rules{}, false},
		{"u 0.912\nu 0.001", "u 0.912\nu 0.002", Rules{}, true},
		{"\tMaximum resident set size (kbytes): 29332", "\tMaximum resident set size (kbytes): 30172", Rules{}, true},
		{"Sender: LSF System\n74 MB\nThe output (if any):\nsum 50",
			"Sender: LSF System\n9 MB\nThe output (if any):\nsum 50",
			Rules{}, true},
		{"Sender: LSF System\nThe output (if any):\nsum 50", "Sender: LSF System\nThe output (if any):\nsum 70",
			Rules{}, false},
		{"Submitted batch job 999", "Submitted batch job 20000", Rules{}, true},
		{"1000: 0.5", "1000: 0.9", Rules{}, false},
		{"for 1 min 0 s", "for 0 min 60 s", Rules{}, true},
		{"max at 12:40", "max at 13:40", Rules{}, false},
		{"1\t\t2.5\t7", "1\t2.5\t\t7", Rules{}, false},
		{"1\t\t2.5", "1\t2.5\t", Rules{}, false},
		{"\t2.5", "2.5\t", Rules{}, false},
		{"1,,2.5", "1,2.5,", Rules{}, false},
		{"1\t\t2.50000000000", "1\t\t2.50000000001", Rules{}, true},
		{"0.5 |   *", "0.5 |      *", Rules{}, false},
		{"  12    o   x", "  12  o     x", Rules{}, false},
		{"9.99999999999 |   *", "10.00000000000 |   *", Rules{}, true},
		{"u 9.89010674e-04", "u 9.89010558e-04", Rules{Sums: DoubleSums}, false},
		{"u 9.89010674e-04", "u 9.89010558e-04",
			Rules{Sums: DoubleSums, Sources: Sources{}.With(Types{HasSingleArrays: true})}, true},
		{"cell 10:20: 0.001350", "cell 10:20: 0.306463", Rules{Sums: SingleSums}, false},
		{"at 500 m, 2.001350 s", "at 500 m, 2.306463 s", Rules{Sums: SingleSums}, false},
		{"cell 10:20: 2.001350", "cell 10:20: 2.001351", Rules{Sums: SingleSums}, true},
		{"total 16K\n-rw-r--r-- 1 u g 3519 May 1 sts.gz+",
			"total 8.0K\n-rw-r--r-- 1 u g 811 May 1 sts.gz+", Rules{}, true},
		{"total 17\nsum of all parts 1.5", "total 8\nsum of all parts 1.5", Rules{}, false},
		{"0.279969E-010.266358E+020.100000E+01", "0.139969E-010.266358E+020.100000E+01", Rules{}, false},
		{"0.279969E-010.266358E+02", "0.279970E-010.266358E+02", Rules{}, true},
		{"670.0 Mcells/s", "0.6700 Gcells/s", Rules{}, true},
		{"670.0 Mcells/s", "670.0 Gcells/s", Rules{}, false},
		{"lost 0", "lost 0.1", Rules{}, false},
		{"steps 100000", "steps 100001", Rules{}, false},
		{"eps = 1.5", "eps = NaN", Rules{}, false},
		{"eps = 1.5", "eps = 1e999", Rules{}, false},
		{"max speed = 959.0", "max speed = 2.5", Rules{}, false},
		{"simulated time 3.10", "simulated time 1.25", Rules{}, false},
		{"16 processes on 4 x 4", "8 processes on 8 x 1", Rules{}, true},
		{"on node0", "on node28", Rules{}, true},
		{"seed 1\nok\r\n", "seed 2\n\nok", Rules{Ignore: []*regexp.Regexp{regexp.MustCompile("^seed")}}, true},
		{"step 500.0 ms", "step 0.5000 s", Rules{}, true},
		{"step 5.00 ms", "step 5.00 s", Rules{}, false},
		{"size 5.00 MB", "size 5.00 Mflops", Rules{}, false},
		{"case \x00\x00\x00\nsum 720148.5000000012\n", "case \x00\x00\x00\nsum 720148.5000000471\n", Rules{}, true},
		{"11111111111111111111" + "010" + "11111111111111111", "11111111111111111111" + "001" + "11111111111111111",
			Rules{}, false},
		{"twins: 20931.", "twins: 20932.", Rules{}, false},
		{"mass 20931.", "mass 20932.", Rules{Sums: SingleSums}, true},
		{"n 2.6e+07", "n 2.5e+07", Rules{Sources: ReadSources([]string{"printf(\"n %g\", n);\n"})}, false},
		{"   **  *", "**     *", Rules{}, false},
		{"   **", "**", Rules{}, false},
		{"rm: 959.0", "rm: 2.5", Rules{}, false},
		{"species 0 2.5e14\nspecies 3 12.50", "species 0 2.5e14\nspecies 3 1.250", Rules{Sums: DoubleSums}, false},
		{"1;396000,508971868898", "1;396000,508971880074",
			Rules{Sources: ReadSources([]string{"decimal='comma'"})}, true},
		{"1;396000,508971868898", "1;396000,508971880074", Rules{}, false},
		{"n 2.6", "n 2.5", Rules{Sources: ReadSources([]string{"printf(\"n %.15g\", n);\n"})}, false},
		{strings.Repeat("defaults\n", 16) + "sum 1.5", strings.Repeat("defaults\n", 8) + "sum 1.5", Rules{}, true},
		{strings.Repeat("defaults\n", 16) + "sum 1.5", strings.Repeat("defaults\n", 7) + "sum 1.5", Rules{}, false},
		{strings.Repeat("defaults\n", 16) + "sum 1.5", strings.Repeat("defaults", 8) + "\nsum 1.5", Rules{}, true},
		{"1,1500", "1,1501", Rules{Sources: ReadSources([]string{"setlocale(LC_ALL, s);\n"})}, false},
		{"SUCCESSFUL", "UNSUCCESSFUL", Rules{}, false},
		{"a\nb", "a", Rules{}, false},
		{"a", "a\nb", Rules{}, false},
	} {
		if d := differenceOf(t, c.Rules, c.expected, c.found); (d == nil) != c.agree {
			t.Errorf("%q against %q: %v", c.found, c.expected, d)
		}
	}
}

func TestOnlyEvidenceExcusesANumber(t *testing.T) {
	for _, c := range []struct{ format, values, want string }{
		{"%s", "4.0 4.0 6.1 3.4 2.0", "time"},
		{"loop %s", "3.012 3.061 5.110 2.391 0.998", "time"},
		{"%s", "1750.1 1732.9 1147.3 2059.0 3500.2", "rate"},
		{"%s", "1750.0 1750.0 1147.5 2058.8 3500.0", "rate"},
		{"time of exchanges %s", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{"SECTION   Time (secs)\nexchange %s", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{"time  mass\n0.5 %s", "0.25 0.25 0.25 0.25 0.12", "4"},
		{"Обмены: %s сек", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{"Обмены: %s с", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{"Exchange time: %s us", "1400 1450 90120 884 30010", "timer"},
		{"halo elapsed %s ns", "1400000 1450000 90120000 884000 30010000", "timer"},
		{"step  GFLOPS\n1 %s", "1.101 1.133 16.20 12.07 3.001", "timer"},
		{"took %s", "0.40 0.40 0.62 0.33 0.19", "time"},
		{"energy at final time %s", "1.52 1.52 1.52 1.52 0.37", "4"},
		{"error = %s %%", "0.050 0.056 0.047 0.053 37.0", "varies 4"},
		{"pi %s", "3.141 3.152 3.125 3.161 3.139", "varies"},
		{"pi %s", "3.141 3.152 3.125 3.161 1.571", "varies 4"}, // half, in half the time
		{"max speed %s", "959.3 962.5 955.4 951.1 2.5", "varies 4"},
		{"sum %s", "400.125 400.125 400.125 400.125 200.063", "4"},
		{"time %s", "0.500000 0.500000 0.500000 0.500000 0.250000", "4"},
		{"Elapsed %s", "4.000000 4.000000 6.000000 3.000000 2.000000", "time"},
		{"40 steps, time %s seconds", "3 3 5 2 1", "time"},
		{"converged at time step %s", "4 4 4 4 1", "4"},
		{"step time energy\n1 0.5 %s", "0.00262 0.00264 0.00263 0.00261 0.00109", "varies 4"},
		{"step  mass  time (s)\n1 0.5 %s", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{"Time integration\nenergy %s", "0.0501 0.0503 0.0502 0.0501 0.0250", "varies 4"},
		{"Mflops %s", "72.10 72.90 50.10 ***** *****", "timer"},
		{"error %s", "72.10 72.10 72.10 72.10 *****", "4"},
		{"job %s", "7001 7002 7390 7950 9000", "counter"},
		{"job %s", "7001 7002 7005 7950 7009", "varies 3"},
		{"Memory used: %s kB", "29332 29340 41000 18000 52100", "memory"},
		{"Memory used: %s kB", "29332 29332 29332 29332 52100", "4"},
		{"%s", "0:00:04 0:00:04 0:00:06 0:00:03 0:00:02", "time"},
		{"error %s", "0.101 0.104 0.109 0.350 0.990", "varies 3 4"},
		{"took %s", "4.0s 4.0s 0.1min 3.4s 2000ms", "time"},
		{"total %s", "16.0000 16.0000 8.0000 16.0000 16.0000", "2"},
		{"count %s", "16 16 8 16 16", "setting"},
		{"count %s", "16 16 8 16 3", "2 4"},
		{"Finished in 9.5 seconds, failed checks: %s", "0 0 0 0 1", "4"},
		{"Finished in 9.5 seconds probability = %s", "0.012301 0.012339 0.012325 0.012353 0.050750", "varies 4"},
		{"error %s Mflops: 9.5", "0.012301 0.012339 0.012325 0.012353 0.050750", "varies 4"},
		{"step 5 time, sec: %s", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{`"kernel_time_ms": %s`, "101.1 113.2 901.2 0.7 300.1", "timer"},
		{"step,sum,ms\n1,24850,%s", "101.1 113.2 901.2 0.7 300.1", "timer"},
		{"step 5 elapsed %s", "0.0101 0.0113 0.9012 0.0007 0.3001", "timer"},
		{"%s sum 1.5", "/tmp/ab /tmp/cd /tmp/ef /tmp/gh /tmp/ij", "words"},
		{"%s", "ok ok ok ok failed", "4"},
	} {
		var outputs, got []string
		for value := range strings.FieldsSeq(c.values) {
			outputs = append(outputs, fmt.Sprintf(c.format, value))
		}
		report := judged(t, Rules{}, runsOf(t, outputs...))
		for _, e := range report.Exceptions {
			got = append(got, string(e.Reason))
		}
		for id := range outputs {
			if report.Differences[id] != nil {
				got = append(got, fmt.Sprint(id))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with %s: %v, want %s", c.format, c.values, got, c.want)
		}
	}
}

func TestEachUpdateOfAProgressLineIsCompared(t *testing.T) {
	for _, separator := range []string{"\r", "; "} {
		var outputs []string
		for run, time := range seconds {
			output := ""
			for step := range 60 {
				late := float64(run / 4 * (step / 50))
				output += fmt.Sprintf("%smax %.6f elapsed %.3f s", separator, 0.09+late/300, time*float64(step+1)/60)
			}
			outputs = append(outputs, output)
		}
		clitest.Equal(t, []int{4}, slices.Collect(maps.Keys(judged(t, Rules{}, runsOf(t, outputs...)).Differences)))
	}
}

func TestNothingFollowsTimesThatHardlyMove(t *testing.T) {
	for _, values := range []string{"0.907 0.907 0.913 0.915", "20897.972107 20897.972107 20949.742158 20969.802117"} {
		runs := runsOf(t, strings.Fields(values)...)
		for i, run := range runs {
			run.Seconds, run.Choice.Grid = []float64{60, 60, 59.9, 59.5}[i], []int{64}
		}
		clitest.Equal(t, 2, len(judged(t, Rules{}, runs).Differences))
	}
}

func TestAShareOfASumIsNoTime(t *testing.T) {
	runs := runsOf(t, "0.500", "0.500", "0.250", "0.125", "0.063")
	for i, processes := range []int{1, 1, 2, 4, 8} {
		runs[i].Choice.Grid, runs[i].Seconds = []int{processes}, 8/float64(processes)
	}
	clitest.Equal(t, 3, len(judged(t, Rules{}, runs).Differences))
}

func TestATimeExcusesNoOtherNumber(t *testing.T) {
	var steps, bare []string
	random := rand.New(rand.NewPCG(1, 1))
	for i, total := range seconds {
		var table strings.Builder
		for step := range 500 {
			residual := 1 / float64(step+1)
			if i == 4 && step == 250 {
				residual *= 2
			}
			fmt.Fprintf(&table, "%d %.6e %.6f\n", step, residual, total/500*(0.8+0.4*random.Float64()))
		}
		steps, bare = append(steps, table.String()), append(bare, fmt.Sprintf("%d.5\n%.2f\n", 1+i/4, total))
	}
	for line, outputs := range map[int][]string{251: steps, 1: bare} {
		differences := judged(t, Rules{}, runsOf(t, outputs...)).Differences
		clitest.Equal(t, []int{1, line}, []int{len(differences), differences[4].Line})
	}
}

func TestARateMayFollowAPrintedTime(t *testing.T) {
	var outputs []string
	for _, part := range []float64{0.50, 0.55, 0.10, 0.90, 0.70} {
		outputs = append(outputs, fmt.Sprintf("time %.4f (%.1f%%)\nwork %.3f", part, 20*part, 9/part))
	}
	report := judged(t, Rules{}, runsOf(t, outputs...))
	clitest.Equal(t, "0 timer rate",
		fmt.Sprint(len(report.Differences), " ", report.Exceptions[0].Reason, " ", report.Exceptions[1].Reason))
}

func TestAllOfALongTextIsCompared(t *testing.T) {
	for separator, line := range map[string]int{"\n": 300_001, " ": 1} {
		half := strings.Repeat("1.25"+separator, 300_000)
		clitest.Equal(t, line, differenceOf(t, Rules{}, half+"7.500"+separator+half, half+"8.500"+separator+half).Line)
		clitest.Equal(t, nil, differenceOf(t, Rules{}, "-0.0 "+half+half, "0.0 "+half+half))
	}
}

func TestTimesExcuseNoResultsOfTheSameShape(t *testing.T) {
	var outputs []string
	for run, time := range seconds {
		output := ""
		for step := range 12 {
			residual := 1 / float64(step+3)
			if run == 3 {
				residual *= 1.02
			}
			output += fmt.Sprintf("%d %.9f\n%d %.9f\n", step, residual, step, time*float64(step+1)/12)
		}
		outputs = append(outputs, output)
	}
	differences := judged(t, Rules{}, runsOf(t, outputs...)).Differences
	clitest.Equal(t, []int{3}, slices.Collect(maps.Keys(differences)))
}

func TestEveryFileNeedsItsCounterpart(t *testing.T) {
	runs := runsOf(t, "", "", "", "", "")
	for i, names := range [][]string{{"u.4x4"}, {"u.4x4"}, {"u.8x1"}, {}, {"u.4x4", "core"}} {
		for _, name := range names {
			runs[i].Parts = append(runs[i].Parts, Part{Name: name, Path: corpus.Stored(t, name, []byte("1.5"))})
		}
	}
	clitest.Equal(t, map[int]*Difference{3: {Part: "u.4x4", Kind: Missing}, 4: {Part: "core", Kind: Extra}},
		judged(t, Rules{}, runs).Differences)
}

func TestTimesAloneAreNothingToCompare(t *testing.T) {
	for format, want := range map[string][]string{"done\ntime %.2f": nil, "sum 1 time %.2f": {Output}} {
		runs := runsOf(t, fmt.Sprintf(format, 4.0), fmt.Sprintf(format, 4.04), fmt.Sprintf(format, 6.1))
		judge := NewJudge(runs[0], Rules{})
		clitest.Equal(t, want, corpus.Must(judge.Compared(corpus.Must(judge.Review(runs))(t)))(t))
	}
}

func TestALongLineMayBreakAnywhere(t *testing.T) {
	values := func(count int) string { return strings.Repeat(" 1.25 7.5", count) }
	clitest.Equal(t, nil, differenceOf(t, Rules{}, values(9000)+"\n", values(5001)+"\n"+values(3999)+"\n"))
	clitest.Equal(t, false, differenceOf(t, Rules{}, values(9000), values(5001)+"\n"+values(3998)) == nil)
}

func TestWhatVariesInAReplayIsAClock(t *testing.T) {
	for isReplayed, differences := range map[bool]int{true: 0, false: 1} {
		runs := runsOf(t, "t 0.000071", "t 0.000074", "t 0.41")
		clitest.Equal(t, differences, len(judged(t, Rules{IsReplayed: isReplayed}, runs).Differences))
	}
}

func TestTextIsNotReadAsFloats(t *testing.T) {
	clitest.Equal(t, OtherForm, differenceOf(t, Rules{}, "1.50 2.5\n", "\x00\x00\xc0\x3f\x00\x00\x20\x40").Kind)
}

func TestDVMsOwnMessagesAreNoResult(t *testing.T) {
	for message, differences := range map[string]int{
		"0(0): 1(1): Statistics:StatBufLength=9\n1(1):  some wrote to the file\n0(0): \n": 0,
		"0.31user 0.02system 0:00.40elapsed\n":                                            0, "no convergence\n": 1,
		"[main.c:12] sum 3.5\n": 1, "[1798884119.096139] [INFO] peak 3.5\n": 1, "[node:12345] peak 3.5\n": 1,
		"[1798884119.096139] [n1:77:0] parser.c:1 UCX  WARN unused\n[node:12345] mca: base: none\n": 0,
	} {
		runs := runsOf(t, "", "", message)
		for _, run := range runs {
			run.Parts[0].Name = Errors
		}
		clitest.Equal(t, differences, len(judged(t, Rules{}, runs).Differences))
	}
}

func TestAHeadingHasNoValues(t *testing.T) {
	for output, want := range map[string]bool{"grid 400 x 400": false, "n 400\nsum 1.5": true, "sum 8374652": true} {
		clitest.Equal(t, want, corpus.Must(NewJudge(runsOf(t, output)[0], Rules{}).HasValues(&Report{}))(t))
	}
}

func TestNaNIsFoundAsAWord(t *testing.T) {
	for output, want := range map[string]bool{"1\neps = -nan": true, "(NaN)": true, "5 nanoseconds": false} {
		clitest.Equal(t, want, corpus.Must(FirstNaN(runsOf(t, output)[0], Rules{}))(t) != nil)
	}
}

func TestAWrongTableDoesNotSpoilTheTimeAboveIt(t *testing.T) {
	var outputs []string
	for i, took := range seconds {
		output := fmt.Sprintf("%.4f\n", took)
		for row := range 100 {
			output += fmt.Sprintf("%.6f\n", 50.5+float64(row+i/4))
		}
		outputs = append(outputs, output)
	}
	clitest.Equal(t, []int{4}, slices.Sorted(maps.Keys(judged(t, Rules{}, runsOf(t, outputs...)).Differences)))
}

func TestStepTimesDoNotExcuseATableAfterThem(t *testing.T) {
	var outputs []string
	for i, took := range seconds {
		var output strings.Builder
		for step := range 100 {
			fmt.Fprintf(&output, "%d %.6f\n", step, took/100*(1+0.01*math.Sin(float64(step+i))))
		}
		output.WriteString("k velocity\n")
		for k := range 10 {
			fmt.Fprintf(&output, "%d %.3f\n", k, 0.049/float64(1+i/4))
		}
		outputs = append(outputs, output.String())
	}
	differences := judged(t, Rules{}, runsOf(t, outputs...)).Differences
	clitest.Equal(t, []int{4}, slices.Sorted(maps.Keys(differences)))
	clitest.Equal(t, 102, differences[4].Line)
}

func TestATimeMayOverflowInTheReference(t *testing.T) {
	rules := Rules{Sources: ReadSources([]string{"t = dvtime()\nprint '(a,f4.1)', 'took ', t\nprint *, 'sum', s\n"})}
	clitest.Equal(t, true, differenceOf(t, rules, "took ****", "took 18.2") == nil)
	clitest.Equal(t, false, differenceOf(t, rules, "sum ****", "sum 18.2") == nil)
}

func TestAWordThatVariesHidesNoNumberBesideIt(t *testing.T) {
	runs := runsOf(t, "C1E61F,999.190", "BA15D4,999.190", "7F5D45,999.190", "DEA5D4,500.140")
	clitest.Equal(t, []int{3}, slices.Sorted(maps.Keys(judged(t, Rules{}, runs).Differences)))
}

func TestCoarseStepTimesSpeakForEachOther(t *testing.T) {
	var outputs []string
	for _, times := range []string{"3 3 3", "4 3 3", "5 5 5", "3 23 2", "1 1 1"} {
		output := ""
		for step, hundredths := range strings.Fields(times) {
			output += fmt.Sprintf("it %d eps 0.5 time 0.%02s s\n", step, hundredths)
		}
		outputs = append(outputs, output)
	}
	clitest.Equal(t, 0, len(judged(t, Rules{}, runsOf(t, outputs...)).Differences))
}

func TestANaNIsFoundInALogButNotInData(t *testing.T) {
	for name, isFound := range map[string]bool{"run.log": true, "run.out": true, "field.dat": false} {
		run := runsOf(t, "energy -nan")[0]
		run.Parts[0].Name = name
		clitest.Equal(t, isFound, corpus.Must(FirstNaN(run, Rules{}))(t) != nil)
	}
	run := runsOf(t, "1.5e+00 NaN NaN NaN 2.5")[0]
	run.Parts[0].Name = "field.out"
	clitest.Equal(t, nil, corpus.Must(FirstNaN(run, Rules{}))(t))
}

func TestOneResultMayFollowStepTimes(t *testing.T) {
	var outputs []string
	for i, took := range seconds {
		output := ""
		for step := range 12 {
			output += fmt.Sprintf("%d %.12f\n", step, took/12*(1+0.01*math.Sin(float64(step+i))))
		}
		outputs = append(outputs, output+fmt.Sprintf("size, error\n600 %.3f\n", 0.5/float64(1+i/4)))
	}
	clitest.Equal(t, []int{4}, slices.Sorted(maps.Keys(judged(t, Rules{}, runsOf(t, outputs...)).Differences)))
}

func TestOnlyAMadeUpNameMayDifferInItsLetters(t *testing.T) {
	own := []Part{{Name: "run.converged"}}
	clitest.Equal(t, -1, counterpart(own[0], own, []Part{{Name: "run.diverged"}}))
	clitest.Equal(t, 0, counterpart(own[0], own, []Part{{Name: "run.xK3fQa"}}))
}

func TestTheLastLinesOfANoisyColumnMustBeSmallToo(t *testing.T) {
	history := func(noise, floor float64) (lines string) {
		for i := range 21 {
			lines += fmt.Sprintf("it %d eps %.6e\n", i, 100*math.Pow(4, -float64(i))*(1+noise)+floor)
		}
		return lines
	}
	report := judged(t, Rules{}, runsOf(t, history(0, 0), history(0.02, 0), history(-0.03, 0), history(0, 0.08)))
	clitest.Equal(t, []int{3}, slices.Collect(maps.Keys(report.Differences)))
}

func TestAnErrorMayRepeatOnlyOnceForEachCore(t *testing.T) {
	for _, ending := range []string{"", "done\n"} {
		warned := func(times int) string { return strings.Repeat("clipped\n", times) + ending }
		runs := runsOf(t, warned(1), warned(1), warned(2), warned(2001))
		for _, run := range runs {
			run.Parts[0].Name = Errors
		}
		want := &Difference{Part: Errors, Line: 1, Expected: "clipped (1 time)", Found: "clipped (2001 times)"}
		clitest.Equal(t, map[int]*Difference{3: want}, judged(t, Rules{}, runs).Differences)
	}
}

func TestALooseNumberIsNamedBesideATimeAndInAnyUnit(t *testing.T) {
	for _, c := range [][2]string{{"1.434605E+06", "1.435204E+06"}, {"3.447355935150e-13", "3.448795292100e-13"}} {
		runs := runsOf(t, "heat "+c[0]+" time 4.00", "heat "+c[0]+" time 4.04", "heat "+c[1]+" time 6.10")
		isNamed := func(e Exception) bool { return e.Reason == Single && e.Numbers == c[0] }
		if report := judged(t, Rules{Sums: SingleSums}, runs); !slices.ContainsFunc(report.Exceptions, isNamed) {
			t.Errorf("%s is not among %v", c[0], report.Exceptions)
		}
	}
}

func TestARealPartIsNoTimeOfACommand(t *testing.T) {
	for rest, agrees := range map[string]bool{"user 0.10\nsys 0.00": true, "imag 0.10": false} {
		runs := runsOf(t, "real 0.36\n"+rest, "real 0.36\n"+rest, "real 0.18\n"+rest)
		for _, run := range runs {
			run.Parts[0].Name = Errors
		}
		clitest.Equal(t, agrees, len(judged(t, Rules{}, runs).Differences) == 0)
	}
}

func TestAnotherNameOfAFileIsTold(t *testing.T) {
	runs := runsOf(t, "1.5", "1.5")
	runs[0].Parts[0].Name, runs[1].Parts[0].Name = "u_1200.dat", "u_800.dat"
	clitest.Equal(t, []Exception{{Part: "u_1200.dat", Text: "u_800.dat", Reason: Name}},
		judged(t, Rules{}, runs).Exceptions)
}

func TestWhichDifferencesAreTiny(t *testing.T) {
	for found, isTiny := range map[string]bool{"step 500 mean -7e-13": true, "step 500 mean 1e-6": false,
		"step 501 mean 3e-17": false, "step 500 mean NaN": false} {
		if d := differenceOf(t, Rules{}, "step 500 mean 3e-17", found); d.IsTiny() != isTiny {
			t.Errorf("%q: tiny is not %v", found, isTiny)
		}
	}
}

func TestATimeEndsAWideRowWithoutExcusingIt(t *testing.T) {
	var outputs []string
	for i, took := range seconds {
		row := strings.Repeat("0.01000 ", 80) + fmt.Sprintf("%.5f ", 0.01*float64(1+i/4))
		row += strings.Repeat("0.01000 ", 19)
		outputs = append(outputs, fmt.Sprintf("%s%.5f\n", row, took))
	}
	clitest.Equal(t, []int{4}, slices.Sorted(maps.Keys(judged(t, Rules{}, runsOf(t, outputs...)).Differences)))
}

func TestANaNIsFoundAmongTheErrors(t *testing.T) {
	run := &Run{Parts: []Part{{Name: Errors, Path: corpus.Stored(t, "err", []byte("residual = nan"))}}}
	clitest.Equal(t, NaN, corpus.Must(FirstNaN(run, Rules{}))(t).Kind)
}

func TestAProgramMayPrintTheChoiceThatItGot(t *testing.T) {
	for printed, agrees := range map[string]bool{"block 32": true, "block 33": false} {
		runs := runsOf(t, "block 16", "block 16", printed)
		runs[2].Variables = []dvm.Variable{{Name: "NB", Value: "32"}}
		clitest.Equal(t, agrees, judged(t, Rules{}, runs).Differences[2] == nil)
	}
}

func TestASumIsNotTheTimeOfAStartUp(t *testing.T) {
	runs := runsOf(t, "sum = 9.5", "sum = 12.5")
	runs[0].Elapsed, runs[1].Elapsed, runs[1].Candidate = 0.0098, 0.0132, "another"
	clitest.Equal(t, 1, len(judged(t, Rules{}, runs).Differences))
}
