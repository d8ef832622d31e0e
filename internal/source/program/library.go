package program

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// routine is what a procedure of the language's library does. None keeps the address of an argument.
type routine uint8

const (
	notInLibrary routine = iota
	computes             // its result from its arguments, and does nothing else
	observes             // a clock or the memory, and changes no argument
	writesOut            // and changes no argument
	readsIn              // and may change any argument
	changes              // any argument
	ends                 // the program
)

func table(lists map[routine]string) map[string]routine {
	all := map[string]routine{}
	for kind, names := range lists {
		for _, name := range strings.Fields(names) {
			all[name] = kind
		}
	}
	return all
}

// mathematics has C's functions of doubles. Each has a form for floats, with an f.
const mathematics = `sqrt cbrt pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh
	fabs fmax fmin fmod floor ceil round trunc rint hypot erf erfc copysign `

var cLibrary = table(map[routine]string{
	computes: mathematics + strings.Join(strings.Fields(mathematics), "f ") + `f fabsl sqrtl abs labs isnan
		isinf isfinite atoi atol atof strlen strcmp strncmp`,
	observes: `malloc calloc rand srand drand48 srand48 random srandom clock difftime getenv dvmh_wtime
		dvmh_barrier dvmh_get_num_procs dvmh_get_total_num_procs dvmh_get_num_proc_axes dvtime
		omp_get_wtime omp_get_thread_num omp_get_num_threads omp_get_max_threads MPI_Wtime MPI_Barrier
		assert`,
	writesOut: `printf fprintf puts fputs putchar fputc fwrite fflush perror fopen fclose fseek ftell rewind
		feof`,
	readsIn: `scanf fscanf fread fgets fgetc getchar`,
	changes: `free sscanf sprintf snprintf memset memcpy strcpy strncpy strcat time gettimeofday clock_gettime
		MPI_Comm_rank MPI_Comm_size`,
	ends: `exit abort`,
})

var fortranLibrary = table(map[routine]string{
	computes: `abs dabs iabs cabs max min dmax1 dmin1 amax1 amin1 max0 min0 mod dmod amod modulo sign dsign
		isign sqrt dsqrt exp dexp log dlog alog log10 dlog10 alog10 sin dsin cos dcos tan dtan asin
		dasin acos dacos atan datan atan2 datan2 sinh cosh tanh dtanh int idint ifix nint idnint aint
		anint real dble float dfloat sngl cmplx dcmplx aimag dimag conjg dconjg floor ceiling merge iand
		ior ieor ishft btest size lbound ubound allocated present kind huge tiny epsilon sum product
		maxval minval any all count dot_product matmul transpose len len_trim trim adjustl char ichar
		index selected_real_kind selected_int_kind`,
	observes: `dvtime number_of_processors processors_rank processors_size omp_get_wtime mpi_wtime rand iargc
		command_argument_count`,
	writesOut: `%write flush`,
	readsIn:   `%read`,
	changes: `%allocate cpu_time system_clock date_and_time random_number random_seed getarg
		get_command_argument etime second`,
	ends: `%stop exit abort`,
})

// routineOf returns what a call does if it calls no procedure of the program.
func routineOf(call *syntax.Expr) routine {
	switch {
	case call.Symbol != nil:
		return notInLibrary
	case call.File.Language == dvm.C:
		return cLibrary[call.Text]
	}
	return fortranLibrary[call.Text]
}

// IsTransfer reports whether a statement itself reads or writes a file.
func IsTransfer(s *syntax.Stmt) (found bool) {
	s.WalkExprs(func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Call && (routineOf(e) == writesOut || routineOf(e) == readsIn)
		return !found
	})
	return found
}
