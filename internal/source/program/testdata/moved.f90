! Every form that an edit may move into a parallel loop. Each nest under REMOTE_ACCESS becomes a reduction.
module shared
  integer, parameter :: n = 12, wp = 8
  real(wp) :: total = 0, kept
contains
  real(wp) function half(x)
    real(wp) x
    half = x / 2
  end function
end module

program moved
  use shared
  double precision u(n,n), statements, result
!DVM$ DISTRIBUTE u(BLOCK,BLOCK)
!DVM$ PARALLEL (j,i) ON u(i,j)
  do j = 1, n
    do i = 1, n
      u(i,j) = 1 + mod(i*7 + j*j, 17)
    end do
  end do
  result = statements(u, n)
  print '(f16.4)', result
  call types(u, total)
  call functions(u)
  print '(f20.4)', total
end

double precision function statements(u, m)
  use shared
  integer, intent(in) :: m
  double precision u(n,n), t, x, square, twice, common, table(2)
  double precision, allocatable :: more(:)
  save table
  common /block/ common
  data table /1, 2/
!DVM$ INHERIT u
  square(x) = x**2
  allocate(more(2))
  more = 1
  statements = 1
  common = 0
!DVM$ REMOTE_ACCESS (u(:,:))
  do 20 j = 1, m
    do 20 i = m, 2, -1
      kept = u(i-1,j)
      if (j == 3 .and. .not. i > 5) cycle
      select case (mod(i, 3))
      case (0)
        t = -kept
      case default
        t = kept + table(2) + more(1)
      end select
      if (i == 4) goto 10
      do k = 1, 3
        if (k == 3) exit
        t = t + k
      end do
      do while (t > 10)
        t = t - 1
      end do
10    statements = statements + square(t) + twice(u(i-1,j)) + half(t) + inner(t)
      common = common + t
      total = total - t
20 continue
  statements = statements + common
contains
  double precision function inner(x)
    double precision x
    inner = x + 1
  end function
end

double precision function twice(x)
  double precision x
  twice = 2 * x
end

subroutine types(u, s)
  use shared, only: n
  double precision u(n,n), s
  integer count
  integer*4 i4, i
  integer*8 i8, j
  real r
  real*4 r4
  real*8 product
  complex c
  complex*8 c8
  complex*16 c16
  double complex dc
  logical isLarge
!DVM$ INHERIT u
  count = 0; i4 = 0; i8 = 0; r = 0; r4 = 99; product = 1; c = (1, 1); c8 = c; c16 = 0; dc = 0; k = 2
!DVM$ REMOTE_ACCESS (u(:,:))
  do j = 1, n
    do i = 1, n, 2
      isLarge = u(i,j) > 9
      if (isLarge) count = count + 1
      i4 = max(i4, int(u(i,j)))
      i8 = i8 + j
      if (u(i,j) > r) r = u(i,j)
      r4 = min(r4, real(u(i,j)))
      c16 = c16 + c * u(i,j)
      dc = dc - c8
      s = s + u(i,j)
    end do
  end do
!DVM$ REMOTE_ACCESS (u(:,n-k))
  do i = 1, n
    product = product * u(i,n-k)
  end do
  s = s + count + i4 + i8 + r + r4 + product + dble(c16 + dc)
end

subroutine functions(u)
  use shared
  double precision u(n,n), x, s
  complex c
  complex*16 z
!DVM$ INHERIT u
  s = 0
!DVM$ REMOTE_ACCESS (u(:,:))
  do j = 1, n
    do i = 1, n
      x = u(i,j) / 100
      f = sngl(x)
      c = cmplx(f, f)
      z = dcmplx(x, x)
      s = s + abs(x) + dabs(x) + iabs(i) + dmax1(x, x) + dmin1(x, x) + amax1(f, f) + amin1(f, f) + max0(i, j)
      s = s + min0(i, j) + sign(x, x) + dsign(x, x) + isign(i, j) + dim(i, j) + idint(x) + ifix(f) + float(i)
      s = s + dfloat(i) + aimag(conjg(c)) + dimag(dconjg(z)) + merge(i, j, btest(i, 0)) + iand(i, j) + ior(i, j)
      s = s + ieor(i, j) + ishft(i, 1) + 1 / huge(x) + tiny(x) + epsilon(x) + dble(i) + mod(i, j) + dmod(x, 1d0)
      s = s + amod(f, 1.) + modulo(i, j) + sqrt(x) + dsqrt(x) + exp(x) + dexp(x) + log(x) + dlog(x) + alog(f)
      s = s + log10(x) + dlog10(x) + alog10(f) + sin(x) + dsin(x) + cos(x) + dcos(x) + tan(x) + dtan(x) + asin(x)
      s = s + dasin(x) + acos(x) + dacos(x) + atan(x) + datan(x) + atan2(x, x) + datan2(x, x) + sinh(x) + dsinh(x)
      s = s + cosh(x) + dcosh(x) + tanh(x) + dtanh(x) + erf(x) + erfc(x) + hypot(x, x) + cabs(c) + nint(x)
      s = s + idnint(x) + aint(x) + dint(x) + anint(x) + dnint(x) + floor(x) + ceiling(x)
      s = s + ddim(x, 0d0) + idim(i, j) + dprod(f, f) + not(i) + asinh(x) + acosh(1 + x) + atanh(x) + gamma(x)
      if (.not. isnan(x)) s = s + derf(x) + cabs(csqrt(c) + cexp(c)) + cdabs(z)
    end do
  end do
  total = total + s
end
