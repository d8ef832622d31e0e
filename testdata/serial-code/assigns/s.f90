program s
  integer, parameter :: n = 1000
  real(8) :: u(n, n)
!DVM$ DISTRIBUTE u(BLOCK, BLOCK)
  do j = 1, n
    do i = 1, n
      u(i, j) = i + j
    end do
  end do
  do it = 1, 20
!DVM$ PARALLEL (j, i) ON u(i, j)
    do j = 1, n
      do i = 1, n
        u(i, j) = u(i, j) * 0.5d0 + j + it
      end do
    end do
  end do
end program
