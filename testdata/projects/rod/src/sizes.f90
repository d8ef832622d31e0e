module sizes
  implicit none
  integer, parameter :: n = 900
end module sizes
