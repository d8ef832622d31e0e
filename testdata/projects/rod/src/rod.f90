! Heat in a flat rod. The loop that spreads it runs across the columns, which is slow.
program rod
  use sizes
  implicit none
  double precision :: t(n, n), w(n, n)
  integer :: i, j, step, steps
!DVM$ DISTRIBUTE t(BLOCK, BLOCK)
!DVM$ ALIGN w(i, j) WITH t(i, j)

  open (10, file='input/steps.txt', status='old')
  read (10, *) steps
  close (10)
!DVM$ PARALLEL (j, i) ON t(i, j)
  do j = 1, n
    do i = 1, n
      t(i, j) = mod(5*i + 2*j, 13)
      w(i, j) = 0
    end do
  end do
  do step = 1, steps
!DVM$ PARALLEL (i, j) ON w(i, j), SHADOW_RENEW(t)
    do i = 2, n - 1
      do j = 2, n - 1
        w(i, j) = (t(i - 1, j) + t(i + 1, j) + t(i, j - 1) + t(i, j + 1))/4
      end do
    end do
!DVM$ PARALLEL (j, i) ON t(i, j)
    do j = 2, n - 1
      do i = 2, n - 1
        t(i, j) = w(i, j)
      end do
    end do
  end do
  open (11, file='heat.bin', form='unformatted')
  write (11) t
  close (11)
end program rod
