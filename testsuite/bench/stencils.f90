! The kernels of stencils.c.
subroutine jacobi(a, b, side, steps) bind(c)
  use iso_c_binding
  integer(c_int), value :: side, steps
  real(c_double) :: a(side, side), b(side, side)
  integer :: step, i, j
  do step = 1, steps
    !$omp parallel do
    do j = 2, side - 1
      do i = 2, side - 1
        b(i, j) = 0.25d0 * (a(i, j - 1) + a(i, j + 1) + a(i - 1, j) + a(i + 1, j))
      end do
    end do
    !$omp parallel do
    do j = 2, side - 1
      do i = 2, side - 1
        a(i, j) = b(i, j)
      end do
    end do
  end do
end subroutine

subroutine sweep(side, to, from)
  integer :: side, i, j
  double precision :: to(side, side), from(side, side)
  !$omp parallel do
  do j = 2, side - 1
    do i = 2, side - 1
      to(i, j) = 0.25d0 * (from(i, j - 1) + from(i, j + 1) + from(i - 1, j) + from(i + 1, j))
    end do
  end do
end subroutine

subroutine sweeps(grid, spare, side, steps) bind(c)
  use iso_c_binding
  integer(c_int), value :: side, steps
  real(c_double) :: grid(*), spare(*)
  integer :: step
  do step = 1, steps
    call sweep(side, spare, grid)
    call sweep(side, grid, spare)
  end do
end subroutine

subroutine sweep_box(side, to, from)
  integer :: side, i, j, k
  double precision :: to(side, side, side), from(side, side, side)
  !$omp parallel do
  do k = 2, side - 1
    do j = 2, side - 1
      do i = 2, side - 1
        to(i, j, k) = 0.25d0 * from(i, j, k) + 0.125d0 * (from(i, j, k - 1) + from(i, j, k + 1) &
          + from(i, j - 1, k) + from(i, j + 1, k) + from(i - 1, j, k) + from(i + 1, j, k))
      end do
    end do
  end do
end subroutine

subroutine box(grid, spare, side, steps) bind(c)
  use iso_c_binding
  integer(c_int), value :: side, steps
  real(c_double) :: grid(*), spare(*)
  integer :: step
  do step = 1, steps
    call sweep_box(side, spare, grid)
    call sweep_box(side, grid, spare)
  end do
end subroutine
