! Every form that may stand on the paths that an edit depends on. The second renewal of u is needless.
module shared
  use iso_c_binding
  use iso_fortran_env
  implicit none
  private
  integer, parameter, public :: n = 12, dp = kind(1.0d0), ik = selected_int_kind(9)
  double precision, public :: total = 0
  integer :: unseen
  private unseen
  public add
contains
  subroutine add(x, y)
    double precision, intent(in) :: x
    double precision, optional :: y
    unseen = 1
    total = total + x * unseen
    if (present(y)) total = total + y
  end subroutine
end module

program around
  use shared
  double precision u(n,n), v(n,n), s
!DVM$ DISTRIBUTE u(BLOCK,BLOCK)
!DVM$ ALIGN v(:,:) WITH u(:,:)
!DVM$ SHADOW u(2,2)
!DVM$ PARALLEL (j,i) ON u(i,j)
  do j = 1, n
    do i = 1, n
      u(i,j) = i*7 + j
      v(i,j) = 0
    end do
  end do
!DVM$ PARALLEL (j,i) ON v(i,j), SHADOW_RENEW(u)
  do j = 1, n
    do i = 2, n
      v(i,j) = u(i-1,j)
    end do
  end do
  call statements(3)
  call types
  call library
  call waits
  call timers
  call directives
  s = 0
!DVM$ PARALLEL (j,i) ON v(i,j), SHADOW_RENEW(u), REDUCTION(SUM(s))
  do j = 1, n
    do i = 3, n
      s = s + v(i,j) * u(i-2,j)
    end do
  end do
  print '(2f14.4)', s, total
end

subroutine statements(m)
  use shared
  integer k, list(3)
  integer, allocatable :: more(:)
  logical isOpen
  intrinsic allocated
  list = (/ 1, 2, 3 /)
  where (list > 1) list = 0
  k = 0
  do i = 1, m
    if (i == 1) cycle
    select case (i)
    case (2)
      k = k + 1
    case default
      exit
    end select
  end do
  do while (k < 3 .and. .not. m < 0)
    k = k + 1
  end do
  if (k - 3) 10, 20, 10
10 k = k + 100
20 goto (30, 40), m - 1
30 k = k + 100
40 goto 50
50 continue
  allocate(more(2))
  more(1:2) = 1
  open(8, file='scratch')
  write(8, *) (list(i), i = 1, 3)
  endfile(8)
  backspace(8)
  rewind(8)
  read(8, *) list
  inquire(8, opened=isOpen)
  close(8)
  if (allocated(more) .and. isOpen) call add(dble(k + list(1) + more(2)), y=1d0)
  deallocate(more)
  if (m > 0) return
  stop
end

subroutine types
  use shared
  type point
    real x
  end type
  integer*2 i2
  integer*4 i4
  integer*8 i8
  integer(ik) some
  real r
  real*4 r4
  real*8 r8
  real*16 r16
  real(dp) wide
  complex c
  complex*8 c8
  complex*16 c16
  double complex dc
  character*8 text
  type(point) p
  real, target :: table(2), square(2,2)
  real, external :: twice
  real, intrinsic :: sin
  save r
  common /block/ r8
  namelist /input/ r4
  data i2, i4, i8, some /1, 1, 1, 1/
  r = 1; r4 = 1; r8 = 1; r16 = 1; wide = 1; c = (1, 0); c8 = c; c16 = c; dc = c; p%x = 1
  table = 1; square = 1; text = ' a' // 'b'
  call add(dble(i2 + i4 + i8 + some + r + r4 + r8 + r16 + wide + c + c8 + c16 + dc + p%x + twice(sin(0.))))
  call add(dble(size(table) + lbound(table, 1) + ubound(table, 1) + kind(r) + sum(table) + product(table)))
  call add(dble(maxval(table) + minval(table) + count(table > 0) + dot_product(table, table)))
  if (any(table > 0) .eqv. all(table > 0)) call add(dble(sum(matmul(square, transpose(square)))))
  call add(dble(sum(reshape(square, (/ 4 /))) + sum(maxloc(table)) + sum(minloc(table))))
  call add(dble(len(text) + len_trim(adjustl(text)) + len(trim(text)) + ichar(char(1)) + index(text, 'b')))
end

real function twice(x)
  twice = apply(x) * 4
end

real function apply(x)
  apply = x / 2
end

subroutine library
  use shared
  use omp_lib
  character*16 text
  double precision dvtime, seconds
  real times(2)
  x = etime(times) + second()
  call cpu_time(x)
  call system_clock(k)
  call date_and_time(text)
  call random_seed()
  call random_number(x)
  call getarg(0, text)
  call get_command_argument(0, text)
  call sleep(0)
  call flush(6)
  seconds = dvtime() + omp_get_wtime() + rand() + iargc() + command_argument_count()
  if (number_of_processors() < processors_size(1) .or. processors_rank() < 0) call abort()
  if (seconds < 0) call exit(1)
end

subroutine waits
  use mpi
end

subroutine timers
  include 'mpif.h'
  if (mpi_wtime() < 0) stop
end

subroutine fill(a)
  use shared
  double precision a(n)
!DVM$ INHERIT a
!DVM$ PARALLEL (i) ON a(i)
  do i = 1, n
    a(i) = i
  end do
end

subroutine directives
  use shared
  double precision a(n), b(n), c(n), weighted(n), general(n), multiple(n), weights(2), s, t
  integer sizes(2)
!DVM$ TEMPLATE, DISTRIBUTE(BLOCK) :: line(n)
!DVM$ ALIGN c(i) WITH line(i)
!DVM$ DISTRIBUTE a(BLOCK)
!DVM$ ALIGN b(i) WITH a(i)
!DVM$ DISTRIBUTE multiple(MULT_BLOCK(2))
!DVM$ DISTRIBUTE :: weighted, general
!DVM$ DYNAMIC a, b, weighted, general
!DVM$ REDUCTION_GROUP sums
  weights = (/ 1, 2 /)
  sizes(2) = processors_size(1) - 1
  sizes(1) = n - sizes(2)
!DVM$ REDISTRIBUTE weighted(WGT_BLOCK(weights,2))
!DVM$ REDISTRIBUTE general(GEN_BLOCK(sizes))
!DVM$ REDISTRIBUTE a(BLOCK)
!DVM$ REALIGN b(i) WITH a(i)
  call fill(a)
  call fill(c)
  call fill(weighted)
  call fill(general)
  call fill(multiple)
  s = 0
!DVM$ ACTUAL(s)
!DVM$ INTERVAL 1
!DVM$ REGION IN(a), OUT(b), INOUT(s), LOCAL(t)
!DVM$ PARALLEL (i) ON b(i), PRIVATE(t), REDUCTION(SUM(s)), REMOTE_ACCESS(a(1)), CUDA_BLOCK(32)
  do i = 1, n
    t = a(1) + a(i)
    b(i) = t
    s = s + t
  end do
!DVM$ END REGION
!DVM$ END INTERVAL
!DVM$ GET_ACTUAL(s, b)
!DVM$ BARRIER
!DVM$ PARALLEL (i) ON b(i), ACROSS(b(1:0)), STAGE(2)
  do i = 2, n
    b(i) = b(i) + b(i-1)
  end do
!DVM$ PARALLEL (i) ON b(i), NEW(t), REDUCTION(sums:SUM(s))
  do i = 1, n
    t = b(i)
    s = s + t
  end do
!DVM$ REDUCTION_START sums
!DVM$ REDUCTION_WAIT sums
!DVM$ REMOTE_ACCESS (b(n))
  total = total + s + b(n)
end
