! A line that says "loop CALLS ROUNDS" has a row with those, at the default depth.
program sweeps
  implicit none
  integer, volatile :: n = 40
  real(8), allocatable :: a(:,:), b(:,:)
  integer :: i, j, t, m
  m = n
  allocate(a(m,m), b(m,m))
  a = 1 ! loop 1 40
  do t = 1, m / 8 ! loop 1 5
    do j = 2, m - 1 ! loop 5 190
      do i = 2, m - 1
        b(i,j) = a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1)
      end do
    end do
    !$omp parallel do num_threads(2) ! loop 10 190
    do j = 2, m - 1
      do i = 2, m - 1 ! loop 190 7220
        a(i,j) = b(i,j) / 4
      end do
    end do
  end do
  do i = 1, m, m / 10 ! loop 1 10
    t = t + i
  end do
  do while (t > 180) ! loop 1 16
    t = t - 1
  end do
  outer: do ! loop 1 3

    do i = 1, m / 10 ! loop 3 10
      t = t + 1
      if (t == 190) exit outer
    end do
  end do outer
  print *, a(5,5), t
end program
