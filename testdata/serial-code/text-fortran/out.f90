program out
  integer, parameter :: n = 500
  real(8) :: u(n, n)
!DVM$ DISTRIBUTE u(BLOCK, BLOCK)
  do it = 1, 100
!DVM$ PARALLEL (j, i) ON u(i, j)
    do j = 1, n
      do i = 1, n
        u(i, j) = i * 0.5d0 + j + it
      end do
    end do
  end do
  open (3, file='u.out')
  write (3, *) u
  close (3)
end program
