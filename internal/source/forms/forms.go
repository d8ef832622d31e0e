// Package forms is the closed list of what an edit may touch or depend on. Whatever is not listed is
// unknown. Tests compile and run every entry with DVM, and hold docs/editing.md to the list.
package forms

import (
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Group is a kind of form. Its value is its heading in the manual.
type Group string

// The forms whose effects are known, wherever they stand.
const (
	Statement   Group = "statements"
	Expression  Group = "expressions"
	Type        Group = "types"
	Declaration Group = "declarations"
	Header      Group = "headers and modules that need not be found"
	Name        Group = "names from those"
	Directive   Group = "directives"
	Clause      Group = "clauses"
	Format      Group = "formats of distribution"

	CheapFunction  Group = "functions that cost no call"
	CostlyFunction Group = "other mathematical functions"
	Query          Group = "other functions that change nothing"
	Observer       Group = "routines that change no argument"
	ProcessQuery   Group = "routines that ask about the processes"
	Output         Group = "output"
	Input          Group = "input"
	Changer        Group = "routines that may change their arguments"
	Ending         Group = "routines that end the program"
)

// The forms that an edit may also move into a parallel loop, whose body DVM compiles apart.
const (
	MovedStatement   Group = "statements that may be moved"
	MovedExpression  Group = "expressions that may be moved"
	MovedType        Group = "types that may be moved"
	MovedDeclaration Group = "declarations of moved variables"
	LoopHead         Group = "tests and steps of loops that become parallel"
	IndexType        Group = "types of indexes and bounds"
	ReducedType      Group = "types of reduced variables"
)

// List is the forms of one group, parted by a comma and a blank.
type List struct {
	Group      Group
	C, Fortran string
}

// All returns the whole list.
func All() []List {
	return []List{
		{
			Statement,
			`expression, declaration, block, label, if, switch, case, for, while, do, goto, break, continue, return`,
			`assignment, call, if, arithmetic if, where, select case, do, do while, goto, computed goto, exit, cycle,
			continue, return, stop, read, write, print, open, close, inquire, rewind, backspace, endfile, allocate,
			deallocate`,
		},
		{
			Expression,
			`arithmetic, comparison, logic, bits, assignment, choice, cast, comma, call, element, member, pointer,
			address, sizeof, string, initializer list`,
			`arithmetic, comparison, logic, assignment, call, element, member, section, string, concatenation,
			constructor, parenthesized list, keyword argument`,
		},
		{
			Type,
			`char, short, int, long, long long, unsigned char, unsigned short, unsigned, unsigned long,
			unsigned long long, float, double, long double, void, bool, size_t, int32_t, int64_t, uint32_t, uint64_t,
			time_t, clock_t, FILE, struct, enum`,
			`integer, integer*2, integer*4, integer*8, real, real*4, real*8, real*16, double precision, complex,
			complex*8, complex*16, double complex, integer of a computed kind, real of a computed kind, logical,
			character, type`,
		},
		{
			Declaration,
			`const, static, extern, inline, register, restrict, typedef, array, pointer, array of pointers`,
			`dimension, parameter, allocatable, save, intent, external, intrinsic, optional, public, private, common,
			data, namelist, target`,
		},
		{
			Header,
			`assert.h, ctype.h, errno.h, float.h, inttypes.h, limits.h, malloc.h, math.h, mpi.h, omp.h, stdbool.h,
			stddef.h, stdint.h, stdio.h, stdlib.h, string.h, sys/time.h, sys/types.h, time.h, unistd.h,
			dvmh_runtime_api.h`,
			`iso_c_binding, iso_fortran_env, omp_lib, mpi, mpif.h`,
		},
		{
			Name,
			`NULL, EOF, stdin, stdout, stderr, SEEK_SET, SEEK_CUR, CLOCK_MONOTONIC, CLOCK_REALTIME, errno, SEEK_END,
			EXIT_SUCCESS, EXIT_FAILURE, RAND_MAX, CLOCKS_PER_SEC, MPI_COMM_WORLD, true, false, NAN, INFINITY, HUGE_VAL,
			M_PI, M_PI_2, M_SQRT2, M_E, DBL_MAX, DBL_MIN, DBL_EPSILON, FLT_MAX, FLT_MIN, FLT_EPSILON, INT_MAX, INT_MIN,
			LONG_MAX, __FILE__, __LINE__, __func__`,
			``,
		},
		{
			Directive,
			`array, template, inherit, redistribute, realign, parallel, remote_access, region, host_section, actual,
			get_actual, interval, endinterval`,
			`distribute, align, template, shadow, dynamic, inherit, redistribute, realign, parallel, remote_access,
			region, actual, get_actual, interval, endinterval, barrier, reduction_group, reduction_start,
			reduction_wait`,
		},
		{
			Clause,
			`distribute, align, with, shadow, on, tie, private, reduction, shadow_renew, across, stage, remote_access,
			cuda_block, in, out, inout, local, new_value`,
			`distribute, with, on, private, new, reduction, shadow_renew, across, stage, remote_access, cuda_block, in,
			out, inout, local`,
		},
		{Format, `block, wgtblock, genblock, multblock`, `block, wgt_block, gen_block, mult_block`},
		{
			CheapFunction,
			`abs, labs, llabs, fabs, fabsf, isnan, isinf, isfinite`,
			`abs, dabs, iabs, max, min, dmax1, dmin1, amax1, amin1, max0, min0, sign, dsign, isign, dim, ddim, idim,
			dprod, isnan, not, int, idint, ifix, real, dble, float, dfloat, sngl, cmplx, dcmplx, aimag, dimag, conjg,
			dconjg, merge, iand, ior, ieor, ishft, btest, huge, tiny, epsilon`,
		},
		{
			CostlyFunction,
			`sqrt, cbrt, pow, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan, atan2, sinh,
			cosh, tanh, asinh, acosh, atanh, erf, erfc, tgamma, lgamma, ldexp, lrint, nearbyint, fma, fdim, remainder,
			fmax, fmin, fmod, floor, ceil, round, trunc, rint, lround, hypot, copysign, sqrtf, powf, expf, logf,
			log10f, sinf, cosf, tanf, asinf, acosf, atanf, atan2f, sinhf, coshf, tanhf, fmaxf, fminf, fmodf, floorf,
			ceilf, roundf, truncf, cbrtf, exp2f, log2f, erff, hypotf, copysignf`,
			`mod, dmod, amod, modulo, sqrt, dsqrt, exp, dexp, log, dlog, alog, log10, dlog10, alog10, sin, dsin, cos,
			dcos, tan, dtan, asin, dasin, acos, dacos, atan, datan, atan2, datan2, sinh, dsinh, cosh, dcosh, tanh,
			dtanh, asinh, acosh, atanh, gamma, derf, csqrt, cexp, cdabs, erf, erfc, hypot, cabs, nint, idnint, aint,
			dint, anint, dnint, floor, ceiling`,
		},
		{
			Query,
			`atoi, atol, atof, strlen, strcmp, strncmp, isdigit, isspace, toupper, tolower`,
			`size, lbound, ubound, allocated, present, kind, sum, product, maxval, minval, any, all, count,
			dot_product, matmul, transpose, reshape, maxloc, minloc, len, len_trim, trim, adjustl, char, ichar, index`,
		},
		{
			Observer,
			`malloc, calloc, rand, srand, drand48, srand48, random, srandom, clock, difftime, getenv, sleep, usleep,
			getpid, assert, dvmh_wtime, dvmh_barrier, omp_get_wtime, omp_get_thread_num, omp_get_num_threads,
			omp_get_max_threads, MPI_Wtime, MPI_Barrier`,
			`dvtime, omp_get_wtime, mpi_wtime, rand, iargc, command_argument_count, sleep`,
		},
		{
			ProcessQuery,
			`dvmh_get_num_procs, dvmh_get_total_num_procs, dvmh_get_num_proc_axes, MPI_Comm_rank, MPI_Comm_size`,
			`number_of_processors, processors_rank, processors_size`,
		},
		{
			Output,
			`printf, fprintf, puts, fputs, putchar, putc, fputc, remove, fwrite, fflush, perror, fopen, fclose, fseek,
			ftell, rewind, feof`,
			`flush`,
		},
		{Input, `scanf, fscanf, fread, fgets, fgetc, getc, getchar`, ``},
		{
			Changer,
			`free, sscanf, sprintf, snprintf, memset, memcpy, strcpy, strncpy, strcat, time, gettimeofday,
			clock_gettime, nanosleep, strtod, strtol`,
			`cpu_time, system_clock, date_and_time, random_number, random_seed, getarg, get_command_argument, etime,
			second`,
		},
		{Ending, `exit, abort`, `exit, abort`},
		{
			MovedStatement,
			`expression, declaration, block, label, if, switch, case, for, while, do, goto, break, continue`,
			`assignment, if, select case, do, do while, goto, exit, cycle, continue`,
		},
		{
			MovedExpression,
			`arithmetic, comparison, logic, bits, assignment, choice, cast, call, element`,
			`arithmetic, comparison, logic, assignment, call, element`,
		},
		{
			MovedType,
			`char, short, int, long, long long, unsigned, size_t, float, double`,
			`integer, integer*4, integer*8, real, real*4, real*8, double precision, complex, complex*8, complex*16,
			double complex, logical`,
		},
		{
			MovedDeclaration,
			`const, static, extern, array, pointer`,
			`dimension, parameter, allocatable, save, intent, common, data`,
		},
		{LoopHead, `i < n, i <= n, i > n, i >= n, i++, ++i, i--, --i, i += c, i -= c`, ``},
		{IndexType, `int, long`, `integer, integer*4, integer*8`},
		{
			ReducedType,
			`int, long, float, double`,
			`integer, integer*4, integer*8, real, real*4, real*8, double precision, complex*16, double complex`,
		},
	}
}

// Of returns the forms that a language has in the list.
func (l List) Of(language dvm.Language) (words []string) {
	text := l.Fortran
	if language == dvm.C {
		text = l.C
	}
	for word := range strings.SplitSeq(text, ",") {
		if word != "" {
			words = append(words, strings.TrimSpace(word))
		}
	}
	return words
}

// Form is one entry of the list, or what would be one.
type Form struct {
	InC   bool
	Group Group
	Word  string
}

var listed = sync.OnceValue(func() map[Form]bool {
	all := map[Form]bool{}
	for _, list := range All() {
		for _, language := range []dvm.Language{dvm.C, dvm.FreeFortran} {
			for _, word := range list.Of(language) {
				all[New(language, list.Group, word)] = true
			}
		}
	}
	return all
})

// New returns a form of a language.
func New(language dvm.Language, group Group, word string) Form {
	return Form{InC: language == dvm.C, Group: group, Word: word}
}

// IsListed reports whether the form is known.
func (f Form) IsListed() bool { return listed()[f] }

var routineGroups = []Group{
	CheapFunction, CostlyFunction, Query, Observer, ProcessQuery, Output, Input, Changer, Ending,
}

// Routine returns the group of a procedure of a language's library, or "" if it is not listed.
func Routine(language dvm.Language, name string) Group {
	for _, group := range routineGroups {
		if New(language, group, name).IsListed() {
			return group
		}
	}
	return ""
}
